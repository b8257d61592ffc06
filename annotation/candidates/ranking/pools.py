"""A ranking's pools, and the way between their indexes and the database's ids."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from django.db.models import Avg, Case, Min, When

from aligner.narrowing import narrowed, pairs_per_segment
from aligner.pool import Pool, build_pool
from aligner.pools import Labels, Pairs
from aligner.scope import oriented, pairing_groups
from aligner.selection import Candidates
from aligner.topics import Topic
from annotation.candidates.ranking.arrays import load_candidates, load_topic
from annotation.candidates.ranking.changes import ranked_segments
from annotation.labels import NOT, POSITIVE
from annotation.models import Assignment, PairQuerySet, Ranking, TopicCandidates
from common.chunks import joined

Loaded = TypeVar("Loaded")

_ID = np.dtype("<i8")
_DECISIVE = (*POSITIVE, NOT)


def pool_bytes(pool: Pool, segment_ids: np.ndarray) -> bytes:
    return np.append(len(segment_ids), segment_ids).astype(_ID).tobytes() + pool.to_bytes()


def _packed_pool(stored: TopicCandidates) -> tuple[bytes, np.ndarray]:
    content = joined(stored.pool_chunks)
    count = int(np.frombuffer(content, _ID, 1)[0])
    segment_ids = np.frombuffer(content, _ID, count, _ID.itemsize).copy()
    return content[(count + 1) * _ID.itemsize :], segment_ids


class _PackedPools(Sequence[Pool]):
    """Each is unpacked when it is asked for, as a round of teaching reads few of a large project's."""

    def __init__(self, packed: list[bytes]) -> None:
        self._packed = packed

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, number: Any) -> Any:
        return Pool.from_bytes(self._packed[number])


def indexed_candidates(stored: TopicCandidates, topic: Topic, segment_ids: np.ndarray) -> Candidates:
    """As `aligner` gave them, less those with a segment that has gone."""
    candidates = load_candidates(stored)
    found, known = Numbering([stored.topic_id], [segment_ids]).indexed(candidates["a"], candidates["b"])
    return Candidates(*oriented(topic.sides, found.a, found.b), candidates["score"][known])


def _pool_of_candidates(ranking: Ranking, stored: TopicCandidates) -> tuple[Pool, np.ndarray]:
    """A fixed method has no features; its pool is just its candidates."""
    topic, segment_ids = load_topic(ranking.project, stored.topic_id)
    found = indexed_candidates(stored, topic, segment_ids)
    found = found[np.lexsort((found.b, found.a))]
    groups = pairing_groups(topic, ranking.scope, ranking.min_words)
    features, names = np.empty((0, len(found))), np.empty(0, str)
    return Pool(found.a, found.b, features, names, topic.documents, topic.sides, groups), segment_ids


class Numbering:
    """`aligner` names a segment by its topic's place in a list, and its own place in the topic."""

    def __init__(self, topic_ids: list[int], segment_ids: list[np.ndarray]) -> None:
        self.topic_ids = np.array(topic_ids, np.int64)
        sizes = [len(ids) for ids in segment_ids]
        self._starts = np.cumsum([0, *sizes])
        self._topics = np.repeat(np.arange(len(sizes)), sizes)
        self._ids = np.concatenate([np.empty(0, np.int64), *segment_ids])
        self._by_id = np.argsort(self._ids)

    @property
    def segments(self) -> int:
        return len(self._ids)

    def segment_ids(self, topic: int) -> np.ndarray:
        return self._ids[self._starts[topic] : self._starts[topic + 1]]

    def indexed(self, a_ids: np.ndarray, b_ids: np.ndarray) -> tuple[Pairs, np.ndarray]:
        """The pairs whose segments are both known, and which of those given they are."""
        known = np.isin(a_ids, self._ids) & np.isin(b_ids, self._ids)
        a, b = (
            self._by_id[np.searchsorted(self._ids, ids[known], sorter=self._by_id)] for ids in (a_ids, b_ids)
        )
        topic = self._topics[a]
        return Pairs(topic, a - self._starts[topic], b - self._starts[topic]), known

    def pairs(self, ends: Iterable[tuple[int, int]]) -> Pairs:
        return self.indexed(*np.array(list(ends), np.int64).reshape(-1, 2).T)[0]

    def screened(self, pairs: np.ndarray) -> Labels:
        """From an array of `SCREENED`: 1 for a kept pair, and 0 for a dropped one."""
        found, known = self.indexed(pairs["a"], pairs["b"])
        return Labels(found.topic, found.a, found.b, pairs["kept"][known].astype(np.int8))

    def touching(self, pools: Sequence[Pool], segment_ids: np.ndarray) -> Pairs:
        """The pools' pairs that have one of these segments."""
        marked, found = np.isin(self._ids, segment_ids), Pairs.none()
        for topic in np.unique(self._topics[marked]):
            pool, own = pools[topic], marked[self._starts[topic] :]
            chosen = own[pool.a] | own[pool.b]
            found += Pairs(np.full(chosen.sum(), topic), pool.a[chosen], pool.b[chosen])
        return found

    def ids(self, pairs: Pairs) -> list[tuple[int, int, int]]:
        """Each pair's topic id, and its segments' ids in the order in which a pair is stored."""
        start = self._starts[pairs.topic]
        a, b = np.sort([self._ids[start + pairs.a], self._ids[start + pairs.b]], axis=0)
        return list(zip(self.topic_ids[pairs.topic].tolist(), a.tolist(), b.tolist(), strict=True))

    def labels(self, pairs: PairQuerySet) -> Labels:
        """What is known of these pairs, in the order first judged: the outcome, or else the votes so far."""
        votes = Assignment.objects.filter(pair__in=pairs, vote__label__in=_DECISIVE).values_list(
            "pair__a", "pair__b"
        )
        share = Avg(Case(When(vote__label=NOT, then=0.0), default=1.0))
        voted = {(a, b): (first, mean) for a, b, first, mean in votes.annotate(first=Min("vote"), mean=share)}
        for a, b, outcome in pairs.filter(outcome__in=_DECISIVE).values_list("a", "b", "outcome"):
            voted[a, b] = (voted.get((a, b), (0,))[0], float(outcome != NOT))
        rows = np.array(sorted((first, a, b, label) for (a, b), (first, label) in voted.items())).reshape(
            -1, 4
        )
        found, known = self.indexed(rows[:, 1].astype(np.int64), rows[:, 2].astype(np.int64))
        return Labels(found.topic, found.a, found.b, rows[known, 3])


def load_pools(ranking: Ranking) -> tuple[Sequence[Pool], Numbering]:
    if ranking.learns:
        packed, numbering = _load(ranking, _packed_pool)
        return _PackedPools(packed), numbering
    return _load(ranking, partial(_pool_of_candidates, ranking))


def pools_for_recall(ranking: Ranking) -> tuple[list[Pool], Numbering]:
    """With features under any method, so call it in a job. A very large project's keep their best pairs."""
    segments, per_segment = ranked_segments(ranking), pairs_per_segment(ranking.segments)

    def narrow_pool(stored: TopicCandidates) -> tuple[Pool, np.ndarray]:
        if ranking.learns:
            packed, segment_ids = _packed_pool(stored)
            pool = Pool.from_bytes(packed)
        else:
            topic, segment_ids = load_topic(ranking.project, stored.topic_id, segments)
            pool = build_pool(topic, ranking.scope, ranking.min_words)
        return narrowed(pool, per_segment), segment_ids

    return _load(ranking, narrow_pool)


def _load(
    ranking: Ranking, read: Callable[[TopicCandidates], tuple[Loaded, np.ndarray]]
) -> tuple[list[Loaded], Numbering]:
    topics = list(ranking.topics.order_by("topic_id"))
    loaded = list(map(read, topics))
    numbering = Numbering([each.topic_id for each in topics], [ids for _, ids in loaded])
    return [pool for pool, _ in loaded], numbering
