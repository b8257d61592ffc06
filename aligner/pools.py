"""A project's pools as one list of pairs, its segments numbered straight through the topics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from aligner.keys import find, pair_keys, pairs_of
from aligner.layout import Layout
from aligner.pool import Pool
from aligner.scope import UNPAIRED, in_scope, oriented


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pairs across topics. `topic` indexes the list of pools; `a` and `b` index that topic's segments."""

    topic: np.ndarray
    a: np.ndarray
    b: np.ndarray

    def __len__(self) -> int:
        return len(self.topic)

    def __getitem__(self, index: np.ndarray | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[index] for field in fields(self)))

    def __add__(self, other: "Pairs") -> "Pairs":
        return Pairs(*(_chained([getattr(self, name), getattr(other, name)]) for name in ("topic", "a", "b")))

    @staticmethod
    def of(triples: Sequence[tuple[int, int, int]]) -> "Pairs":
        return Pairs(*np.array(triples, np.int32).reshape(-1, 3).T)

    @classmethod
    def none(cls) -> Self:
        return cls(*(np.empty(0, np.int32) for _ in fields(cls)))


@dataclass(frozen=True, eq=False)
class Labels(Pairs):
    """Pairs in the order in which they were first judged."""

    # From 0 (not aligned) to 1 (aligned); split votes give a value between.
    label: np.ndarray


@dataclass(frozen=True, eq=False)
class Ranking(Pairs):
    """Pairs best first."""

    score: np.ndarray


class Pools:
    def __init__(self, pools: Sequence[Pool]) -> None:
        self.each = pools = list(pools)
        sizes = [len(pool.documents) for pool in pools]
        self._segment_starts = np.cumsum([0, *sizes]).astype(np.int32)
        self.pair_starts = np.cumsum([0, *map(len, pools)])
        self.topic_of = np.repeat(np.arange(len(pools), dtype=np.int32), sizes)
        self.layout = Layout(pair_keys(self.topic_of, _chained([pool.documents for pool in pools])))
        self._sides = _chained([pool.sides for pool in pools])
        starts = list(zip(pools, self._segment_starts, strict=False))
        self.a = _chained([pool.a + start for pool, start in starts])
        self.b = _chained([pool.b + start for pool, start in starts])
        self._keys = pair_keys(self.a, self.b)

    def __len__(self) -> int:
        return len(self.a)

    def numbered(self, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        """The pairs, whichever way round they came, in the numbering that runs through all topics."""
        topic = np.asarray(pairs.topic, np.int64)
        one, other = (np.asarray(each, np.int64) + self._segment_starts[topic] for each in (pairs.a, pairs.b))
        ends = self._segment_starts[topic + 1]
        if ((np.minimum(pairs.a, pairs.b) < 0) | (np.maximum(one, other) >= ends)).any():
            raise ValueError("A pair names a segment that its topic's pool doesn't have.")
        return oriented(self._sides, one, other)

    def places(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Where these numbered pairs are in the list, or -1 outside the pools."""
        return find(self._keys, pair_keys(a, b))

    def pairs(self, a: np.ndarray, b: np.ndarray) -> Pairs:
        topic = self.topic_of[a]
        return Pairs(topic, a - self._segment_starts[topic], b - self._segment_starts[topic])

    def features(self, places: np.ndarray, names: Sequence[str]) -> np.ndarray:
        """A row for each of these pairs and a column for each name."""
        rows = np.empty((len(places), len(names)), np.float32)
        topics = self.topic_of[self.a[places]]
        order = np.argsort(topics, kind="stable")
        for chosen in np.split(order, np.flatnonzero(np.diff(topics[order])) + 1) if len(places) else ():
            topic = topics[chosen[0]]
            rows[chosen] = self.each[topic].values(places[chosen] - self.pair_starts[topic], names)
        return rows

    def weighted_sum(self, coefficients: Mapping[str, float]) -> np.ndarray:
        return np.concatenate([pool.weighted_sum(coefficients) for pool in self.each])

    def count_outside(self, asked: Pairs) -> int:
        """How many pairs in scope are in no pool and have not been asked."""
        return sum(pool.pairs_outside for pool in self.each) - len(self._asked_outside(asked))

    def sample_outside(self, count: int, asked: Pairs, random: np.random.Generator) -> Pairs:
        """A simple random sample of those pairs, drawn without listing them."""
        if count > self.count_outside(asked):
            raise ValueError("There are not that many pairs outside the pools.")
        barred, keys = self._asked_outside(asked), np.empty(0, np.int64)
        while len(keys) < count:
            drawn = self._draw_in_scope(max(4 * count, 10_000), random)
            keys = np.concatenate([keys, drawn[(find(self._keys, drawn) < 0) & ~np.isin(drawn, barred)]])
            keys = keys[np.sort(np.unique(keys, return_index=True)[1])]
        return self.pairs(*pairs_of(keys[:count]))

    def _groups(self) -> np.ndarray:
        return _chained([pool.groups for pool in self.each])

    def _asked_outside(self, asked: Pairs) -> np.ndarray:
        a, b = self.numbered(asked)
        groups = self._groups()
        return np.unique(pair_keys(a, b)[in_scope(groups[a], groups[b]) & (self.places(a, b) < 0)])

    def _draw_in_scope(self, count: int, random: np.random.Generator) -> np.ndarray:
        """Keys of pairs in scope in the bounded topics, all equally likely, with replacement."""
        groups = self._groups()
        bounded = np.array([pool.pairs_outside > 0 for pool in self.each])
        segments = np.flatnonzero(bounded[self.topic_of] & (groups != UNPAIRED))
        keys = pair_keys(self.topic_of[segments], groups[segments])
        order = np.argsort(keys, kind="stable")
        segments, keys = segments[order], keys[order]
        # In this order a segment's partners are its topic's run, less its own group's run.
        topics = self.topic_of[segments]
        topic_start, topic_end = (np.searchsorted(topics, topics, side) for side in ("left", "right"))
        group_start, group_end = (np.searchsorted(keys, keys, side) for side in ("left", "right"))
        partners = (topic_end - topic_start) - (group_end - group_start)
        one = random.choice(len(segments), count, p=partners / partners.sum())
        other = topic_start[one] + random.integers(partners[one])
        other += np.where(other >= group_start[one], (group_end - group_start)[one], 0)
        return pair_keys(*oriented(self._sides, segments[one], segments[other]))


def _chained(arrays: list[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.empty(0, np.int32), *arrays]).astype(np.int32)
