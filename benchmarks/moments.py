"""A simulated project, stopped at some true recall."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from aligner.adaptive import Learner
from aligner.evaluation import Voters, simulate
from aligner.pools import Labels, Pairs, Ranking
from aligner.weights import Weights
from benchmarks.gold_sets import GoldSet


@dataclass(frozen=True)
class Moment:
    level: int
    labels: Labels
    # Adaptive's, for the open pairs.
    chances: Ranking
    # For each pair of the whole run, the true recall once it has been asked.
    course: np.ndarray

    @property
    def recall(self) -> float:
        return float(self.course[len(self.labels) - 1])

    @property
    def aligned(self) -> Labels:
        return self.labels[self.labels.label > 0]


def moments_of(
    gold_set: GoldSet, weights: Weights, levels: Sequence[int], miss: float = 0
) -> Iterator[Moment]:
    pools, truth = gold_set.pools, gold_set.marked(gold_set.gold.aligned)
    learner, unsure = Learner(pools.each, weights), Pairs.of(gold_set.gold.unsure)

    def is_aligned(pairs: Pairs) -> np.ndarray:
        return truth[pools.places(*pools.numbered(pairs))]

    votes = simulate(learner, is_aligned, int(truth.sum()), unsure, Voters(miss))
    course = np.cumsum(is_aligned(votes)) / truth.sum()
    for level in levels:
        labels = votes[: int(np.searchsorted(course, level / 100)) + 1]
        yield Moment(level, labels, learner.rank(labels, unsure), course)
