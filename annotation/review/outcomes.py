"""A group's settled values follow from its answers and verdicts, and only `work_out` writes them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.dispatch import receiver

from annotation.core.answers import answers_changed
from annotation.models import Answer, GroupVerdict, ReviewedGroup, Task
from annotation.review.objecting import follow_objections
from annotation.review.schemes.versions import Schemes, questions_changed
from annotation.review.tallies import Given, agreed_values, facts_of, write_tally
from annotation.review.texts import type_of
from common.transactions import batches, upsert
from corpora.models import Project

_WORKED_OUT = ("settled", "disputed", "decided", "tally")


@receiver(answers_changed)
def follow_answers(task: Task, **_signal: Any) -> None:
    follow_objections(task)
    work_out(task.project_id, [task.pk])


@receiver(questions_changed)
def follow_questions(project: Project, **_signal: Any) -> None:
    """A question that the scheme has dropped needs no verdict."""
    several_answers = ReviewedGroup.objects.of(project).complete().filter(tally__contains='"disputed"')
    work_out(project.pk, list(several_answers.values_list("task", flat=True)))


def counted_answers(task_ids: Collection[int]) -> dict[int, list[Answer]]:
    """By task, in the order of their authors' ids."""
    answers = Answer.objects.filter(task__in=task_ids, slot__excluded=False, is_objection=False)
    found = defaultdict(list)
    for answer in answers.order_by("author_id"):
        found[answer.task_id].append(answer)
    return found


def verdicts_in_force(task_ids: Collection[int]) -> dict[int, list[GroupVerdict]]:
    """By task, those that have not been undone, the one that counts last."""
    found: dict[int, list[GroupVerdict]] = defaultdict(list)
    for row in GroupVerdict.objects.filter(task__in=task_ids).order_by("pk"):
        found[row.task_id] = found[row.task_id][:-1] if row.is_undo else [*found[row.task_id], row]
    return found


def as_given(schemes: Schemes, answers: Iterable[Answer]) -> list[Given]:
    return [
        Given(
            each.author_id,
            each.values,
            {q.id: q for q in schemes.numbered(each.scheme_version)},
            each.proposed,
        )
        for each in answers
    ]


def work_out(project_id: int, task_ids: Iterable[int]) -> None:
    """Call with the project's lock held."""
    schemes = Schemes(project_id)
    for batch in batches(task_ids):
        answers, verdicts = counted_answers(batch), verdicts_in_force(batch)
        groups = list(ReviewedGroup.objects.filter(task__in=batch).select_related("task"))
        for group in groups:
            given = as_given(schemes, answers[group.task_id]) if group.task.completed_at else []
            _work_out(group, schemes, given, verdicts[group.task_id][-1:] if given else [])
        upsert(groups, _WORKED_OUT)


def _work_out(
    group: ReviewedGroup, schemes: Schemes, given: list[Given], verdicts: list[GroupVerdict]
) -> None:
    settled, differing = agreed_values(schemes.merged, given)
    for verdict in verdicts:
        settled |= verdict.values
    group.settled, group.decided = settled, bool(verdicts)
    group.disputed = bool(schemes.current_ids.intersection(differing) - settled.keys())
    about = [("group", None, type_of(group), len(given))] if given else []
    group.tally = write_tally([*about, *facts_of(schemes.merged, given, settled)])
