"""What the screen calls. No reply says what anyone else has kept or judged."""

from typing import Annotated, Any, TypedDict
from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.answers import answer_task
from annotation.core.tasks import reserve_tasks
from annotation.display.api import OwnRequest, ScreenView
from annotation.display.task_api import TaskAnswerRequest, TasksRequest, WhyNoTask
from annotation.models import MOST_CANDIDATES, Answer
from annotation.screening.progress import ScreenProgress, screen_progress, why_no_task
from annotation.screening.shown import ShownTask, shown_tasks
from common.api.describing import described
from common.api.fields import Id


class AnswerRequest(TaskAnswerRequest):
    kept = serializers.ListField(
        child=Id(),
        allow_null=True,
        max_length=MOST_CANDIDATES,
        help_text="The segments to keep; the others are screened out. Null takes the answer back.",
    )


class EarlierAnswer(TypedDict):
    task: ShownTask
    kept: list[int]
    note: str


class HeldTasks(TypedDict):
    held: Annotated[list[int], "The tasks reserved for you, in the order to answer them."]
    tasks: Annotated[list[ShownTask], "Those of them that `have` did not list."]
    progress: ScreenProgress
    empty: Annotated[WhyNoTask | None, "Why there is nothing to screen."]


class OwnAnswer(TypedDict):
    uuid: UUID
    task: int
    sequence: int
    kept: list[int] | None
    note: str


class TasksView(ScreenView):
    @described(HeldTasks, body=TasksRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """Reserve the next passages of a screening or a check, and renew the reservations already held."""
        annotator, data = self.read(TasksRequest)
        held = reserve_tasks(annotator=annotator, count=data["count"])
        return Response(
            {
                "held": held,
                "tasks": shown_tasks(annotator, [pk for pk in held if pk not in data["have"]]),
                "progress": screen_progress(annotator),
                "empty": None if held else why_no_task(annotator),
            }
        )


class AnswersView(ScreenView):
    @described(page_of=EarlierAnswer, query=OwnRequest)
    def get(self, request: Request, project_id: int) -> Response:
        """Your own answers that count, newest first, with their tasks."""
        annotator, _query = self.read(OwnRequest)
        counted = annotator.answers.filter(
            slot__excluded=False, task__passage__retired=False, task__review=None
        )

        def with_tasks(answers: list[Answer]) -> list[dict[str, Any]]:
            tasks = {each["id"]: each for each in shown_tasks(annotator, [each.task_id for each in answers])}
            shown = [each for each in answers if each.task_id in tasks]
            return [{"task": tasks[each.task_id], "kept": each.kept, "note": each.note} for each in shown]

        return self.page(counted.order_by("-pk"), with_tasks)

    @described(OwnAnswer, body=AnswerRequest, status=(200, 201))
    def post(self, request: Request, project_id: int) -> Response:
        """Give, change or take back an answer. The kept pairs go into the queue."""
        annotator, data = self.read(AnswerRequest)
        answer, is_new = answer_task(annotator=annotator, **data)
        own = {name: getattr(answer, name) for name in ("uuid", "sequence", "note")}
        own |= {"task": answer.task_id, "kept": None if answer.is_undo else answer.kept}
        return Response(own, status=201 if is_new else 200)
