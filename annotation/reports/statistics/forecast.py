"""When the queue will be finished, if everyone goes on as they have lately."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import fmean, stdev

from django.utils.translation import gettext_lazy as _

LOOK_BACK = timedelta(days=14)
STRETCHES = 7
# Student's t for 80%, with one degree of freedom fewer than there are stretches.
_T_80 = 1.4398
_LEAST_VOTES = 30
# Work within one day says nothing of the days to come, so it is only carried on for a sitting.
_A_DAY, _A_SITTING = timedelta(days=1), timedelta(hours=4)
_HORIZON = timedelta(days=3650)

WHY_NO_DATE = {
    "few_votes": _("There is no date yet: it takes 30 votes within the last two weeks to tell the pace."),
    "one_sitting": _(
        "There is no date yet: it takes more than a day of work to tell how much is done a day."
    ),
    "stalled": _("There is no date: those who have judged lately can't give all the remaining votes."),
    "far_off": _("There is no date: at the pace of late it would take over ten years."),
}


@dataclass(frozen=True)
class Forecast:
    end: datetime | None = None
    # An 80% interval. It has no upper end where the work came in bursts.
    earliest: datetime | None = None
    latest: datetime | None = None
    # A key of WHY_NO_DATE.
    undefined: str | None = None
    # Near enough for the time of day to matter.
    is_soon: bool = False


def forecast(
    *, since: datetime, now: datetime, recent: Sequence[Sequence[int]], left: Sequence[int], remaining: int
) -> Forecast:
    """For each person, `recent` has their votes in each equal stretch since then, and `left` their limit."""
    totals = [sum(stretch) for stretch in zip(*recent, strict=True)]
    if sum(totals) < _LEAST_VOTES:
        return Forecast(undefined="few_votes")
    span = now - since
    spans = _time_to_finish([sum(votes) for votes in recent], left, remaining)
    if spans is None:
        return Forecast(undefined="stalled")
    if span < _A_DAY and spans * span > _A_SITTING:
        return Forecast(undefined="one_sitting")
    if spans > _HORIZON / span:
        return Forecast(undefined="far_off")
    # The stretches are the sample: their spread gives the interval of the team's mean rate.
    error = _T_80 * stdev(totals) / math.sqrt(len(totals)) / fmean(totals)
    is_bounded = spans < (1 - error) * (_HORIZON / span)
    latest = now + span * spans / (1 - error) if is_bounded else None
    return Forecast(now + span * spans, now + span * spans / (1 + error), latest, is_soon=span < _A_DAY)


def _time_to_finish(rates: Sequence[float], left: Sequence[int], remaining: float) -> float | None:
    """The t at which the sum of min(rate t, left) is `remaining`: a quick person can't vote twice."""
    working = sorted((limit / rate, rate, limit) for rate, limit in zip(rates, left, strict=True) if rate > 0)
    speed = sum(rate for _done, rate, _limit in working)
    for done, rate, limit in working:
        if remaining / speed <= done:
            return remaining / speed
        remaining, speed = remaining - limit, speed - rate
    return None
