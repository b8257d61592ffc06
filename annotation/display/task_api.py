"""What the routes of the screening and the review have in common, as both give out tasks."""

from typing import TypedDict

from rest_framework import serializers

from annotation.core.tasks import MAX_BATCH
from annotation.display.api import OwnRequest, note_field
from common.api.fields import Id
from common.ids import LARGEST_ID


class TasksRequest(OwnRequest):
    count = serializers.IntegerField(min_value=1, max_value=MAX_BATCH, default=3)
    have = serializers.ListField(
        child=Id(), default=list, max_length=10 * MAX_BATCH, help_text="Tasks that need not be sent again."
    )


class TaskAnswerRequest(OwnRequest):
    task = Id(source="task_id")
    uuid = serializers.UUIDField(help_text="Made by the client; sending an answer again changes nothing.")
    sequence = serializers.IntegerField(
        min_value=0, max_value=LARGEST_ID, help_text="Of your answers to one task, the highest counts."
    )
    note = note_field()
    duration_ms = serializers.IntegerField(min_value=0, max_value=2**31 - 1, allow_null=True, default=None)


class WhyNoTask(TypedDict):
    code: str
    message: str
