"""The model's own estimate of how many alignments are left. docs/running-estimate.md has the method."""

from dataclasses import dataclass

import numpy as np

from aligner.pools import Pairs, Pools, Ranking

TARGETS = (90, 95)
# With fewer alignments the model has learnt too little of the corpus.
LEAST_FOUND = 20


@dataclass(frozen=True)
class RunningEstimate:
    found: int
    left: float
    # By percent of recall, how many more pairs it takes in the model's order: 0 where it is reached.
    pairs_to: dict[int, int]

    @property
    def recall(self) -> float:
        return self.found / (self.found + self.left)


def estimate_left(pools: Pools, chances: Ranking, aligned: Pairs, judged: int) -> RunningEstimate | None:
    """`chances` are adaptive's, for every open pair. None while too little has been found."""
    if len(aligned) < LEAST_FOUND:
        return None
    found, gained = len(aligned), np.cumsum(np.append(0, chances.score))
    needed = {target: target / 100 * (found + gained[-1]) - found for target in TARGETS}
    return RunningEstimate(
        found, float(gained[-1]), {target: int(np.searchsorted(gained, n)) for target, n in needed.items()}
    )
