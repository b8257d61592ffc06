"""A version's links and groups, by who made them."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from aligner.groups import GROUP_TYPES
from annotation.candidates.automatic.links import Predicted, all_predictions
from annotation.models import AutomaticVersion, PairQuerySet
from annotation.reports.groups.census import SOURCES, census_of, settled_links


@dataclass(frozen=True)
class SourceCount:
    source: Annotated[str, "`identical`, `people`, `imported` or `automatic`."]
    links: int
    groups: Annotated[dict[str, int], "By type. A group with any automatic link is automatic."]

    @property
    def all_groups(self) -> int:
        return sum(self.groups.values())


def count_by_source(
    version: AutomaticVersion, results: PairQuerySet, predicted: Predicted | None = None
) -> list[SourceCount]:
    """`predicted` are all the version's predictions, for a caller that has read them already."""
    automatic = (predicted or all_predictions(version, results)).at_least(version.threshold)
    settled = settled_links(results)
    census, links = (
        census_of(version.project, settled, automatic),
        np.bincount(settled.source, minlength=len(SOURCES)),
    )
    links[SOURCES.index("automatic")] = len(automatic.rows)
    groups = np.zeros((len(SOURCES), len(GROUP_TYPES)), np.int64)
    np.add.at(groups, (census.source, census.type), 1)
    return [
        SourceCount(name, count, dict(zip(GROUP_TYPES, by_type, strict=True)))
        for name, count, by_type in zip(SOURCES, links.tolist(), groups.tolist(), strict=True)
    ]


def source_of(settled_by: str) -> str:
    return settled_by if settled_by in SOURCES else "people"
