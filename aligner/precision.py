"""How many of a model's links are right: a simple random sample, and an exact interval."""

import numpy as np

from aligner.audit import ALPHA, Stratum, fewest_positives, most_positives


def precision_interval(links: int, sampled: int, right: int) -> tuple[float, float]:
    """The two-sided 95% interval that inverts the hypergeometric test, as Clopper and Pearson's does the
    binomial one. It holds at least 95% of the time, whatever the true precision."""
    if not 0 <= right <= sampled <= links or not sampled:
        raise ValueError("A sample holds one link or more, and no more right ones than it has.")
    every = Stratum(size=links, sampled=sampled, start=None)
    return fewest_positives(every, right, ALPHA / 2) / links, most_positives(every, right, ALPHA / 2) / links


class Lottery:
    """A simple random sample of rows that come in parts. Each row draws a lot, and the lowest lots win."""

    def __init__(self, size: int, random: np.random.Generator) -> None:
        self._size, self._random, self._lots = size, random, np.empty(0)
        self.entered = 0
        # In random order, so the first few are a random sample too.
        self.winners: list = []

    def enter(self, rows: np.ndarray) -> None:
        self.entered += len(rows)
        lots = np.concatenate([self._lots, self._random.random(len(rows))])
        lowest, earlier = np.argsort(lots)[: self._size], len(self.winners)
        self.winners = [
            self.winners[at] if at < earlier else tuple(rows[at - earlier].tolist()) for at in lowest.tolist()
        ]
        self._lots = lots[lowest]
