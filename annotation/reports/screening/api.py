"""Screening, as a lead runs it."""

from dataclasses import asdict

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.results import open_results
from annotation.models import Answer, ListOrder, Screening
from annotation.reports.screening.figures import ScreeningFigures, screening_figures
from annotation.reports.screening.notes import answers_with_notes
from annotation.screening import phases
from annotation.screening.listing import MAX_PAIRS
from common.api.describing import described
from common.api.fields import Id
from corpora.access import LeadAPIView
from corpora.models import Scope
from corpora.models.projects import HIGHEST_MIN_WORDS


class ScreenersRequest(serializers.Serializer):
    screeners = serializers.ListField(
        child=Id(), default=list, max_length=1000, help_text="Annotators' ids. Without any, all who judge."
    )


class ScreeningRequest(ScreenersRequest):
    question = serializers.CharField(
        max_length=phases.MAX_QUESTION_CHARACTERS,
        required=False,
        help_text="By default the last one, or the SVSM paper's.",
    )
    best = serializers.IntegerField(
        min_value=1,
        max_value=MAX_PAIRS,
        allow_null=True,
        default=None,
        help_text="The best so many pairs that are not yet screened. Null takes all, whatever they score.",
    )
    order = serializers.ChoiceField(ListOrder.choices, default=ListOrder.READING)
    overlap_percent = serializers.IntegerField(
        min_value=0, max_value=100, default=0, help_text="The share that two people screen."
    )
    scope = serializers.ChoiceField(Scope.choices, required=False, help_text="By default the project's.")
    min_words = serializers.IntegerField(min_value=0, max_value=HIGHEST_MIN_WORDS, required=False)


class ScreeningAsideRequest(serializers.Serializer):
    undo = serializers.BooleanField(default=False, help_text="True lets the work count again.")


class ListedScreening(serializers.ModelSerializer):
    class Meta:
        model = Screening
        fields = [
            *("id", "ranking", "question", "best", "order", "overlap_percent", "screeners"),
            *("job", "created_at", "listed_at", "stopped_at"),
        ]


class ScreenersNote(serializers.ModelSerializer):
    author = serializers.CharField(source="author.name")
    segment = serializers.IntegerField(source="task.passage_id")

    class Meta:
        model = Answer
        fields = ["author", "segment", "note", "created_at"]


class ScreeningsView(LeadAPIView):
    @described(page_of=ListedScreening)
    def get(self, request: Request, project_id: int) -> Response:
        """The screenings, newest first."""
        screenings = self.member.project.screenings.prefetch_related("screeners")
        return self.page(screenings.order_by("-pk"), ListedScreening)

    @described(ListedScreening, body=ScreeningRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Have pairs screened. They are ranked first, if need be."""
        screening = phases.start_screening(project=self.member.project, **self.body(ScreeningRequest))
        return Response(ListedScreening(screening).data, status=202)


class ScreenersView(LeadAPIView):
    @described(ListedScreening, body=ScreenersRequest)
    def post(self, request: Request, project_id: int, screening_id: int) -> Response:
        """Say who screens from now on."""
        screening = get_object_or_404(self.member.project.screenings, pk=screening_id)
        phases.name_screeners(screening=screening, **self.body(ScreenersRequest))
        return Response(ListedScreening(screening).data)


class StopScreeningView(LeadAPIView):
    @described(ListedScreening)
    def post(self, request: Request, project_id: int, screening_id: int) -> Response:
        """Give out no more of its passages. What was screened stays."""
        screening = get_object_or_404(self.member.project.screenings, pk=screening_id)
        phases.stop_screening(screening=screening)
        return Response(ListedScreening(screening).data)


class ScreeningFiguresView(LeadAPIView):
    @described(ScreeningFigures)
    def get(self, request: Request, project_id: int) -> Response:
        """What all screenings have kept, their hours and their agreement. Makes your answers final."""
        open_results(self.member)
        return Response(asdict(screening_figures(self.member.project)))


class ScreenersNotesView(LeadAPIView):
    @described(page_of=ScreenersNote)
    def get(self, request: Request, project_id: int) -> Response:
        """Notes from screenings and checks. A lead who judges gets one once its kept pairs are complete."""
        open_results(self.member)
        return self.page(answers_with_notes(self.member), ScreenersNote)


class ScreeningAsideView(LeadAPIView):
    @described(body=ScreeningAsideRequest)
    def post(self, request: Request, project_id: int, annotator_id: int) -> Response:
        """Set all that this annotator has screened aside, so that others screen it again."""
        annotator = get_object_or_404(self.member.project.annotators, pk=annotator_id)
        phases.set_screening_aside(annotator=annotator, **self.body(ScreeningAsideRequest))
        return Response(status=204)
