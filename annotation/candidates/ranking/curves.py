"""How many candidates score above each threshold, and how many of those are in the queue already."""

from dataclasses import asdict, dataclass, field

import numpy as np
from django.db.models import Count, F, Sum

from annotation.candidates.ranking.arrays import candidates_by_topic
from annotation.models import Ranking
from corpora.models import Project

_STEPS_TO_ONE = 1000
# Going through more takes longer than a page may.
_MOST_CANDIDATES_FOR_A_REQUEST = 2_000_000


@dataclass
class Curve:
    # Point i is at the threshold i / per_unit.
    per_unit: int = _STEPS_TO_ONE
    above: list[int] = field(default_factory=list)
    queued: list[int] = field(default_factory=list)

    @classmethod
    def for_method(cls, method: str) -> "Curve":
        return cls(per_unit=1 if method == "overlap" else _STEPS_TO_ONE)

    def add(self, scores: np.ndarray, is_queued: np.ndarray) -> None:
        highest = float(scores.max(initial=0))
        points = max(len(self.above), int(np.ceil(highest * self.per_unit)) + 1)
        thresholds = np.arange(points) / self.per_unit
        self.above = _added(self.above, _count_above(scores, thresholds))
        self.queued = _added(self.queued, _count_above(scores[is_queued], thresholds))

    @property
    def unqueued(self) -> int:
        return self.above[0] - self.queued[0] if self.above else 0


def curve_of(ranking: Ranking) -> Curve:
    """Measured again once the queue holds other pairs, be it by a refit, an import, an audit or a link."""
    stored, digest = dict(ranking.curve), _queue_digest(ranking.project)
    if stored.pop("queue", None) == digest:
        return Curve(**stored)
    curve = Curve.for_method(ranking.method)
    for _topic_id, candidates, is_queued in candidates_by_topic(ranking):
        curve.add(candidates["score"], is_queued)
    ranking.curve = asdict(curve) | {"queue": digest}
    Ranking.objects.filter(pk=ranking.pk).update(curve=ranking.curve)
    return curve


def curve_for_a_request(ranking: Ranking) -> Curve:
    """Of a very large ranking, the one last measured, unless the queue has become shorter since."""
    stored = dict(ranking.curve)
    if ranking.candidates > _MOST_CANDIDATES_FOR_A_REQUEST and (digest := stored.pop("queue", "")):
        pairs_then = int(digest.split()[0])
        if ranking.project.pairs.count() >= pairs_then:
            return Curve(**stored)
    return curve_of(ranking)


def _queue_digest(project: Project) -> str:
    """Pairs' ids are hashes, so their sum changes when one takes another's place."""
    pairs = project.pairs.aggregate(count=Count("*"), ids=Sum(F("pk") % 10**9, default=0))
    return f"{pairs['count']} {int(pairs['ids'])} {project.recuts.count()}"


def _count_above(scores: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    return len(scores) - np.searchsorted(np.sort(scores), thresholds, side="right")


def _added(earlier: list[int], counts: np.ndarray) -> list[int]:
    counts[: len(earlier)] += np.array(earlier, counts.dtype)
    return counts.tolist()
