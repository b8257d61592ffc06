"""What the screenings have done, in aggregates that tell of no single pair."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from django.db.models import Sum
from django.utils import timezone

from annotation.candidates.screened import screened_pairs
from annotation.models import Ranking, TaskSlot
from annotation.reports.agreement.coefficients import cohen_kappa, observed_agreement
from annotation.reports.recall.reach import Reach
from annotation.screening.pace import seconds_spent
from corpora.models import Project, Segment


@dataclass(frozen=True)
class Screener:
    id: Annotated[int, "The annotator's."]
    name: str
    passages: int
    pairs: int
    kept: int
    seconds: Annotated[float | None, "Null where nothing was timed."]
    set_aside: Annotated[int, "Further passages, whose answers count for nothing."]


@dataclass(frozen=True)
class Overlap:
    """Of the pairs that two people screened. The first of the two is the one who joined the project first."""

    pairs: int
    both_kept: int
    only_first_kept: int
    only_second_kept: int
    same: Annotated[float, "The share on which they agree."]
    kappa: Annotated[float | None, "Cohen's. Null where both kept all, or both none."]


@dataclass(frozen=True)
class ScreeningFigures:
    screened: int
    kept: int
    screened_out: Annotated[int, "Nobody has judged them, so they are no negatives."]
    waiting: Annotated[int, "Pairs of the screening under way that nobody has screened."]
    in_scope: Annotated[int, "All pairs in the project's scope, with its minimum of words."]
    unscreened: Annotated[int, "Those of them that nobody has screened."]
    covers_all: Annotated[bool, "Whether every pair in that scope has been screened."]
    seconds: Annotated[float | None, "Of all screeners together. Null where nothing was timed."]
    screeners: list[Screener]
    overlap: Overlap | None


class _Answer(NamedTuple):
    author: int
    task: int
    pairs: int
    kept: set[int]


def screening_figures(project: Project) -> ScreeningFigures:
    """The overlap tells of others' answers, so open the results first."""
    today = Ranking(project=project, scope=project.scope, min_words=project.min_words)
    pairs, reach = screened_pairs(project), Reach(today, timezone.now())
    in_scope = reach.count_all()
    unscreened = in_scope - int(reach.holds(pairs["a"], pairs["b"]).sum())
    slots, answers = TaskSlot.objects.filter(task__screening__project=project), _answers(project)
    return ScreeningFigures(
        screened=len(pairs),
        kept=int(pairs["kept"].sum()),
        screened_out=int((~pairs["kept"]).sum()),
        waiting=project.tasks.unscreened().aggregate(pairs=Sum("size", default=0))["pairs"],
        in_scope=in_scope,
        unscreened=unscreened,
        covers_all=in_scope > 0 and not unscreened,
        seconds=seconds_spent(slots.counted()),
        screeners=_screeners(project, answers),
        overlap=_overlap(answers),
    )


def _answers(project: Project) -> list[_Answer]:
    """Those that count, of today's segments, in the order in which their authors joined."""
    slots = TaskSlot.objects.counted().filter(task__screening__project=project, task__passage__retired=False)
    if not slots.exists():
        return []
    current = set(Segment.objects.of(project).current().values_list("pk", flat=True))
    rows = slots.order_by("annotator").values_list("annotator", "task", "task__candidates", "answer__kept")
    return [
        _Answer(author, task, len(current.intersection(listed)), current.intersection(kept))
        for author, task, listed, kept in rows.iterator()
    ]


def _screeners(project: Project, answers: list[_Answer]) -> list[Screener]:
    slots, screeners = TaskSlot.objects.filter(task__screening__project=project), []
    people = project.annotators.filter(pk__in=slots.exclude(answer=None).values("annotator"))
    for person in people.order_by("name"):
        own, given = slots.filter(annotator=person), [each for each in answers if each.author == person.pk]
        pairs, kept = sum(each.pairs for each in given), sum(len(each.kept) for each in given)
        seconds, set_aside = seconds_spent(own.counted()), own.set_aside().count()
        screeners.append(Screener(person.pk, person.name, len(given), pairs, kept, seconds, set_aside))
    return screeners


def _overlap(answers: list[_Answer]) -> Overlap | None:
    by_task, table = defaultdict(list), np.zeros((2, 2), int)
    for each in answers:
        by_task[each.task, each.pairs].append(each.kept)
    for (_task, size), (first, *others) in by_task.items():
        for second in others[:1]:
            table += [
                [len(first & second), len(first - second)],
                [len(second - first), size - len(first | second)],
            ]
    if not table.any():
        return None
    both, only_first, only_second, _neither = table.flatten().tolist()
    return Overlap(
        int(table.sum()), both, only_first, only_second, observed_agreement(table), cohen_kappa(table)
    )
