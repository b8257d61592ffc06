"""Between the database and the arrays that `aligner` works on."""

from collections.abc import Iterator

import numpy as np

from aligner.topics import NO_SIDE, Topic
from annotation.models import CandidateChunk, Pair, PairQuerySet, PoolChunk, Ranking, TopicCandidates
from common.chunks import joined, pieces
from common.transactions import batches
from corpora.models import Project, Segment
from jobs.claims import Claim

# Segment ids with a < b, as in a stored pair.
CANDIDATE = np.dtype([("a", "<i8"), ("b", "<i8"), ("score", "<f8")])


def load_topic(project: Project, topic_id: int) -> tuple[Topic, np.ndarray]:
    """The topic, and the id of each of its segments."""
    segments = Segment.objects.of(project).current().filter(document__topic=topic_id).in_reading_order()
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


def store_candidates(claim: Claim, stored: TopicCandidates, candidates: np.ndarray, pool: bytes) -> None:
    with claim.holding():
        stored.save()
    for model, content in ((CandidateChunk, candidates.tobytes()), (PoolChunk, pool)):
        for group in batches(pieces(content), 8):
            with claim.holding():
                model.objects.bulk_create([model(candidates=stored, data=data) for data in group])  # type: ignore[misc]
    with claim.holding():
        TopicCandidates.objects.filter(pk=stored.pk).update(whole=True)


def candidates_by_topic(
    ranking: Ranking, among: PairQuerySet | None = None
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each topic's id, its candidates best first, and which are pairs already (or `among` these)."""
    pairs = Pair.objects.all() if among is None else among
    retired = retired_ids(ranking.project)
    for stored in ranking.topics.order_by("topic_id"):
        candidates = np.frombuffer(joined(stored.chunks), CANDIDATE)
        if len(retired):
            candidates = candidates[~(np.isin(candidates["a"], retired) | np.isin(candidates["b"], retired))]
        paired = np.array(pairs.filter(topic=stored.topic_id).values_list("a", "b"), np.int64).reshape(-1, 2)
        yield stored.topic_id, candidates, np.isin(_keys(candidates["a"], candidates["b"]), _keys(*paired.T))


def retired_ids(project: Project) -> np.ndarray:
    """Stored candidates and pools keep these segments until the project is ranked again."""
    return np.array(project.segments.filter(retired=True).values_list("pk", flat=True), np.int64)


def _keys(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a.astype(np.uint64) << np.uint64(32) ^ b.astype(np.uint64)
