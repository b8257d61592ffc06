"""How many candidates score above each threshold, and how many of those are in the queue already."""

from dataclasses import dataclass, field

import numpy as np

_STEPS_TO_ONE = 1000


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


def _count_above(scores: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    return len(scores) - np.searchsorted(np.sort(scores), thresholds, side="right")


def _added(earlier: list[int], counts: np.ndarray) -> list[int]:
    counts[: len(earlier)] += np.array(earlier, counts.dtype)
    return counts.tolist()
