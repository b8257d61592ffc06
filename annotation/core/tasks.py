"""Who may be asked which task, and which they get next."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from annotation.core.eligibility import (
    barred_from,
    judge_ids,
    opened_topics,
    openers_by_topic,
    people_by,
    people_by_topic,
)
from annotation.core.slots import expiry
from annotation.models import (
    Annotator,
    CheckedPassage,
    Screening,
    Task,
    TaskQuerySet,
    TaskSlot,
)
from common.columns import as_subquery
from corpora.models import Project
from corpora.projects import lock_project

MAX_BATCH = 50
# `tasks_for` or `groups_for`.
Offer = Callable[[Annotator], TaskQuerySet]


def tasks_for(annotator: Annotator) -> TaskQuerySet:
    """The lists under way that this person could still answer, whoever holds them now."""
    return _not_done_by(annotator, Task.objects.under_way().filter(_meant_for(annotator)))


def groups_for(annotator: Annotator, *, unopened_too: bool = False) -> TaskQuerySet:
    """As `tasks_for`, in the review. An automatic group is a prediction, which they must have opened."""
    tasks = Task.objects.to_review().exclude(topic__in=barred_from(annotator))
    may_see = Q() if unopened_too else Q(group__is_automatic=False) | Q(topic__in=opened_topics(annotator))
    return _not_done_by(annotator, tasks.filter(may_see))


def _not_done_by(annotator: Annotator, tasks: TaskQuerySet) -> TaskQuerySet:
    done = TaskSlot.objects.filter(Q(answer__isnull=False) | Q(excluded=True), annotator=annotator)
    return tasks.filter(~Exists(done.filter(task=OuterRef("pk"))), project=annotator.project_id)


def askable_tasks(annotator: Annotator, among: Offer = tasks_for) -> TaskQuerySet:
    """Those that they hold or may be given now."""
    slots = (TaskSlot.objects.counted() | TaskSlot.objects.held()).exclude(annotator=annotator)
    taken = slots.filter(task=OuterRef("pk")).values("task").annotate(count=Count("pk")).values("count")
    return among(annotator).alias(taken=Coalesce(Subquery(taken), 0)).filter(taken__lt=F("answers_needed"))


def _meant_for(annotator: Annotator) -> Q:
    screenings = Screening.objects.filter(project=annotator.project_id)
    named = Q(screening__in=screenings.filter(screeners=annotator))
    anyones = Q(screening__in=screenings.filter(screeners=None)) & ~Q(topic__in=barred_from(annotator))
    to_check = [pk for pk, people in checkers_by_task(annotator.project).items() if annotator.pk in people]
    return named | anyones | Q(pk__in=as_subquery(to_check))


def checkers_by_task(project: Project) -> dict[int, set[int]]:
    """For each open task of a check of recall, the ids of those who may answer it."""
    drawn = CheckedPassage.objects.filter(task__in=project.tasks.under_way())
    rows = list(
        drawn.values_list("task", "task__topic", "checks_model", "task__recall_check__open_to_screeners")
    )
    if not rows:
        return {}
    judges, given, openers = judge_ids(project), people_by_topic(project), openers_by_topic(project)
    screeners = people_by(drawn, "task", "screened_by")
    excluded = TaskSlot.objects.filter(task__in=drawn.values("task"), excluded=True)
    have_seen, checkers = people_by(excluded, "task"), {}
    for pk, topic_id, checks_model, open_to_screeners in rows:
        people = (judges & given.get(topic_id, judges)) - have_seen[pk]
        people -= openers[topic_id] if checks_model else set()
        checkers[pk] = people if open_to_screeners else people - screeners[pk] or people
    return checkers


@transaction.atomic
def reserve_tasks(*, annotator: Annotator, count: int, among: Offer = tasks_for) -> list[int]:
    """The ids of those that they hold already, topped up to `count`, in the order to answer them."""
    lock_project(annotator.project_id)
    if Project.objects.filter(pk=annotator.project_id, archived_at__isnull=False).exists():
        return []
    askable = askable_tasks(annotator, among).order_by("position", "pk").values_list("pk", flat=True)
    held = list(askable.filter(pk__in=annotator.task_slots.held().values("task")))
    ids = held + list(askable.exclude(pk__in=held)[: max(count - len(held), 0)])
    TaskSlot.objects.bulk_create(
        [TaskSlot(task_id=pk, annotator=annotator, expires_at=expiry()) for pk in ids],
        update_conflicts=True,
        unique_fields=["task", "annotator"],
        update_fields=["expires_at"],
    )
    return ids


def exclude_from(annotator: Annotator, tasks: TaskQuerySet) -> None:
    """They have seen another's answers to these, so they are not asked them, nor can they change their own.

    Call with the project's lock.
    """
    annotator.task_slots.filter(task__in=tasks, answer__isnull=False).update(is_final=True)
    unanswered = tasks.exclude(pk__in=annotator.task_slots.exclude(answer=None).values("task"))
    TaskSlot.objects.bulk_create(
        [
            TaskSlot(task_id=pk, annotator=annotator, excluded=True)
            for pk in unanswered.values_list("pk", flat=True)
        ],
        update_conflicts=True,
        unique_fields=["task", "annotator"],
        update_fields=["excluded"],
    )
