"""A version's links and groups, by who made them."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from aligner.groups import GROUP_TYPES
from annotation.candidates.automatic.links import all_predictions
from annotation.models import AutomaticVersion, PairQuerySet
from annotation.reports.groups.census import SOURCES, census_of, settled_links
from corpora.indexing import segment_documents


@dataclass(frozen=True)
class SourceCount:
    source: Annotated[str, "`identical`, `people`, `imported` or `automatic`."]
    links: int
    groups: Annotated[dict[str, int], "By type. A group with any automatic link is automatic."]

    @property
    def all_groups(self) -> int:
        return sum(self.groups.values())


def count_by_source(version: AutomaticVersion, results: PairQuerySet) -> list[SourceCount]:
    return predictions_and_counts(version, results)[1]


def predictions_and_counts(
    version: AutomaticVersion, results: PairQuerySet
) -> tuple[np.ndarray, list[SourceCount]]:
    """With all that the version predicts, also below its threshold, as one array of `PREDICTION`."""
    documents = segment_documents(version.project)
    predicted = all_predictions(version, results, documents=documents)
    settled, automatic = settled_links(results, documents), predicted.at_least(version.threshold)
    census = census_of(version.project, settled, automatic)
    links = np.bincount(settled.source, minlength=len(SOURCES))
    links[SOURCES.index("automatic")] = len(automatic.rows)
    groups = np.zeros((len(SOURCES), len(GROUP_TYPES)), np.int64)
    np.add.at(groups, (census.source, census.type), 1)
    return predicted.rows, [
        SourceCount(name, count, dict(zip(GROUP_TYPES, by_type, strict=True)))
        for name, count, by_type in zip(SOURCES, links.tolist(), groups.tolist(), strict=True)
    ]


def source_of(settled_by: str) -> str:
    return settled_by if settled_by in SOURCES else "people"
