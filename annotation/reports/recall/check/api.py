"""Checks of recall by passage. Reading their figures makes votes final."""

from dataclasses import asdict
from typing import Annotated, TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.results import open_results
from annotation.models import RecallCheck
from annotation.reports.recall.check.drawing import MAX_SIZE, abandon, open_to_screeners, start_check
from annotation.reports.recall.check.findings import Recall, report_on
from annotation.reports.recall.check.wording import sentences_of
from common.api.describing import described
from common.api.shapes import shape
from corpora.access import LeadAPIView


class RecallCheckRequest(serializers.Serializer):
    size = serializers.IntegerField(
        min_value=1, max_value=MAX_SIZE, default=100, help_text="Passages to draw."
    )


class RecallFindings(TypedDict):
    unread: Annotated[int, "Passages that nobody has read."]
    waiting: Annotated[int, "Kept pairs without all their votes."]
    result: Annotated[Recall | None, "Null until both are 0."]
    sentences: Annotated[list[str], "The result, to quote."]


class ListedRecallCheck(serializers.ModelSerializer):
    version = serializers.IntegerField(source="version.number", default=None, allow_null=True)

    class Meta:
        model = RecallCheck
        fields = [
            "id",
            "version",
            "size",
            "job",
            "created_at",
            "drawn_at",
            "abandoned_at",
            "open_to_screeners",
        ]


class RecallCheckReply(ListedRecallCheck):
    report = shape(RecallFindings)(allow_null=True, help_text="Null until it is drawn, and once abandoned.")

    class Meta(ListedRecallCheck.Meta):
        fields = [*ListedRecallCheck.Meta.fields, "report"]


class RecallChecksView(LeadAPIView):
    @described(page_of=ListedRecallCheck)
    def get(self, request: Request, project_id: int) -> Response:
        """The checks of recall, newest first, without what they found."""
        checks = self.member.project.recall_checks.select_related("version")
        return self.page(checks.order_by("-pk"), ListedRecallCheck)

    @described(ListedRecallCheck, body=RecallCheckRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Draw random passages for the screen. The current automatic alignment is frozen and checked too."""
        check = start_check(project=self.member.project, **self.body(RecallCheckRequest))
        return Response(ListedRecallCheck(check).data, status=202)


class _OfCheck(LeadAPIView):
    def check(self) -> RecallCheck:
        return get_object_or_404(self.member.project.recall_checks, pk=self.kwargs["recall_check_id"])


class RecallCheckView(_OfCheck):
    @described(RecallCheckReply)
    def get(self, request: Request, project_id: int, recall_check_id: int) -> Response:
        """A check, with the recall that it found. Makes your votes on complete pairs final."""
        check, findings = self.check(), None
        if check.drawn_at and not check.abandoned_at:
            report = report_on(check, open_results(self.member))
            findings = {
                "unread": report.unread,
                "waiting": report.waiting,
                "result": report.result and asdict(report.result),
                "sentences": sentences_of(report.result) if report.result else [],
            }
        return Response({**ListedRecallCheck(check).data, "report": findings})


class AbandonRecallCheckView(_OfCheck):
    @described(ListedRecallCheck)
    def post(self, request: Request, project_id: int, recall_check_id: int) -> Response:
        """Give up a check that is under way. Votes on its pairs stay, and the datasheet counts it."""
        abandon(check := self.check())
        return Response(ListedRecallCheck(check).data)


class OpenRecallCheckView(_OfCheck):
    @described(ListedRecallCheck)
    def post(self, request: Request, project_id: int, recall_check_id: int) -> Response:
        """Let people check passages that they have screened. The result says how many they did."""
        open_to_screeners(check := self.check())
        return Response(ListedRecallCheck(check).data)
