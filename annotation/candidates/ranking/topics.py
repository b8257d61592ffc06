"""Scoring one topic and storing its candidates: at once, or in shares that are joined afterwards."""

from collections import defaultdict

import numpy as np
from django.conf import settings

from aligner.candidates import Criteria, blend, join_shares, rank_topic, select
from aligner.embeddings import Embedder, FolderCache
from aligner.methods import method_named
from aligner.pool import build_pool
from aligner.scope import count_pairs
from aligner.selection import WHOLE, Candidates, Progress, Share
from aligner.topics import Topic
from annotation.candidates.ranking.arrays import CANDIDATE, load_topic, store_candidates
from annotation.candidates.ranking.changes import ranked_segments
from annotation.candidates.ranking.pools import indexed_candidates, pool_bytes
from annotation.models import PARTNERS_KEPT, Ranking, TopicCandidates
from jobs.claims import Claim
from jobs.models import Process

# A topic with more pairs than this keeps only each segment's best partners.
MAX_PAIRS_KEPT_WHOLE = 1_000_000
# Every worker reads and prepares the whole topic, which a smaller share would not repay.
LEAST_SEGMENTS_FOR_A_SHARE = 10_000
# Of a whole project, and each topic has an equal part. The features of a larger pool are stored rounded.
_MOST_PAIRS_KEPT_EXACT = 250_000


def criteria_of(ranking: Ranking, per_segment: int | None = None) -> Criteria:
    return Criteria(ranking.method, ranking.scope, ranking.min_words, per_segment=per_segment)


def embedder_for(model: str) -> Embedder:
    return Embedder(FolderCache(settings.DATA_DIR / "cache"), model)


def shares_for(ranking: Ranking, segments: int) -> list[Share]:
    """A pool or embeddings would be needed whole by every share, so those methods get one."""
    count = segments // LEAST_SEGMENTS_FOR_A_SHARE
    if count < 2 or method_named(ranking.method).scorer is None or ranking.semantic_model:
        return [WHOLE]
    count = max(min(count, Process.objects.workers().count()), 1)
    return [Share(number, count) for number in range(count)]


def stored_shares(topic_id: int, fingerprint: str) -> list[TopicCandidates]:
    """A full set of the topic's shares, or none."""
    stored = TopicCandidates.objects.filter(topic=topic_id, whole=True)
    sets: dict[int, dict[int, TopicCandidates]] = defaultdict(dict)
    for each in stored.filter(fingerprint__startswith=_share_prefix(fingerprint)):
        share = Share(*map(int, each.fingerprint.split("/")[1:]))
        sets[share.of][share.number] = each
    return next((list(shares.values()) for count, shares in sets.items() if len(shares) == count), [])


def score_topic(
    claim: Claim, ranking: Ranking, topic_id: int, fingerprint: str, progress: Progress, share: Share = WHOLE
) -> None:
    topic, ids = load_topic(ranking.project, topic_id)
    in_scope = count_pairs(topic, ranking.scope, ranking.min_words)
    bounded = in_scope > MAX_PAIRS_KEPT_WHOLE
    criteria = _criteria_for(ranking, bounded)
    if shares := stored_shares(topic_id, fingerprint):
        found = join_shares([indexed_candidates(each, topic, ids) for each in shares], criteria)
        features, share = b"", WHOLE
    else:
        found, features = _scores(ranking, topic, ids, criteria, progress, share)
    if share != WHOLE:
        fingerprint = f"{_share_prefix(fingerprint)}{share.number}/{share.of}"
    stored = TopicCandidates(
        topic_id=topic_id, fingerprint=fingerprint, pairs_in_scope=in_scope, bounded=bounded
    )
    store_candidates(stored, _by_id(found, ids), features, claim.holding)


def score_again(ranking: Ranking) -> None:
    """Stores the candidates that a backup left out, from the segments as they were when it was ranked."""
    segments = ranked_segments(ranking)
    for stored in ranking.topics.all():
        topic, ids = load_topic(ranking.project, stored.topic_id, segments)
        criteria = _criteria_for(ranking, stored.bounded)
        found, features = _scores(ranking, topic, ids, criteria, lambda _: None, WHOLE)
        store_candidates(stored, _by_id(found, ids), features)


def _criteria_for(ranking: Ranking, bounded: bool) -> Criteria:
    return criteria_of(ranking, PARTNERS_KEPT if bounded and not ranking.learns else None)


def _by_id(found: Candidates, ids: np.ndarray) -> np.ndarray:
    candidates = np.empty(len(found), CANDIDATE)
    candidates["a"], candidates["b"] = np.sort([ids[found.a], ids[found.b]], axis=0)
    candidates["score"] = found.score
    return candidates


def _share_prefix(fingerprint: str) -> str:
    """No ranking has a share's fingerprint, so shares are cleared away with all superseded candidates."""
    return f"{fingerprint[:48]}/"


def _scores(
    ranking: Ranking, topic: Topic, ids: np.ndarray, criteria: Criteria, progress: Progress, share: Share
) -> tuple[Candidates, bytes]:
    """The candidates, and for a method that learns the pool to store beside them."""
    embedder = embedder_for(ranking.semantic_model)
    # Embedding takes most of the time. Scoring by embeddings alone then finds them in the cache.
    start = 0.9 if ranking.semantic_model else 0
    embeddings = embedder.embed(topic.texts, lambda done: progress(start * done)) if start else None

    def scoring(done: float) -> None:
        progress(start + (1 - start) * done)

    if not ranking.learns:
        return rank_topic(topic, criteria, scoring, embedder=embedder, share=share), b""
    pool = build_pool(topic, ranking.scope, ranking.min_words, scoring, embeddings=embeddings)
    is_large = len(pool) * ranking.project.topics.count() > _MOST_PAIRS_KEPT_EXACT
    return select(blend(pool), criteria), pool_bytes(pool.rounded() if is_large else pool, ids)
