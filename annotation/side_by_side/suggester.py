"""Likely partners between two documents, from their texts and one annotator's own choices alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from aligner.adaptive import Learner
from aligner.pool import build_pool
from aligner.pools import Labels, Pairs
from aligner.scope import count_pairs
from aligner.topics import Topic
from aligner.weights import Weights, default_weights

# One for each digit key.
SUGGESTIONS = 9
# Longer documents get features for each segment's likeliest partners only.
_MOST_PAIRS = 100_000
_PER_SEGMENT = 30
# Of a decided segment's other pairs, the likeliest are the rejections that teach most.
_REJECTIONS = 3
# The model learns from the latest choices only, so that its cost is bounded however long the documents.
_MOST_LESSONS = 400
# The chance from which the best partner, and any further one, is ticked beforehand.
_TICK_FIRST, _TICK_MORE = 0.1, 0.5


@dataclass(frozen=True)
class Suggestion:
    partner: int
    ticked: bool


class Suggester:
    """Over a topic of two documents, the first one first. Segments are indexes into it."""

    def __init__(self, topic: Topic, weights: Weights | None = None) -> None:
        weights = weights or default_weights()
        self._pool = build_pool(topic, per_segment=_PER_SEGMENT if count_pairs(topic) > _MOST_PAIRS else None)
        self._learner = Learner([self._pool], weights)
        blend = self._pool.weighted_sum(weights.blend.coefficients)
        ends = np.concatenate([self._pool.a, self._pool.b])
        order = np.lexsort((-np.tile(blend, 2), ends))
        starts = np.searchsorted(ends[order], np.arange(1, len(topic)))
        # For each segment, the places of its pairs in the pool, likeliest first.
        self._places = np.split(order % max(len(self._pool), 1), starts)

    def suggest(
        self, segment: int, links: Collection[tuple[int, int]], decided: Sequence[int]
    ) -> list[Suggestion]:
        """Best first. `decided` is in the order of deciding; what was chosen for `segment` is set aside."""
        others = np.ones(len(self._pool), bool)
        others[self._places[segment]] = False
        a, b = self._pool.a[others], self._pool.b[others]
        labels = self._labels(segment, links, decided)
        best = self._learner.rank(labels, Pairs(np.zeros_like(a), a, b), SUGGESTIONS)
        return [
            Suggestion(int(one + other - segment), bool(chance > (_TICK_MORE if place else _TICK_FIRST)))
            for place, (one, other, chance) in enumerate(zip(best.a, best.b, best.score, strict=True))
        ]

    def _labels(self, segment: int, links: Collection[tuple[int, int]], decided: Sequence[int]) -> Labels:
        linked: dict[int, list[tuple[int, int]]] = {}
        for ends in sorted((min(link), max(link)) for link in links):
            for end in ends:
                linked.setdefault(end, []).append(ends)
        labels: dict[tuple[int, int], float] = {}
        # The oldest are dropped by the hundred, so that the learner can mostly reuse its work.
        for each in decided[max(len(decided) - _MOST_LESSONS, 0) // 100 * 100 :]:
            places = self._places[each][:_REJECTIONS]
            for ends in zip(self._pool.a[places].tolist(), self._pool.b[places].tolist(), strict=True):
                labels.setdefault(ends, 0.0)
            labels |= dict.fromkeys(linked.get(each, ()), 1.0)
        kept = {ends: label for ends, label in labels.items() if segment not in ends}
        pairs = Pairs.of([(0, *ends) for ends in kept])
        return Labels(pairs.topic, pairs.a, pairs.b, np.array(list(kept.values())))
