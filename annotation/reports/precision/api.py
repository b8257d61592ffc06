"""Checks of the automatic links' precision. Reading their figures makes votes final."""

from typing import Annotated, TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.candidates.automatic.versions import require_version
from annotation.core.results import open_results
from annotation.models import PrecisionCheck
from annotation.reports.precision.checks import abandon, start_check
from annotation.reports.precision.costs import MAX_SIZE, SIZES, USUAL_SIZE, CheckCost, offer_for
from annotation.reports.precision.findings import report_on
from common.api.describing import described
from common.api.shapes import shape
from corpora.access import LeadAPIView


class CheckRequest(serializers.Serializer):
    size = serializers.IntegerField(
        min_value=1, max_value=MAX_SIZE, default=USUAL_SIZE, help_text="Links to sample."
    )
    version = serializers.IntegerField(
        min_value=1, required=False, help_text="Refuse unless the current version has this number."
    )


class CheckCostQuery(serializers.Serializer):
    size = serializers.IntegerField(
        min_value=1, max_value=MAX_SIZE, required=False, help_text="By default, several usual sizes."
    )


class MeasuredPrecision(TypedDict):
    links: Annotated[int, "The automatic links that the sample was drawn from."]
    left_out: Annotated[int, "Further links, in topics where too few people could judge blind."]
    sampled: int
    right: int
    disputed: Annotated[int, "They count as wrong until they are settled."]
    not_blind: Annotated[int, "Accepted only by someone who had seen the predictions. They count as wrong."]
    gone: Annotated[int, "Gone with their segments. They count as wrong."]
    share: Annotated[float, "The precision of links."]
    interval: Annotated[list[float], "Exact and two-sided, at 95%."]
    outdated: Annotated[bool, "Segments have been resegmented or deleted since the draw."]
    sentence: Annotated[str, "To quote."]


class CheckFindings(TypedDict):
    waiting: Annotated[int, "Sampled links without all their votes."]
    is_current: Annotated[bool, "Whether its version is still the project's current one."]
    precision: Annotated[MeasuredPrecision | None, "Null while any link waits."]


class ListedCheck(serializers.ModelSerializer):
    # Not the seed: with it, someone who judges could work out which pairs are the model's links.
    version = serializers.IntegerField(source="version.number")

    class Meta:
        model = PrecisionCheck
        fields = ["id", "version", "size", "job", "created_at", "drawn_at", "abandoned_at"]


class CheckReply(ListedCheck):
    report = shape(CheckFindings)(allow_null=True, help_text="Null until it is drawn, and once abandoned.")

    class Meta(ListedCheck.Meta):
        fields = [*ListedCheck.Meta.fields, "report"]


class CheckCostsView(LeadAPIView):
    @described(page_of=CheckCost, query=CheckCostQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """What a check of the current version would cost. Makes your votes on complete pairs final."""
        size, version = self.query(CheckCostQuery).get("size"), require_version(self.member.project)
        offer = offer_for(version, open_results(self.member), [size] if size else SIZES)
        return self.page(offer.costs, shape(CheckCost))


class ChecksView(LeadAPIView):
    @described(page_of=ListedCheck)
    def get(self, request: Request, project_id: int) -> Response:
        """The checks of precision, newest first, without what they found."""
        checks = self.member.project.precision_checks.select_related("version")
        return self.page(checks.order_by("-pk"), ListedCheck)

    @described(ListedCheck, body=CheckRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Freeze the current version, and mix a random sample of its links unmarked into the queue."""
        check = start_check(project=self.member.project, **self.body(CheckRequest))
        return Response(ListedCheck(check).data, status=202)


class CheckView(LeadAPIView):
    @described(CheckReply)
    def get(self, request: Request, project_id: int, check_id: int) -> Response:
        """A check, with the precision that it found. Makes your votes on complete pairs final."""
        check = get_object_or_404(self.member.project.precision_checks, pk=check_id)
        stands = check.drawn_at and not check.abandoned_at
        report = shape(CheckFindings)(report_on(check, open_results(self.member))).data if stands else None
        return Response({**ListedCheck(check).data, "report": report})


class AbandonCheckView(LeadAPIView):
    @described(ListedCheck)
    def post(self, request: Request, project_id: int, check_id: int) -> Response:
        """Give up a check that is under way. Votes on its pairs stay, and the datasheet counts it."""
        check = get_object_or_404(self.member.project.precision_checks, pk=check_id)
        abandon(check)
        return Response(ListedCheck(check).data)
