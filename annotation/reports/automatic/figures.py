"""A version in aggregate, which those who judge may see too."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import numpy as np
from django.db.models import Case, When

from aligner.groups import GROUP_TYPES, groups_of
from aligner.linking import DEFAULT_THRESHOLD
from annotation.candidates.automatic.links import is_at_least, predictions
from annotation.models import PREDICTION, AutomaticVersion, PairQuerySet, SettledBy
from common.columns import columns, looked_up
from corpora.models import Document, Project, Segment

# A group has the last source that any of its links has.
SOURCES = ("identical", "people", "imported", "automatic")
_THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_BANDS = (0.5, 0.7, 0.9, 0.97)
_SOURCE_OF_PAIR = Case(
    When(settled_by=SettledBy.IDENTICAL, then=SOURCES.index("identical")),
    When(settled_by=SettledBy.IMPORTED, then=SOURCES.index("imported")),
    default=SOURCES.index("people"),
)


@dataclass(frozen=True)
class SourceCount:
    source: Annotated[str, "`identical`, `people`, `imported` or `automatic`."]
    links: int
    groups: Annotated[dict[str, int], "By type. A group with any automatic link is automatic."]

    @property
    def all_groups(self) -> int:
        return sum(self.groups.values())


@dataclass(frozen=True)
class ProbabilityBand:
    low: float
    high: float
    links: int


@dataclass(frozen=True)
class ThresholdEffect:
    """The model's own estimates, from its probabilities. Only a check measures precision."""

    threshold: float
    links: Annotated[int, "Automatic ones."]
    expected_precision: Annotated[float | None, "Of the automatic links. Null without any."]
    expected_recall: Annotated[float | None, "Of all alignments, the settled ones included."]


@dataclass(frozen=True)
class AlignmentFigures:
    sources: list[SourceCount]
    bands: Annotated[list[ProbabilityBand], "The automatic links by their probability, the surest first."]
    effect: Annotated[ThresholdEffect, "Of the version's own threshold."]
    choices: list[ThresholdEffect]

    @property
    def links(self) -> int:
        return sum(each.links for each in self.sources)


def figures_of(version: AutomaticVersion, results: PairQuerySet) -> AlignmentFigures:
    predicted = np.concatenate(
        [np.empty(0, PREDICTION), *(each for _, each in predictions(version, results))]
    )
    settled = columns(results.aligned(), "a", "b", _SOURCE_OF_PAIR)
    links = predicted[is_at_least(predicted, version.threshold)]
    automatic = np.array([links["a"], links["b"], np.full(len(links), SOURCES.index("automatic"))])
    effects = {
        threshold: _effect(predicted, threshold, settled.shape[1])
        for threshold in sorted({*_THRESHOLDS, DEFAULT_THRESHOLD, version.threshold})
    }
    return AlignmentFigures(
        sources=_by_source(version.project, *np.hstack([settled, automatic])),
        bands=_bands(links, version.threshold),
        effect=effects[version.threshold],
        choices=list(effects.values()),
    )


def _effect(predicted: np.ndarray, threshold: float, settled: int) -> ThresholdEffect:
    chances = predicted["probability"].astype(float)
    chosen = chances[is_at_least(predicted, threshold)]
    right, expected = float(chosen.sum()), settled + float(chances.sum())
    precision = right / len(chosen) if len(chosen) else None
    return ThresholdEffect(
        threshold, len(chosen), precision, (settled + right) / expected if expected else None
    )


def _bands(links: np.ndarray, threshold: float) -> list[ProbabilityBand]:
    edges = [threshold, *(edge for edge in _BANDS if edge > threshold)]
    at_least = [*(int(is_at_least(links, edge).sum()) for edge in edges), 0]
    ranges = zip(pairwise([*edges, 1.0]), pairwise(at_least), strict=True)
    return [ProbabilityBand(low, high, above - beyond) for (low, high), (above, beyond) in ranges][::-1]


def _by_source(project: Project, a: np.ndarray, b: np.ndarray, sources: np.ndarray) -> list[SourceCount]:
    segments, documents = columns(Segment.objects.filter(project=project), "pk", "document")
    sides = Document.objects.filter(project=project).values_list("side", "pk")
    in_order = np.array(
        [pk for _, pk in sorted((project.side_rank(side), pk) for side, pk in sides)], np.int64
    )
    places = looked_up(documents, in_order, np.arange(len(in_order)))
    a, b = (looked_up(end, segments, np.arange(len(segments))) for end in (a, b))
    turned, of_link = places[a] > places[b], sources.tolist()
    groups = groups_of(places, np.where(turned, b, a), np.where(turned, a, b))
    counts = Counter((max(of_link[link] for link in group.links), group.type) for group in groups)
    return [
        SourceCount(name, of_link.count(number), {kind: counts[number, kind] for kind in GROUP_TYPES})
        for number, name in enumerate(SOURCES)
    ]
