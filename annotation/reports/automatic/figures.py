"""A version in aggregate, which those who judge may see too."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import numpy as np

from aligner.linking import DEFAULT_THRESHOLD
from annotation.candidates.automatic.links import is_at_least
from annotation.models import AutomaticVersion, PairQuerySet
from annotation.reports.automatic.sources import SourceCount, predictions_and_counts

_THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_BANDS = (0.5, 0.7, 0.9, 0.97)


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
    predicted, sources = predictions_and_counts(version, results)
    links = predicted[is_at_least(predicted, version.threshold)]
    settled = sum(each.links for each in sources) - len(links)
    effects = {
        threshold: _effect(predicted, threshold, settled)
        for threshold in sorted({*_THRESHOLDS, DEFAULT_THRESHOLD, version.threshold})
    }
    return AlignmentFigures(
        sources, _bands(links, version.threshold), effects[version.threshold], list(effects.values())
    )


def _effect(predicted: np.ndarray, threshold: float, settled: int) -> ThresholdEffect:
    chances = predicted["probability"]
    chosen = chances.compress(is_at_least(predicted, threshold))
    right, expected = float(chosen.sum(dtype=float)), settled + float(chances.sum(dtype=float))
    precision = right / len(chosen) if len(chosen) else None
    return ThresholdEffect(
        threshold, len(chosen), precision, (settled + right) / expected if expected else None
    )


def _bands(links: np.ndarray, threshold: float) -> list[ProbabilityBand]:
    edges = [threshold, *(edge for edge in _BANDS if edge > threshold)]
    at_least = [*(int(is_at_least(links, edge).sum()) for edge in edges), 0]
    ranges = zip(pairwise([*edges, 1.0]), pairwise(at_least), strict=True)
    return [ProbabilityBand(low, high, above - beyond) for (low, high), (above, beyond) in ranges][::-1]
