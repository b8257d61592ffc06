"""Every pair in scope, as a check sees it. Those outside the pools are counted, and not listed."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from aligner.keys import find, pair_keys, pairs_of
from aligner.pools import Pairs, Pools, Ranking
from aligner.scope import UNPAIRED, in_scope


class Status(IntEnum):
    OPEN = 0
    AUTOMATIC = 1
    REJECTED = 2
    ALIGNED = 3


@dataclass(frozen=True, eq=False)
class Frame:
    """Segments are numbered straight through the topics, as in `Pools`."""

    # For each segment.
    topic: np.ndarray
    group: np.ndarray
    # For each listed pair: those of the pools, and any other that is decided or automatic.
    a: np.ndarray
    b: np.ndarray
    status: np.ndarray
    chance: np.ndarray

    @cached_property
    def undecided(self) -> np.ndarray:
        return self.status <= Status.AUTOMATIC

    @cached_property
    def partners(self) -> np.ndarray:
        """For each segment, how many pairs in scope it is in."""
        paired = self.group != UNPAIRED
        _, groups = np.unique(pair_keys(self.topic, self.group - UNPAIRED), return_inverse=True)
        return paired * (np.bincount(self.topic, paired)[self.topic] - np.bincount(groups)[groups])

    @cached_property
    def unlisted(self) -> np.ndarray:
        """For each segment, how many of its pairs are not listed. They are all open."""
        return self.partners - self.sums(np.ones(len(self.a), bool))

    @cached_property
    def open_pairs(self) -> int:
        return int(self.undecided.sum() + self.unlisted.sum() // 2)

    def sums(self, at_a: np.ndarray, at_b: np.ndarray | None = None) -> np.ndarray:
        """For each segment, the sum of a value over its listed pairs. The value may depend on the end."""
        count = len(self.topic)
        return np.bincount(self.a, at_a, count) + np.bincount(self.b, at_a if at_b is None else at_b, count)

    def start_of(self, topic: int) -> int:
        return int(np.searchsorted(self.topic, topic))

    def partners_of(self, segment: int) -> np.ndarray:
        start, end = self.start_of(self.topic[segment]), self.start_of(self.topic[segment] + 1)
        return start + np.flatnonzero(in_scope(self.group[start:end], self.group[segment]))


def frame_of(pools: Pools, chances: Ranking, decided: Pairs, aligned: Pairs, automatic: Pairs) -> Frame:
    group = np.concatenate([np.empty(0, np.int32), *(pool.groups for pool in pools.each)])
    a, b = pools.numbered(decided + aligned + automatic)
    extra = np.unique(pair_keys(a, b)[in_scope(group[a], group[b]) & (pools.places(a, b) < 0)])

    def places(pairs: Pairs) -> np.ndarray:
        """A pair that is not listed gets the spare place at the end."""
        a, b = pools.numbered(pairs)
        found = pools.places(a, b)
        lost = np.flatnonzero(found < 0)
        among_extra = find(extra, pair_keys(a[lost], b[lost]))
        found[lost] = np.where(among_extra < 0, -1, len(pools) + among_extra)
        return found

    count = len(pools) + len(extra) + 1
    status, chance = np.full(count, Status.OPEN, np.int8), np.zeros(count, np.float32)
    chance[places(chances)] = chances.score
    for pairs, value in (automatic, Status.AUTOMATIC), (decided, Status.REJECTED), (aligned, Status.ALIGNED):
        status[places(pairs)] = value
    a, b = map(np.concatenate, zip((pools.a, pools.b), pairs_of(extra), strict=True))
    return Frame(pools.topic_of, group, a, b, status[:-1], chance[:-1])
