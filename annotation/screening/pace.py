"""How long screening takes, from which the pages estimate hours of work."""

from typing import NamedTuple

from django.db.models import F, Q, QuerySet, Sum

from annotation.candidates.pace import LONGEST_JUDGMENT_MS
from annotation.models import TaskSlot
from corpora.models import Project

# A guess: a third of what the SVSM paper's screener took with one pair at a time.
ASSUMED_SECONDS_PER_PAIR = 3.0
_PAIRS_FOR_A_PACE = 200
_LEAST_SECONDS_PER_PAIR = 0.1
# Longer than this for each candidate, and a judgment's time on top, was a break.
_LONGEST_MS_FOR_A_CANDIDATE = 20_000
IS_TIMED = Q(answer__duration_ms__lte=LONGEST_JUDGMENT_MS + F("task__size") * _LONGEST_MS_FOR_A_CANDIDATE)


class Pace(NamedTuple):
    seconds_per_pair: float
    measured: bool


def screening_pace(project: Project) -> Pace:
    """The team's own of late, in screenings and checks alike."""
    timed = (
        TaskSlot.objects.counted()
        .filter(IS_TIMED, task__project=project, task__review=None)
        .order_by("-answer")
    )
    recent = list(timed.values_list("answer__duration_ms", "task__size")[:200])
    pairs = sum(size for _ms, size in recent)
    if pairs < _PAIRS_FOR_A_PACE:
        return Pace(ASSUMED_SECONDS_PER_PAIR, False)
    return Pace(max(sum(ms or 0 for ms, _size in recent) / 1000 / pairs, _LEAST_SECONDS_PER_PAIR), True)


def seconds_spent(slots: QuerySet[TaskSlot]) -> float | None:
    """On these answers. One that was not timed counts at the others' pace, and None says that none was."""
    timed = slots.filter(IS_TIMED).aggregate(ms=Sum("answer__duration_ms"), pairs=Sum("task__size"))
    if not timed["pairs"]:
        return None
    return timed["ms"] / 1000 * slots.aggregate(pairs=Sum("task__size"))["pairs"] / timed["pairs"]
