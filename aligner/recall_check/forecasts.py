"""What a check will cost and what it can prove, before anyone judges."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aligner.recall_check.estimates import most_unseen, share
from aligner.recall_check.frame import Status
from aligner.recall_check.plan import Plan
from aligner.recall_check.sampling import LONGEST_LIST

SIZES = (25, 50, 100, 200, 400, 800)
# A size proves nothing if its bound is lower even when it finds no miss.
LEAST_BOUND = 0.5
# A size is large enough if its bound is expected this near to the recall.
_NEAR_ENOUGH = 0.08


@dataclass(frozen=True)
class Forecast:
    # Passages, which are fewer than were asked for if the corpus has no more.
    size: int
    # About how many would be shown, in all lists together.
    candidates: int
    # The bound on recall if nothing is found, and about what it will be if as many are missed as was said.
    best_bound: float
    expected_bound: float


@dataclass(frozen=True)
class Offer:
    # Smallest first. It is empty, and nothing is suggested, if no size can prove anything.
    forecasts: list[Forecast]
    suggested: int | None


def forecast(plan: Plan, size: int, missed: float) -> Forecast:
    """`missed` is a guess at the alignments that the corpus lacks, such as the sum of the open chances.

    In a plan with automatic links the bounds are those of `corpus_recall`, were all links right, so `missed`
    leaves the automatic links out.
    """
    size = min(size, plan.passages)
    held, reach = plan.known + plan.automatic_links, plan.reaches(size)[1]

    def bound(missed: float) -> float:
        # Rounding must not leave a sliver unseen where every pair is shown.
        hits = missed * round(reach.shown, 6)
        most = hits + most_unseen(missed - hits, missed * reach.stands_for, reach.stands_for)
        return share(held + (0 if plan.automatic_links else hits), held + most)

    return Forecast(size, _candidates(plan, size), bound(0), bound(missed))


def offer_sizes(plan: Plan, missed: float, sizes: Sequence[int] = SIZES) -> Offer:
    """The sizes that can prove something, and the smallest that is large enough, or else the largest."""
    possible = sorted({min(size, plan.passages) for size in sizes} - {0})
    forecasts = [
        each for size in possible if (each := forecast(plan, size, missed)).best_bound >= LEAST_BOUND
    ]
    held = plan.known + plan.automatic_links
    if not forecasts or not held:
        return Offer([], None)
    wanted = share(held, held + missed) - _NEAR_ENOUGH
    return Offer(
        forecasts, next((each for each in forecasts if each.expected_bound >= wanted), forecasts[-1]).size
    )


def _candidates(plan: Plan, size: int) -> int:
    """The lists' lengths, less the pairs that both their passages would list."""
    frame, drawing = plan.frame, plan.drawing(size)
    at_a, at_b = (
        drawing[end]
        * np.where(
            frame.undecided,
            plan.listing(end, plan.appeal.listed),
            (frame.status == Status.ALIGNED) | (frame.partners[end] <= LONGEST_LIST),
        )
        for end in (frame.a, frame.b)
    )
    outside = np.bincount(
        frame.topic, frame.unlisted * drawing * plan.listing(slice(None), plan.appeal.unlisted)
    )
    twice = at_a @ at_b + (outside**2 / np.maximum(2 * np.bincount(frame.topic, frame.unlisted), 1)).sum()
    return round(drawing @ np.minimum(frame.partners, LONGEST_LIST) - twice)
