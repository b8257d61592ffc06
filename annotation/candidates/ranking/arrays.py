"""Between the database and the arrays that `aligner` works on."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import groupby
from operator import itemgetter

import numpy as np

from aligner.scoring import DECIMALS
from aligner.topics import NO_SIDE, Topic
from annotation.models import CandidateChunk, Pair, PairQuerySet, PoolChunk, Ranking, TopicCandidates
from annotation.models.rankings import CANDIDATE
from common.chunks import joined, pieces
from common.columns import columns, pair_keys
from common.transactions import batches
from corpora.models import Project, Segment
from corpora.models.documents import SegmentQuerySet

# The first release stored candidates as they are, and no id of a segment begins like this.
_PACKED = b"\xff" * 8
_TOPICS_AT_ONCE = 20
_UNITS = 10.0**DECIMALS

Writing = Callable[[], AbstractContextManager]


def load_topic(
    project: Project, topic_id: int, among: SegmentQuerySet | None = None
) -> tuple[Topic, np.ndarray]:
    """The topic, and the id of each of its segments, which by default are today's."""
    segments = Segment.objects.of(project).current() if among is None else among
    segments = segments.filter(document__topic=topic_id).in_reading_order()
    rows = list(segments.values_list("pk", "document_id", "document__side", "text"))
    ids, documents, sides, texts = zip(*rows, strict=True) if rows else ((), (), (), ())
    side_index = {side: index for index, side in enumerate(project.sides)}
    topic = Topic(
        name=str(topic_id),
        language=project.language,
        texts=list(texts),
        documents=np.unique(documents, return_inverse=True)[1],
        sides=np.array([side_index.get(side, NO_SIDE) for side in sides], np.int64),
    )
    return topic, np.array(ids, np.int64)


def store_candidates(
    stored: TopicCandidates, candidates: np.ndarray, pool: bytes, writing: Writing = nullcontext
) -> None:
    """Each write is within `writing`."""
    with writing():
        stored.save()
    for model, content in ((CandidateChunk, _packed(candidates)), (PoolChunk, pool)):
        for group in batches(pieces(content), 4):
            with writing():
                model.objects.bulk_create([model(candidates=stored, data=data) for data in group])  # type: ignore[misc]
    with writing():
        TopicCandidates.objects.filter(pk=stored.pk).update(whole=True)


def _packed(candidates: np.ndarray) -> bytes:
    """Scores go as the step from each to the next, and like bytes side by side, as most of them repeat."""
    steps = -np.diff(np.rint(candidates["score"] * _UNITS).astype(np.int64), prepend=0)
    columns = np.array([candidates["a"], candidates["b"], steps], "<i8")
    planes = columns.view(np.uint8).reshape(3, len(candidates), 8).swapaxes(1, 2)
    return _PACKED + zlib.compress(planes.tobytes(), 1)


def load_candidates(stored: TopicCandidates) -> np.ndarray:
    return _unpacked(joined(stored.chunks))


def stored_candidates(ranking: Ranking) -> Iterator[np.ndarray]:
    """Each topic's, best first, from one query. Those with a retired segment are still there."""
    chunks = CandidateChunk.objects.filter(candidates__rankings=ranking).order_by("candidates", "pk")
    for _stored, rows in groupby(chunks.values_list("candidates", "data").iterator(20), itemgetter(0)):
        yield _unpacked(b"".join(data for _stored, data in rows))


def _unpacked(content: bytes) -> np.ndarray:
    if not content.startswith(_PACKED):
        return np.frombuffer(content, CANDIDATE)
    planes = np.frombuffer(zlib.decompress(content[len(_PACKED) :]), np.uint8)
    count = len(planes) // CANDIDATE.itemsize
    a, b, steps = planes.reshape(3, 8, count).swapaxes(1, 2).copy().view("<i8").reshape(3, count)
    candidates = np.empty(count, CANDIDATE)
    candidates["a"], candidates["b"], candidates["score"] = a, b, -steps.cumsum() / _UNITS
    return candidates


def candidates_by_topic(
    ranking: Ranking, among: PairQuerySet | None = None
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each topic's id, its candidates best first, and which are pairs already (or `among` these)."""
    pairs = Pair.objects.all() if among is None else among
    retired = retired_ids(ranking.project)
    for batch in batches(
        list(ranking.topics.order_by("topic_id").values_list("topic", "pk")), _TOPICS_AT_ONCE
    ):
        topic_ids, stored_ids = zip(*batch, strict=True)
        paired, content = pair_keys(*columns(pairs.filter(topic__in=topic_ids), "a", "b")), defaultdict(list)
        chunks = CandidateChunk.objects.filter(candidates__in=stored_ids).order_by("pk")
        for stored_id, data in chunks.values_list("candidates", "data"):
            content[stored_id].append(data)
        for topic_id, stored_id in batch:
            found = _unpacked(b"".join(content[stored_id]))
            if len(retired):
                found = found[~(np.isin(found["a"], retired) | np.isin(found["b"], retired))]
            yield topic_id, found, np.isin(pair_keys(found["a"], found["b"]), paired)


def retired_ids(project: Project) -> np.ndarray:
    """Stored candidates and pools keep these segments until the project is ranked again."""
    return np.fromiter(project.segments.filter(retired=True).values_list("pk", flat=True), np.int64)
