"""Being given groups, and answering one."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.core.answers import save_answer
from annotation.core.eligibility import opened_topics
from annotation.core.predictions import warning
from annotation.core.results import open_results
from annotation.core.tasks import groups_for, reserve_tasks
from annotation.models import Annotator, Answer, Review, Task
from annotation.review.edits import proposals
from annotation.review.regrouping import catch_up
from annotation.review.schemes.questions import EDITS
from annotation.review.schemes.versions import Schemes
from annotation.review.texts import texts_of
from annotation.review.values import checked_values
from common.errors import InputError
from corpora.models import Member


def reserve_groups(*, member: Member, annotator: Annotator, count: int) -> tuple[Review | None, list[int]]:
    """A group tells how its pairs were settled, so this makes their votes on complete pairs final."""
    review = catch_up(member.project)
    if review is None:
        return None, []
    with transaction.atomic():
        open_results(member)
        return review, reserve_tasks(annotator=annotator, count=count, among=groups_for)


def unopened_topics(annotator: Annotator) -> QuerySet:
    """The ids of those whose automatic groups wait until this person has heeded the warning."""
    waiting = groups_for(annotator, unopened_too=True).filter(group__is_automatic=True)
    return waiting.exclude(topic__in=opened_topics(annotator)).values_list("topic", flat=True).distinct()


def why_no_group(annotator: Annotator, review: Review | None) -> dict[str, str]:
    if annotator.project.archived_at:
        code, message = "archived", _("This project is archived. The review goes on if a lead restores it.")
    elif review is None:
        code, message = "none", _("No review has been started.")
    elif review.stopped_at:
        code, message = "stopped", _("A lead has stopped the review.")
    elif review.chosen_at is None:
        code, message = "preparing", _("The groups are being chosen. They will appear here by themselves.")
    elif groups_for(annotator).exists():
        code = "held_by_others"
        message = _("Others are holding the last groups. If they have stopped, you get them in a while.")
    elif unopened_topics(annotator).exists():
        code, message = "predictions_unopened", _("The groups that are left are automatic.") + f" {warning()}"
    else:
        code, message = "finished", _("You have done all the groups there are for you.")
    return {"code": code, "message": message}


def answer_group(
    *,
    annotator: Annotator,
    task_id: int,
    uuid: UUID,
    sequence: int,
    values: dict[str, Any] | None,
    wrong: bool = False,
    scheme: int | None = None,
    note: str = "",
    duration_ms: int | None = None,
) -> tuple[Answer, bool]:
    """The stored answer, and whether it is new. With no values or objection, it takes the last one back."""
    if wrong and values is not None:
        raise InputError(_("A group that is wrong has no answers to the questions."))

    def check(answer: Answer, task: Task) -> None:
        if task.review_id is None:
            raise InputError(_("That is no group of the review."))
        if values is not None:
            schemes, texts = Schemes(task.project_id), texts_of(task.group)
            answer.scheme_version = scheme or schemes.number
            questions = schemes.numbered(answer.scheme_version)
            answer.values = checked_values(questions, values, texts)
            answer.proposed = proposals(*texts) if any(each.kind == EDITS for each in questions) else []

    answer = Answer(
        task_id=task_id,
        author=annotator,
        uuid=uuid,
        sequence=sequence,
        is_undo=values is None and not wrong,
        is_objection=wrong,
        note=note,
        duration_ms=duration_ms,
    )
    return save_answer(answer, check)
