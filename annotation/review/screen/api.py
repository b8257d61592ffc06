"""What the review screen calls. No reply says what anyone else has answered."""

from dataclasses import asdict
from typing import Annotated, Any, TypedDict
from uuid import UUID

from django.db.models import Max
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.predictions import open_predictions
from annotation.core.tasks import askable_tasks, groups_for
from annotation.display.api import OwnRequest, ScreenView, version_field
from annotation.display.task_api import TaskAnswerRequest, TasksRequest, WhyNoTask
from annotation.models import Annotator, Answer, ReviewedGroup
from annotation.review.schemes.questions import Question
from annotation.review.schemes.versions import Schemes
from annotation.review.screen.answering import answer_group, reserve_groups, unopened_topics, why_no_group
from annotation.review.shown import GroupToReview, shown_groups
from common.api.describing import described

VALUES_HELP = (
    "By question: an option's id, a list of them, a rating, or a list of edits, each with a `label` "
    "and a span in `a`, in `b` or in both."
)


class ReviewQueueRequest(TasksRequest):
    confirm = serializers.BooleanField(
        default=False, help_text="Open the automatic groups, and give up checking the model in their topics."
    )


class GroupAnswerRequest(TaskAnswerRequest):
    values = serializers.DictField(
        allow_null=True, default=None, help_text=f"{VALUES_HELP} Null takes the answer back."
    )
    wrong = serializers.BooleanField(
        default=False,
        help_text="In place of values: queue its automatic links, and dispute its settled ones.",
    )
    scheme = version_field(required=False, help_text="The version that was answered (default: the latest).")


class HeldGroup(GroupToReview):
    sequence: Annotated[int, "The highest of your answers to it so far."]


class ReviewerProgress(TypedDict):
    done: int
    left: Annotated[int, "What you hold or could be given."]


class HeldGroups(TypedDict):
    held: Annotated[list[int], "The groups reserved for you, in the order to answer them."]
    groups: Annotated[list[HeldGroup], "Those of them that `have` did not list."]
    scheme: Annotated[int, "The latest version."]
    questions: list[Question]
    progress: ReviewerProgress
    empty: Annotated[WhyNoTask | None, "Why there is nothing to review."]


class Said(TypedDict):
    values: dict[str, Any] | None
    wrong: bool
    note: str


class OwnGroupAnswer(Said):
    uuid: UUID
    task: int
    sequence: int


class EarlierGroupAnswer(Said):
    group: HeldGroup


class ReviewQueueView(ScreenView):
    @described(HeldGroups, body=ReviewQueueRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """Reserve the next groups, and renew those already held. Makes your votes on complete pairs final."""
        annotator, data = self.read(ReviewQueueRequest)
        if data["confirm"]:
            open_predictions(self.member, list(unopened_topics(annotator)), confirmed=True)
        review, held = reserve_groups(member=self.member, annotator=annotator, count=data["count"])
        schemes, done = Schemes(project_id), annotator.task_slots.counted().exclude(task__review=None)
        return Response(
            {
                "held": held,
                "groups": list(_held(annotator, [pk for pk in held if pk not in data["have"]]).values()),
                "scheme": schemes.number,
                "questions": list(map(asdict, schemes.current)),
                "progress": {"done": done.count(), "left": askable_tasks(annotator, groups_for).count()},
                "empty": None if held else why_no_group(annotator, review),
            }
        )


class GroupAnswersView(ScreenView):
    @described(page_of=EarlierGroupAnswer, query=OwnRequest)
    def get(self, request: Request, project_id: int) -> Response:
        """Your own answers that count, newest first, with their groups."""
        annotator, _query = self.read(OwnRequest)
        counted = annotator.answers.filter(slot__excluded=False).exclude(task__review=None)

        def with_groups(answers: list[Answer]) -> list[dict[str, Any]]:
            groups = _held(annotator, [each.task_id for each in answers])
            return [
                {"group": groups[each.task_id], **_said(each)} for each in answers if each.task_id in groups
            ]

        return self.page(counted.order_by("-pk"), with_groups)

    @described(OwnGroupAnswer, body=GroupAnswerRequest, status=(200, 201))
    def post(self, request: Request, project_id: int) -> Response:
        """Give, change or take back an answer, or call the group wrong."""
        annotator, data = self.read(GroupAnswerRequest)
        answer, is_new = answer_group(annotator=annotator, **data)
        own = {"uuid": answer.uuid, "task": answer.task_id, "sequence": answer.sequence, **_said(answer)}
        return Response(own, status=201 if is_new else 200)


def _said(answer: Answer) -> Said:
    values = None if answer.is_undo or answer.is_objection else answer.values
    return Said(values=values, wrong=answer.is_objection, note=answer.note)


def _held(annotator: Annotator, task_ids: list[int]) -> dict[int, HeldGroup]:
    shown = shown_groups(annotator.project, ReviewedGroup.objects.filter(task__in=task_ids).defer("tally"))
    sequences = dict(
        annotator.answers.filter(task__in=task_ids).values_list("task").annotate(Max("sequence"))
    )
    return {pk: HeldGroup(**shown[pk], sequence=sequences.get(pk, 0)) for pk in task_ids if pk in shown}
