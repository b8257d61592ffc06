from dataclasses import asdict
from datetime import datetime
from typing import Annotated, TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.rounds import close_round, keep_up
from annotation.disputes.replies import Result
from annotation.reports.agreement.report import Agreement
from annotation.team.calibration.report import open_report, progress_in
from annotation.team.calibration.rounds import MAX_SIZE, USUAL_SIZE, start_round
from common.api.describing import described
from corpora.access import LeadAPIView, ProjectAPIView, require_lead


class RoundRequest(serializers.Serializer):
    size = serializers.IntegerField(min_value=1, max_value=MAX_SIZE, default=USUAL_SIZE)


class Participant(TypedDict):
    name: str
    judged: int
    present: bool


class Round(TypedDict):
    id: int
    number: int
    started_at: datetime
    closed_at: datetime | None
    pairs: int
    participants: list[Participant]


class Leaning(TypedDict):
    name: str
    votes: int
    positive: int
    unsure: int
    alone: Annotated[int, "How often nobody else gave their label."]


class RoundReport(Round):
    left: Annotated[int, "The votes that you owe the round. Until you have cast them, you get no results."]
    agreement: Agreement | None
    complete: int | None
    leanings: list[Leaning]
    differences: list[Result]


class RoundsView(ProjectAPIView):
    @described(page_of=Round)
    def get(self, request: Request, project_id: int) -> Response:
        """The calibration rounds, and how far each participant has come."""
        keep_up(self.member.project_id)
        rounds = self.member.project.calibration_rounds.order_by("number")
        return self.page(rounds, lambda page: list(map(progress_in, page)))

    @described(Round, body=RoundRequest, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Start a round for everyone who judges pairs. For leads."""
        require_lead(self.member)
        started = start_round(project=self.member.project, **self.body(RoundRequest))
        return Response(progress_in(started), status=201)


class RoundView(ProjectAPIView):
    @described(RoundReport)
    def get(self, request: Request, project_id: int, round_id: int) -> Response:
        """A round's agreement, and where people differed. These are results, and make your votes final."""
        keep_up(self.member.project_id)
        found = get_object_or_404(self.member.project.calibration_rounds, pk=round_id)
        report = open_report(self.member, found)
        return Response(report | {"agreement": report["agreement"] and asdict(report["agreement"])})


class CloseRoundView(LeadAPIView):
    @described()
    def post(self, request: Request, project_id: int, round_id: int) -> Response:
        """Stop waiting for the votes that are missing."""
        close_round(calibration=get_object_or_404(self.member.project.calibration_rounds, pk=round_id))
        return Response(status=204)
