"""Aligning the rest, its versions, and the links of two documents."""

from dataclasses import asdict
from typing import Annotated, Any, TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.candidates.automatic import versions
from annotation.candidates.automatic.aligning import start_aligning
from annotation.candidates.automatic.sending import send_to_people
from annotation.core.results import open_results
from annotation.models import LEAST_PROBABILITY, AutomaticVersion
from annotation.reports.automatic.changes import ChangesSince, changes_since
from annotation.reports.automatic.drawing import DrawnLink, open_drawing
from annotation.reports.automatic.figures import AlignmentFigures, figures_of
from annotation.side_by_side.document_pairs import document_pair_in
from common.api.describing import described
from common.api.fields import Id, Number
from corpora.access import LeadAPIView

MOST_SENT = 5000


class AutomaticVersionReply(serializers.ModelSerializer):
    labels = serializers.IntegerField(source="run.labels", help_text="How many the model learnt from.")

    class Meta:
        model = AutomaticVersion
        fields = ["number", "threshold", "links", "labels", "created_at", "frozen_at"]
        extra_kwargs = {"links": {"help_text": "Its automatic links, before later pairs overruled any."}}


class AutomaticAlignment(TypedDict):
    job: Annotated[int | None, "The latest that aligned the rest."]
    version: Annotated[AutomaticVersionReply | None, "The current one. Without it, all that follows is null."]
    figures: AlignmentFigures | None
    changes: ChangesSince | None


class AligningReply(TypedDict):
    job: int


class ThresholdRequest(serializers.Serializer):
    threshold = Number(min_value=LEAST_PROBABILITY, max_value=1, help_text="The least probability of a link.")


class DrawingQuery(serializers.Serializer):
    confirm = serializers.BooleanField(
        default=False,
        help_text="Those who judge must, and are then never asked a check's pairs in this topic.",
    )


class Drawing(TypedDict):
    version: int
    links: list[DrawnLink]


class SentPair(serializers.Serializer):
    a = Id(help_text="A segment.")
    b = Id()


class SendingRequest(serializers.Serializer):
    pairs = serializers.ListField(child=SentPair(), min_length=1, max_length=MOST_SENT)


class AutomaticView(LeadAPIView):
    @described(AutomaticAlignment)
    def get(self, request: Request, project_id: int) -> Response:
        """The current automatic alignment, in aggregate. Where there is one, this opens the results."""
        project = self.member.project
        job, version = (
            project.jobs.filter(kind="align").order_by("pk").last(),
            versions.current_version(project),
        )
        reply: dict[str, Any] = {"job": job and job.pk, "version": None, "figures": None, "changes": None}
        if version:
            results = open_results(self.member)
            reply["version"] = AutomaticVersionReply(version).data
            reply["figures"] = asdict(figures_of(version, results))
            reply["changes"] = asdict(changes_since(version, results))
        return Response(reply)

    @described(AligningReply, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Align the rest. The new version replaces those that are not frozen."""
        return Response({"job": start_aligning(member=self.member).job_id}, status=202)


class VersionsView(LeadAPIView):
    @described(page_of=AutomaticVersionReply)
    def get(self, request: Request, project_id: int) -> Response:
        """The versions that are kept, newest first. Where there is one, this opens the results."""
        kept = versions.versions_of(self.member.project)
        if kept.exists():
            open_results(self.member)
        return self.page(kept.order_by("-number"), AutomaticVersionReply)

    @described(AutomaticVersionReply, body=ThresholdRequest, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Choose another threshold for the current predictions. This opens the results."""
        version = versions.choose_threshold(project=self.member.project, **self.body(ThresholdRequest))
        open_results(self.member)
        return Response(AutomaticVersionReply(version).data, status=201)


class FreezeView(LeadAPIView):
    @described()
    def post(self, request: Request, project_id: int, number: int) -> Response:
        """Keep this version when others follow."""
        versions.freeze(get_object_or_404(versions.versions_of(self.member.project), number=number))
        return Response(status=204)


class ReturnView(LeadAPIView):
    @described()
    def post(self, request: Request, project_id: int, number: int) -> Response:
        """Make this version the current one again."""
        versions.return_to(get_object_or_404(versions.versions_of(self.member.project), number=number))
        return Response(status=204)


class DrawingView(LeadAPIView):
    @described(Drawing, query=DrawingQuery)
    def get(self, request: Request, project_id: int, document_id: int, other_id: int) -> Response:
        """The settled and the predicted links of two documents. That you have seen them is recorded."""
        project, confirmed = self.member.project, self.query(DrawingQuery)["confirm"]
        two, version = document_pair_in(project, document_id, other_id), versions.require_version(project)
        links = open_drawing(self.member, version, two, confirmed=confirmed)
        return Response({"version": version.number, "links": list(map(asdict, links))})


class SendingView(LeadAPIView):
    @described(body=SendingRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """Put pairs before people, at the front of the queue. What they settle overrules the model."""
        ends = [(pair["a"], pair["b"]) for pair in self.body(SendingRequest)["pairs"]]
        send_to_people(project=self.member.project, ends=ends)
        return Response(status=204)
