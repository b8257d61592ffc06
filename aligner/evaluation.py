"""Recall against pairs judged: the paper's Table 2 and Figure 1, for any corpus with gold."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from aligner.adaptive import Learner, refit_interval
from aligner.candidates import Criteria, merge_topics, rank_topic
from aligner.embeddings import Embedder
from aligner.gold import Gold
from aligner.keys import find, pair_keys
from aligner.methods import method_named
from aligner.pool import build_pool
from aligner.pools import Labels, Pairs, Ranking
from aligner.running_estimate import estimate_left
from aligner.scope import count_pairs, in_scope, pairing_groups
from aligner.selection import Progress
from aligner.shortlist import every_pair
from aligner.topics import Topic
from aligner.weights import Weights
from common.errors import InputError

RECALL_LEVELS = (80, 90, 93)
# The paper's second phase: 3,418 pairs in about 20 hours.
SECONDS_PER_PAIR = 21
MOST_PAIRS = 20_000_000
# The simulation stops refitting here, and the last ranking orders the rest.
_LAST_RECALL = 0.95


@dataclass(frozen=True)
class Voters:
    """Simulated annotators, who give each pair one label."""

    miss: float = 0.0
    false_alarm: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        if not (0 <= self.miss <= 1 and 0 <= self.false_alarm <= 1):
            raise InputError("The rates of misses and false alarms lie between 0 and 1: write 20% as 0.2.")
        if self.seed < 0:
            raise InputError("The seed can't be negative.")


@dataclass(frozen=True)
class ThresholdRow:
    threshold: float
    retrieved: int
    found: int
    recall: float


@dataclass(frozen=True, eq=False)
class Evaluation:
    method: str
    pairs: int
    # All the gold, also what the scope or the minimum of words puts out of reach.
    positives: int
    # For each gold pair within reach, how many pairs have been asked when it is found.
    found_at: np.ndarray
    thresholds: list[ThresholdRow]

    @property
    def unreachable(self) -> int:
        return self.positives - len(self.found_at)

    def pairs_to_recall(self, percent: int) -> int | None:
        needed = -(-percent * self.positives // 100)
        return int(self.found_at[needed - 1]) if 0 < needed <= len(self.found_at) else None

    def hours_to_recall(self, percent: int, seconds_per_pair: float = SECONDS_PER_PAIR) -> float | None:
        pairs = self.pairs_to_recall(percent)
        return None if pairs is None else pairs * seconds_per_pair / 3600


@dataclass(frozen=True, eq=False)
class SimulatedEvaluation(Evaluation):
    """Of a method that learns."""

    # By percent of recall, the running estimate at the moment when that recall was truly reached.
    estimated_recall: dict[int, float | None]


class _Keys:
    """One integer for each pair of any topic, whichever way round it is given."""

    def __init__(self, topics: list[Topic]) -> None:
        self._starts = np.cumsum([0, *map(len, topics)])

    def of(self, pairs: Pairs) -> np.ndarray:
        start = self._starts[pairs.topic]
        return pair_keys(start + np.minimum(pairs.a, pairs.b), start + np.maximum(pairs.a, pairs.b))

    def among(self, pairs: Pairs, others: Pairs) -> np.ndarray:
        return find(np.sort(self.of(others)), self.of(pairs)) >= 0


def evaluate(
    topics: list[Topic],
    gold: Gold,
    criteria: Criteria,
    progress: Progress | None = None,
    *,
    voters: Voters | None = None,
    weights: Weights | None = None,
    embedder: Embedder | None = None,
) -> tuple[Evaluation, Pairs]:
    """The result, and every pair in the order asked. Of the criteria, the method, scope and minimum count.

    With `adaptive`, an `embedder` adds the semantic features. A pilot's alignments can be the gold of the
    methods that don't learn, since those never need to know that a pair is negative.
    """
    method, keys = method_named(criteria.method), _Keys(topics)
    aligned, unsure = Pairs.of(gold.aligned), Pairs.of(gold.unsure)
    check_size(topics, criteria)
    if method.learns:
        pools = [
            build_pool(
                topic,
                criteria.scope,
                criteria.min_words,
                embeddings=embedder.embed(topic.texts) if embedder else None,
            )
            for topic in topics
        ]
        learner = Learner(pools, weights)
        within_reach = int((learner.pools.places(*learner.pools.numbered(aligned)) >= 0).sum())
        votes = simulate(
            learner,
            lambda pairs: keys.among(pairs, aligned),
            within_reach,
            unsure,
            voters or Voters(),
            progress,
        )
        order, scores = Pairs(votes.topic, votes.a, votes.b), np.empty(0)
    else:
        order, scores = _fixed_order(topics, criteria, progress, weights, embedder)
        sure = ~keys.among(order, unsure)
        order, scores = order[sure], scores[sure]
    if method.scorer is None:
        order = _with_pairs_outside(order, unsure, topics, criteria)
    result = _measured(method.name, order, keys, gold)
    if method.learns:
        asked = {level: votes[: result.pairs_to_recall(level) or 0] for level in RECALL_LEVELS}
        estimates = {level: _estimated_recall(learner, each, unsure) for level, each in asked.items()}
        return SimulatedEvaluation(**vars(result), estimated_recall=estimates), order
    rows = [_threshold_row(each, scores, result.found_at, result.positives) for each in method.thresholds]
    return replace(result, thresholds=rows), order


def _estimated_recall(learner: Learner, votes: Labels, never_ask: Pairs) -> float | None:
    estimate = estimate_left(learner.pools, learner.rank(votes, never_ask), votes[votes.label > 0])
    return estimate.recall if estimate else None


def evaluate_order(
    name: str, order: Pairs, topics: list[Topic], gold: Gold, criteria: Criteria
) -> tuple[Evaluation, Pairs]:
    """As `evaluate`, for an order of the pools' pairs that was made elsewhere."""
    keys, unsure = _Keys(topics), Pairs.of(gold.unsure)
    order = _with_pairs_outside(order[~keys.among(order, unsure)], unsure, topics, criteria)
    return _measured(name, order, keys, gold), order


def evaluate_scores(
    name: str, scored: Ranking, topics: list[Topic], gold: Gold, criteria: Criteria, seed: int = 0
) -> tuple[Evaluation, Pairs]:
    """As `evaluate`, for another model's scores. Ties are shuffled, as a table may be sorted by the gold."""
    groups = np.concatenate([pairing_groups(topic, criteria.scope, criteria.min_words) for topic in topics])
    starts = np.cumsum([0, *map(len, topics)])[scored.topic]
    kept = in_scope(groups[starts + scored.a], groups[starts + scored.b])
    places = np.flatnonzero(kept & ~_Keys(topics).among(scored, Pairs.of(gold.unsure)))
    if not len(places):
        raise InputError("No pair that is in scope has a score.")
    places = np.random.default_rng(seed).permutation(places)
    places = places[np.argsort(-scored.score[places], kind="stable")]
    pairs, scores = Pairs(scored.topic, scored.a, scored.b)[places], scored.score[places]
    result, order = evaluate_order(name, pairs, topics, gold, criteria)
    rows = [_threshold_row(each, scores, result.found_at, result.positives) for each in _steps(scores)]
    return replace(result, thresholds=rows), order


def _steps(scores: np.ndarray) -> list[float]:
    """The thresholds for scores on any scale: each of a few grades, or else tenths of their range."""
    grades = np.unique(scores)
    if len(grades) <= 11:
        return grades[:-1].tolist()
    low, high = (0, 1) if grades[0] >= 0 and grades[-1] <= 1 else (grades[0], grades[-1])
    return [float(f"{low + (high - low) * step / 10:.4g}") for step in range(10)]


def _measured(name: str, order: Pairs, keys: _Keys, gold: Gold) -> Evaluation:
    aligned = Pairs.of(gold.aligned)
    positives = len(np.unique(keys.of(aligned))) + gold.across_topics
    return Evaluation(name, len(order), positives, np.flatnonzero(keys.among(order, aligned)) + 1, [])


def simulate(
    learner: Learner,
    is_aligned: Callable[[Pairs], np.ndarray],
    positives: int,
    never_ask: Pairs,
    voters: Voters,
    progress: Progress | None = None,
) -> Labels:
    """A project's loop of ranking, asking and refitting. The learner sees a label once its pair is asked."""
    random, labels, found = np.random.default_rng(voters.seed), Labels.none(), 0
    while True:
        done = found >= _LAST_RECALL * positives
        batch = learner.rank(labels, never_ask, None if done else refit_interval(len(labels)), voters.seed)
        asked, truth = labels + batch, is_aligned(batch)
        wrong = random.random(len(batch)) < np.where(truth, voters.miss, voters.false_alarm)
        labels = Labels(asked.topic, asked.a, asked.b, np.append(labels.label, truth ^ wrong).astype(float))
        if done or not len(batch):
            return labels
        found += int(truth.sum())
        if progress:
            progress(min(found / (_LAST_RECALL * positives), 1.0))


def check_size(topics: list[Topic], criteria: Criteria) -> None:
    pairs = sum(count_pairs(topic, criteria.scope, criteria.min_words) for topic in topics)
    if pairs > MOST_PAIRS:
        raise InputError(
            f"An evaluation ranks every pair, and {pairs:,} are more than its limit of {MOST_PAIRS:,}. "
            "Evaluate on fewer documents, or in smaller topics."
        )


def _fixed_order(
    topics: list[Topic],
    criteria: Criteria,
    progress: Progress | None,
    weights: Weights | None,
    embedder: Embedder | None,
) -> tuple[Pairs, np.ndarray]:
    everything = replace(criteria, threshold=-math.inf, per_segment=None, top=None)
    embedder, rankings = embedder or Embedder(), []
    for topic in topics:
        rankings.append(rank_topic(topic, everything, weights=weights, embedder=embedder))
        if progress:
            progress(len(rankings) / len(topics))
    indexes, candidates = merge_topics(rankings)
    return Pairs(indexes, candidates.a, candidates.b), candidates.score


def _with_pairs_outside(order: Pairs, unsure: Pairs, topics: list[Topic], criteria: Criteria) -> Pairs:
    """What a bounded pool leaves out comes last, in input order."""
    keys, listed = _Keys(topics), order + unsure
    ranked = np.bincount(order.topic, minlength=len(topics))
    for index, topic in enumerate(topics):
        if ranked[index] < count_pairs(topic, criteria.scope, criteria.min_words):
            a, b = every_pair(topic, pairing_groups(topic, criteria.scope, criteria.min_words))
            every = Pairs(np.full(len(a), index, np.int32), a, b)
            rest = every[~keys.among(every, listed[listed.topic == index])]
            order = order + rest if len(rest) else order
    return order


def _threshold_row(
    threshold: float, scores: np.ndarray, found_at: np.ndarray, positives: int
) -> ThresholdRow:
    retrieved = int((scores > threshold).sum())
    found = int((found_at <= retrieved).sum())
    return ThresholdRow(threshold, retrieved, found, found / max(positives, 1))
