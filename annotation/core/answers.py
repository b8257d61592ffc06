"""Answering a task, and what follows: a list's kept pairs go into the queue, and leave it with an undo."""

from collections.abc import Callable, Collection, Iterable
from uuid import UUID

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.core.blind_checks import bar_from_kept
from annotation.core.eligibility import opened_topics
from annotation.core.exposure import readers_of
from annotation.core.finality import is_answer_final
from annotation.core.mixing import mix_in
from annotation.core.pair_ids import Ends, ends_of
from annotation.core.pairs import add_pairs, withdraw
from annotation.core.slots import expiry
from annotation.core.tasks import exclude_from
from annotation.models import (
    Annotator,
    Answer,
    GroupVerdict,
    KeptPair,
    Origin,
    Pair,
    Task,
    TaskQuerySet,
    TaskSlot,
)
from common.errors import InputError, Refused
from corpora.archiving import require_not_archived
from corpora.models import Project
from corpora.projects import lock_project

# Sent with `task`, a group of the review, whenever its answers may have changed.
answers_changed = Signal()
# Sent with `task`, a complete group, just before it reopens.
group_reopening = Signal()


def answer_task(
    *,
    annotator: Annotator,
    task_id: int,
    uuid: UUID,
    sequence: int,
    kept: Collection[int] | None,
    note: str = "",
    duration_ms: int | None = None,
) -> tuple[Answer, bool]:
    """The stored answer, and whether it is new. Without `kept`, it takes the last one back."""
    answer = Answer(
        task_id=task_id,
        author=annotator,
        uuid=uuid,
        sequence=sequence,
        is_undo=kept is None,
        kept=sorted(set(kept or ())),
        note=note,
        duration_ms=duration_ms,
    )
    return save_answer(answer, _require_candidates)


def _require_candidates(answer: Answer, task: Task) -> None:
    if task.review_id or not set(answer.kept) <= set(task.candidates):
        raise InputError(_("Only candidates of this passage can be kept."))


@transaction.atomic
def save_answer(answer: Answer, check: Callable[[Answer, Task], None]) -> tuple[Answer, bool]:
    """The stored answer, and whether it is new. `check` refuses one that does not fit its task."""
    annotator = answer.author
    lock_project(annotator.project_id)
    slot = _slot_for(answer)
    check(answer, slot.task)
    if stored := Answer.objects.filter(uuid=answer.uuid).first():
        _require_same(stored, answer)
        return stored, False
    require_not_archived(Project.objects.only("archived_at").get(pk=annotator.project_id))
    # Answers may arrive in any order, and the highest sequence counts.
    if slot.task.answers.filter(author=annotator, sequence__gt=answer.sequence).exists():
        answer.save()
        return answer, True
    _require_may_answer(slot)
    answer.save()
    slot.answer, slot.expires_at = None if answer.is_undo else answer, expiry()
    slot.save(update_fields=["answer", "expires_at"])
    settle_tasks([slot.task])
    return answer, True


def _require_same(stored: Answer, sent: Answer) -> None:
    fields = ("task_id", "author_id", "sequence", "is_undo", "kept", "values", "is_objection", "note")
    if any(getattr(stored, field) != getattr(sent, field) for field in fields):
        raise Refused(_("A different answer already has this UUID."), "uuid_in_use")


def _slot_for(answer: Answer) -> TaskSlot:
    slot = answer.author.task_slots.select_related("task").filter(task=answer.task_id).first()
    if slot is None:
        raise InputError(_("You were not given this passage, or a lead has deleted its document."))
    return slot


def _require_may_answer(slot: TaskSlot) -> None:
    task, annotator = slot.task, slot.annotator
    has_seen_first = task.review_id and not slot.answer_id and is_answer_final(annotator, task)
    if slot.excluded or has_seen_first:
        message = _("A lead has set your work on this passage aside, or you have seen another's answer.")
        raise Refused(message, "excluded")
    if slot.answer_id and is_answer_final(annotator, task):
        message = _("This answer is final, as you have opened the results since, or a verdict was given.")
        raise Refused(message, "answer_is_final")
    if Task.objects.filter(pk=task.pk, drawn__checks_model=True, topic__in=opened_topics(annotator)).exists():
        message = _("You have opened the model's predictions in this topic, so you can't check it.")
        raise Refused(message, "predictions_opened")


def settle_tasks(tasks: Iterable[Task]) -> None:
    """Brings these tasks and their kept pairs up to date. Call with the project's lock held."""
    for task in tasks:
        slots = task.slots.counted().filter(answer__is_objection=False)
        answers = list(slots.values_list("answer__kept", flat=True))
        if (len(answers) >= task.answers_needed) != bool(task.completed_at):
            if task.review_id and task.completed_at:
                _keep_exposure(task)
            task.completed_at = None if task.completed_at else timezone.now()
            task.save(update_fields=["completed_at"])
        if task.review_id:
            answers_changed.send(Task, task=task)
            continue
        is_abandoned = task.recall_check is not None and task.recall_check.abandoned_at is not None
        kept = set() if is_abandoned else {pk for answer in answers for pk in answer}
        _keep_only(task, [ends_of(task.passage_id, pk) for pk in task.candidates if pk in kept])


def _keep_exposure(task: Task) -> None:
    """This group is about to reopen. Whoever has fetched its answers is not asked it again."""
    group_reopening.send(Task, task=task)
    for reader in readers_of(task):
        # A reviewer who has seen no answer but their own has learnt nothing.
        if task.answers.filter(is_undo=False, is_objection=False).exclude(author=reader).exists():
            exclude_from(reader, Task.objects.filter(pk=task.pk))


def pairs_of(task: Task) -> list[Ends]:
    """In the order of its candidates."""
    return [ends_of(task.passage_id, other) for other in task.candidates]


def _keep_only(task: Task, wanted: list[Ends]) -> None:
    before = {(a, b): pk for pk, a, b in task.kept_pairs.values_list("pair", "pair__a", "pair__b")}
    if undone := [pk for ends, pk in before.items() if ends not in wanted]:
        task.kept_pairs.filter(pair__in=undone).delete()
        withdraw(Pair.objects.filter(pk__in=undone, origin__in=(Origin.SCREENED, Origin.RECALL)))
    if new := [ends for ends in wanted if ends not in before]:
        ids = _queue_found(task, new) if task.recall_check_id else _queue_screened(task, new)
        KeptPair.objects.bulk_create(KeptPair(task=task, pair_id=pk) for pk in ids.values())
        bar_from_kept(task)


def _queue_screened(task: Task, wanted: list[Ends]) -> dict[Ends, int]:
    shared = {"project": task.project, "topic_id": task.topic_id, "origin": Origin.SCREENED}
    places = enumerate(wanted, task.project.pairs.last_position() + 1)
    return add_pairs(task.project, [Pair(a_id=a, b_id=b, position=at, **shared) for at, (a, b) in places])


def _queue_found(task: Task, wanted: list[Ends]) -> dict[Ends, int]:
    """A check waits for its pairs, so they go among the next ones."""
    sample = [(task.topic_id, a, b) for a, b in wanted]
    return mix_in(task.project, sample, Origin.RECALL, np.random.default_rng())


def set_answers_aside(annotator: Annotator, tasks: TaskQuerySet, *, undo: bool = False) -> int:
    """Their answers to these stop counting, and others are asked. Call with the project's lock held."""
    slots = annotator.task_slots.filter(task__in=tasks, answer__isnull=False, excluded=undo)
    changed = list(Task.objects.filter(pk__in=slots.values("task")))
    slots.update(excluded=not undo)
    settle_tasks(changed)
    return len(changed)


def close_answers(task: Task) -> None:
    """A verdict has been given on them, so none can change any more. Call with the project's lock held."""
    task.slots.counted().update(is_final=True)


def ask_again(slots: QuerySet[TaskSlot]) -> None:
    """Their answers are kept, and no longer count. Call with the project's lock held."""
    tasks = list(Task.objects.filter(pk__in=slots.values("task")))
    slots.update(answer=None, is_final=False, expires_at=timezone.now())
    settle_tasks(tasks)


def adopt_tasks(project: Project) -> None:
    """For those from a project file. Their server's clock may have been ahead, which would hide answers."""
    now = timezone.now()
    project.tasks.filter(completed_at__gt=now).update(completed_at=now)
    project.annotators.filter(answers_seen_at__gt=now).update(answers_seen_at=now)


def delete_with_answers(tasks: TaskQuerySet) -> None:
    """Only for a deletion whose loss the lead has confirmed."""
    for model in (Answer, GroupVerdict):
        model.objects.filter(task__in=tasks).only("pk").delete()
    tasks.only("pk").delete()
