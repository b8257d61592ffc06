"""From a topic and a lead's criteria to its candidates, best first."""

import math
from dataclasses import dataclass

import numpy as np

from aligner import scoring
from aligner.embeddings import Embedder
from aligner.methods import method_named
from aligner.pool import Pool, build_pool
from aligner.scope import count_group_pairs, count_pairs, pairing_groups
from aligner.scoring import DECIMALS, SparseScorer
from aligner.selection import (
    WHOLE,
    Candidates,
    Progress,
    Share,
    best_for_each_segment,
    best_overall,
    joined,
    places_within,
    scored_blocks,
)
from aligner.topics import Topic
from aligner.weights import Weights, default_weights
from common.errors import InputError


@dataclass(frozen=True)
class Criteria:
    method: str = "svsm"
    scope: str = "cross-document"
    min_words: int = 0
    # A candidate scores strictly above this.
    threshold: float = 0.0
    per_segment: int | None = None
    top: int | None = None

    def __post_init__(self) -> None:
        if math.isnan(self.threshold):
            raise InputError("The threshold must be a number.")
        if self.min_words < 0:
            raise InputError("The minimum of content words can't be negative.")
        if any(limit is not None and limit < 1 for limit in (self.per_segment, self.top)):
            raise InputError("The number of pairs to keep must be 1 or more.")


def rank_topic(
    topic: Topic,
    criteria: Criteria,
    progress: Progress | None = None,
    *,
    weights: Weights | None = None,
    embedder: Embedder | None = None,
    share: Share = WHOLE,
) -> Candidates:
    """Best first, ties by input order. With `top` or `per_segment`, memory is bounded by them.

    There are no votes here, so `adaptive` ranks as `blend` does. Only a method with a scorer has shares.
    """
    method = method_named(criteria.method)
    groups = pairing_groups(topic, criteria.scope, criteria.min_words)
    if not count_group_pairs(groups):
        return joined([])
    if method.scorer is None:
        pool = build_pool(topic, criteria.scope, criteria.min_words, progress)
        return select(blend(pool, weights), criteria)
    scorer, sides, threshold = method.scorer(topic, embedder or Embedder()), topic.sides, criteria.threshold
    count = criteria.per_segment
    # The other shares decide which of a share's pairs are among a segment's best, so none is cut yet.
    top = criteria.top if count is None or share == WHOLE else None
    is_large = len(topic) >= scoring.LEAST_SEGMENTS_TO_COMPILE
    if is_large and isinstance(scorer, SparseScorer) and threshold >= 0:
        # Imported here, so that a small corpus never starts numba.
        from aligner import partners

        if count is not None:
            return partners.best_partners(scorer, groups, sides, threshold, count, progress, share)[:top]
        if share == WHOLE:
            return partners.best_pairs(scorer, groups, sides, threshold, top, progress)
    blocks = scored_blocks(scorer, groups, progress, share)
    if count is None:
        return best_overall(blocks, sides, threshold, top)
    return best_for_each_segment(blocks, sides, threshold, count)[:top]


def join_shares(shares: list[Candidates], criteria: Criteria) -> Candidates:
    """What `rank_topic` gives for the whole. A pair that is among the best of all is so in its share."""
    return select(joined(shares).distinct(), criteria)


def blend(pool: Pool, weights: Weights | None = None) -> Candidates:
    """The pool's pairs, in its order, each with a rough chance of being aligned."""
    # Here, as it would add a tenth to a small ranking by any other method.
    from scipy.special import expit

    model = (weights or default_weights()).blend
    logits = pool.weighted_sum(model.coefficients).astype(np.float64) + model.intercept
    return Candidates(pool.a, pool.b, np.round(expit(logits), DECIMALS))


def select(candidates: Candidates, criteria: Criteria) -> Candidates:
    """Apply the threshold and the two limits to pairs that are already scored."""
    kept = candidates[candidates.score > criteria.threshold]
    if criteria.per_segment is not None:
        segments, partners = np.concatenate([kept.a, kept.b]), np.concatenate([kept.b, kept.a])
        places = places_within(segments, partners, np.tile(kept.score, 2))
        kept = kept[places.reshape(2, -1).min(axis=0) < criteria.per_segment]
    return kept.best_first()[: criteria.top]


def merge_topics(rankings: list[Candidates], top: int | None = None) -> tuple[np.ndarray, Candidates]:
    """One ranking over all topics, ties by the earlier topic; and each pair's index into `rankings`."""
    every = joined(rankings)
    topics = np.repeat(np.arange(len(rankings), dtype=np.int32), [len(ranking) for ranking in rankings])
    order = np.argsort(-every.score, kind="stable")[:top]
    return topics[order], every[order]


def why_no_candidates(topics: list[Topic], criteria: Criteria) -> str:
    """The cause, in plain words, when ranking these topics gave nothing."""
    if not any(count_pairs(topic, "all") for topic in topics):
        return "No topic has two segments, and a pair never crosses topics."
    if not any(count_pairs(topic, criteria.scope) for topic in topics):
        if criteria.scope == "cross-side":
            return "No topic has documents on two sides, and the scope is cross-side."
        return "No topic has two documents, and the scope is cross-document."
    if not any(topic.term_counts.nnz for topic in topics):
        return "The documents hold only stop words; check the language."
    if not any(count_pairs(topic, criteria.scope, criteria.min_words) for topic in topics):
        return f"No two segments in scope both have {criteria.min_words} content words or more."
    reason = f"No pair scores above {criteria.threshold:g} by {criteria.method}."
    if criteria.method in ("svsm", "cosine") and max(map(len, topics)) == 2:
        return f"{reason} A word in every segment of its topic counts for nothing; overlap does count it."
    return reason
