"""The model's own estimate of how many alignments are left. docs/reference/recall.md has the method."""

import math
from dataclasses import dataclass

import numpy as np

from aligner.pools import Pairs, Pools, Ranking
from aligner.scope import UNPAIRED

TARGETS = (90, 95)
# For the `signs_of` a project. benchmarks/running_estimate.py fits them.
WEIGHTS = (0.54, 1.0, -0.31)
# The weights were fitted on no project with many more segments for each aligned one.
_SPARSEST = 25
# Today's rate of finding is that of the next pairs: this many for each alignment left.
_NEXT_SHARE, _LEAST_NEXT = 0.1, 10


@dataclass(frozen=True)
class RunningEstimate:
    found: int
    left: float
    # By percent of recall, how many more pairs it takes in the model's order: 0 where it is reached.
    pairs_to: dict[int, int]

    @property
    def recall(self) -> float:
        return self.found / (self.found + self.left)


def estimate_left(
    pools: Pools, chances: Ranking, aligned: Pairs, weights: tuple[float, ...] = WEIGHTS
) -> RunningEstimate | None:
    """`chances` are adaptive's, for every open pair. None until an alignment has been found."""
    if not (found := len(aligned)):
        return None
    if not chances.score.any():
        return RunningEstimate(found, 0, dict.fromkeys(TARGETS, 0))
    left = min(found * float(np.exp(signs_of(pools, chances, aligned) @ weights)), len(chances))
    rate = float(chances.score[: max(int(_NEXT_SHARE * left), _LEAST_NEXT)].mean())
    # Each further pair is taken to find the same share of what is then left.
    spared = {target: (1 - target / 100) * (found + left) for target in TARGETS}
    pairs = {target: left / rate * math.log(left / rest) for target, rest in spared.items()}
    return RunningEstimate(
        found, left, {target: min(max(math.ceil(n), 0), len(chances)) for target, n in pairs.items()}
    )


def signs_of(pools: Pools, chances: Ranking, aligned: Pairs) -> np.ndarray:
    """What the logarithm of left / found is a weighted sum of."""
    (a, b), best = pools.numbered(chances), np.zeros(len(pools.topic_of))
    for end in (a, b):
        np.maximum.at(best, end, chances.score)
    # A sum over all pairs would grow with their number, as each has some small chance.
    promise = (chances.score[(chances.score >= best[a]) | (chances.score >= best[b])] ** 1.5).sum()
    segments = sum(int((pool.groups != UNPAIRED).sum()) for pool in pools.each)
    sparseness = np.clip(segments / len(np.union1d(*pools.numbered(aligned))), 1, _SPARSEST)
    return np.append(np.log([promise / len(aligned), sparseness]), 1)
