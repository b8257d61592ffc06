"""How many alignments were missed, from the weights of those that a check found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

BOUND_LEVEL = 0.95
INTERVAL_LEVEL = 0.90

# For each passage of a check, the weights of some of its pairs. Passages that have none may be left out.
Weights = Sequence[Sequence[float]]


class Design(TypedDict):
    """All that a result needs to know of the draw, beside the weights."""

    # Open pairs that are in no list.
    unshown: int
    # How many unseen misses one more passage with a hit would stand for: of the verified alignments, and of
    # those together with the automatic links.
    allowance: float
    corpus_allowance: float


@dataclass(frozen=True)
class Measure:
    """Each end is a one-sided 95% bound, so together they are a 90% interval."""

    value: float
    low: float
    high: float
    # The sample had no hit, so `value` says nothing and is not to be shown.
    bound_only: bool
    # Every open pair was shown.
    exact: bool


@dataclass(frozen=True)
class Missed(Measure):
    """The alignments that were not known at the draw, the check's own `hits` among them."""

    known: int
    hits: int

    def recall(self, found: int | None = None) -> Measure:
        """Of `found` alignments; by default those known at the draw and the hits."""
        count = self.known + self.hits if found is None else found
        value, low, high = (share(count, self.known + each) for each in (self.value, self.high, self.low))
        return Measure(value, low, high, self.bound_only, self.exact)


def share(part: float, whole: float) -> float:
    """Never above 1. Where there is nothing to find, nothing was missed."""
    return part / whole if part < whole else 1.0


def estimate_missed(design: Design, known: int, hits: Weights) -> Missed:
    """`known` alignments at the draw. Weights of 0, which those have, are passed over."""
    return missed_from(hits, known, design["allowance"], design["unshown"], BOUND_LEVEL)


def missed_from(hits: Weights, known: int, allowance: float, unshown: int, level: float) -> Missed:
    """Horvitz and Thompson's estimate. Its variance goes by passage, as misses come in clusters."""
    clusters = [(sum(weights), sum(weight > 0 for weight in weights)) for weights in hits]
    count = sum(size for _, size in clusters)
    unseen = sum(total - size for total, size in clusters)
    variance = sum(total * (total - size) for total, size in clusters)
    fewest = math.floor(gamma_quantile(unseen, variance, 1 - level))
    most = max(most_unseen(unseen, variance, allowance, level), math.ceil(unseen))
    value, low, high = (count + min(each, unshown) for each in (unseen, fewest, most))
    return Missed(
        value, low, high, bound_only=not count and unshown > 0, exact=not unshown, known=known, hits=count
    )


def most_unseen(unseen: float, variance: float, allowance: float, level: float = BOUND_LEVEL) -> int:
    """Fay and Feuer's limit: as if one more passage had had a hit."""
    return math.ceil(gamma_quantile(unseen + allowance, variance + allowance * (allowance + 1), level))


def gamma_quantile(mean: float, variance: float, level: float) -> float:
    # Pages and exports import this module, and scipy is slow to load.
    from scipy.special import gammaincinv

    return float(gammaincinv(mean**2 / variance, level)) * variance / mean if variance > 0 else mean
