from typing import TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.display.api import note_field
from annotation.models import GroupVerdict, VerdictKind
from annotation.review.disputes import deciding
from annotation.review.screen.api import VALUES_HELP
from common.api.describing import described
from common.api.fields import Id
from common.ids import LARGEST_ID
from corpora.access import ProjectAPIView


class GroupResultsQuery(serializers.Serializer):
    show = serializers.ChoiceField(deciding.SHOWN, default="all")
    task = Id(required=False, help_text="Only this group.")
    after = Id(required=False, help_text="Only the groups with a higher id.")


class GroupVerdictRequest(serializers.Serializer):
    task = Id(source="task_id")
    values = serializers.DictField(help_text=f"{VALUES_HELP} It needs each question that is in dispute.")
    kind = serializers.ChoiceField(
        [VerdictKind.ADJUDICATED, VerdictKind.JOINT], default=VerdictKind.ADJUDICATED
    )
    reason = note_field()
    seen = serializers.IntegerField(
        min_value=0,
        max_value=LARGEST_ID,
        required=False,
        help_text="The id of the verdict that you know of, or 0. If another counts by now, yours is refused.",
    )


class GivenGroupVerdict(TypedDict):
    id: int
    task: int


class GroupResultsView(ProjectAPIView):
    @described(page_of=deciding.GroupResult, query=GroupResultsQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The complete groups that you may decide, with everyone's answers. Makes your own final."""
        query = self.query(GroupResultsQuery)
        groups = deciding.decidable_by(self.member, deciding.reviewed_groups(self.member))
        groups = deciding.narrowed(groups, query["show"]).filter(task__gt=query.get("after", 0))
        groups = groups.filter(task=query["task"]) if "task" in query else groups
        rows = groups.select_related("task").defer("tally").order_by("task")
        return self.page(rows, lambda page: deciding.group_results(self.member, page))


class GroupVerdictsView(ProjectAPIView):
    @described(GivenGroupVerdict, body=GroupVerdictRequest, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Settle a group's questions. Its reviewers may do so together, and a lead alone."""
        verdict = deciding.give_verdict(member=self.member, **self.body(GroupVerdictRequest))
        return Response({"id": verdict.pk, "task": verdict.task_id}, status=201)


class UndoGroupVerdictView(ProjectAPIView):
    @described()
    def post(self, request: Request, project_id: int, group_verdict_id: int) -> Response:
        """Take back your own verdict, while it counts."""
        verdict = get_object_or_404(GroupVerdict, task__project=project_id, pk=group_verdict_id)
        deciding.undo_verdict(member=self.member, verdict=verdict)
        return Response(status=204)
