"""When to stop: the yield, audits and method comparisons. Reading their figures makes votes final."""

from dataclasses import asdict
from typing import Annotated, Any, TypedDict

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aligner.audit import Stratum
from aligner.evaluation import RECALL_LEVELS, Evaluation, ThresholdRow
from annotation.candidates.pace import pace_of
from annotation.core.results import open_results
from annotation.models import Audit, Pilot
from annotation.reports.recall.audits import AUDIT_SIZES, MAX_AUDIT_PAIRS, Cost, costs_of, start_audit
from annotation.reports.recall.estimates import Estimate, report_on
from annotation.reports.recall.method_comparisons import evaluations_of, start_comparison
from annotation.reports.recall.yields import Yield, yield_of
from common.api.describing import described
from common.api.shapes import shape
from common.errors import Refused
from corpora.access import LeadAPIView


class AuditRequest(serializers.Serializer):
    size = serializers.IntegerField(min_value=1, max_value=MAX_AUDIT_PAIRS, help_text="Pairs to judge.")


class CostQuery(serializers.Serializer):
    size = serializers.IntegerField(
        min_value=2, max_value=MAX_AUDIT_PAIRS, required=False, help_text="By default, several usual sizes."
    )


class AuditFindings(TypedDict):
    strata: Annotated[list[Stratum], "As drawn, less the pairs that have gone."]
    sampled: int
    gone: Annotated[int, "Sampled pairs that have gone with their segments."]
    waiting: int
    disputed: int
    outdated: Annotated[bool, "Segments have come or gone since it was drawn."]
    broken: Annotated[bool, "A stratum's whole sample has gone, so there will be no estimate."]
    hits: Annotated[list[int] | None, "Alignments in each stratum. Null until the whole sample is settled."]
    estimate: Annotated[Estimate | None, "Null until the whole sample is settled."]


class ListedAudit(serializers.ModelSerializer):
    # Not the seed: with it, someone who judges could work out which pairs are the audit's.
    strata = shape(Stratum)(many=True)

    class Meta:
        model = Audit
        fields = ["id", "ranking", "size", "job", "created_at", "drawn_at", "strata"]


class AuditReply(ListedAudit):
    report = shape(AuditFindings)(allow_null=True, help_text="Null until the sample is drawn.")

    class Meta(ListedAudit.Meta):
        fields = [*ListedAudit.Meta.fields, "report"]


class MethodFigures(TypedDict):
    method: str
    pairs: int
    positives: int
    unreachable: Annotated[int, "Alignments that the scope or the minimum of words leaves out."]
    pairs_to_recall: Annotated[dict[str, int | None], "By percent of recall; null where it is out of reach."]
    hours_to_recall: dict[str, float | None]
    found_at: Annotated[list[int], "For each alignment, how many pairs have been asked when it is found."]
    thresholds: list[ThresholdRow]


class ListedPilot(serializers.ModelSerializer):
    class Meta:
        model = Pilot
        fields = ["id", "job", "created_at"]


class PilotReply(ListedPilot):
    methods = shape(MethodFigures)(many=True, help_text="Empty until its job is done.")

    class Meta(ListedPilot.Meta):
        fields = [*ListedPilot.Meta.fields, "methods"]


class YieldView(LeadAPIView):
    @described(Yield)
    def get(self, request: Request, project_id: int) -> Response:
        """Alignments found against pairs judged. Makes your votes on complete pairs final.

        It is advice on when to stop, and proves nothing about recall.
        """
        project = self.member.project
        ranking = project.rankings.current()
        found = yield_of(project, open_results(self.member), ranking.pairs_in_scope if ranking else 0)
        return Response(asdict(found))


class AuditCostsView(LeadAPIView):
    @described(page_of=Cost, query=CostQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """What an audit would cost, and the recall it would show by finding nothing.

        Makes your votes on complete pairs final.
        """
        size, ranking = self.query(CostQuery).get("size"), self.member.project.rankings.current()
        if ranking is None:
            raise Refused(_("Rank the pairs first."), "not_ranked")
        pace = pace_of(self.member.project)["seconds_per_pair"]
        costs = costs_of(ranking, open_results(self.member), [size] if size else AUDIT_SIZES, pace)
        return self.page(costs, shape(Cost))


class AuditsView(LeadAPIView):
    @described(page_of=ListedAudit)
    def get(self, request: Request, project_id: int) -> Response:
        """The audits, newest first, without what they found."""
        return self.page(self.member.project.audits.order_by("-pk"), ListedAudit)

    @described(ListedAudit, body=AuditRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Draw a random sample of the unjudged pairs, and mix it unmarked into the queue."""
        audit = start_audit(project=self.member.project, **self.body(AuditRequest))
        return Response(ListedAudit(audit).data, status=202)


class AuditView(LeadAPIView):
    @described(AuditReply)
    def get(self, request: Request, project_id: int, audit_id: int) -> Response:
        """An audit, with its estimate and bound. Makes your votes on complete pairs final."""
        audit = get_object_or_404(self.member.project.audits, pk=audit_id)
        report = report_on(audit, open_results(self.member)) if audit.drawn_at else None
        return Response({**ListedAudit(audit).data, "report": report and shape(AuditFindings)(report).data})


class MethodComparisonsView(LeadAPIView):
    @described(page_of=ListedPilot)
    def get(self, request: Request, project_id: int) -> Response:
        """The comparisons of ranking methods, newest first. One that is done replaces the earlier ones."""
        return self.page(self.member.project.pilots.defer("evaluations").order_by("-pk"), ListedPilot)

    @described(ListedPilot, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Measure the ranking methods against the settled alignments. Makes your votes on them final."""
        return Response(ListedPilot(start_comparison(member=self.member)).data, status=202)


class MethodComparisonView(LeadAPIView):
    @described(PilotReply)
    def get(self, request: Request, project_id: int, pilot_id: int) -> Response:
        """Each method's recall against pairs judged. Makes your votes on complete pairs final."""
        comparison = get_object_or_404(self.member.project.pilots, pk=pilot_id)
        # The figures come from other people's votes, whoever asked for them.
        open_results(self.member)
        pace = pace_of(self.member.project)["seconds_per_pair"]
        methods = [_figures(each, pace) for each in evaluations_of(comparison)]
        return Response({**ListedPilot(comparison).data, "methods": methods})


def _figures(evaluation: Evaluation, pace: float) -> dict[str, Any]:
    return asdict(evaluation) | {
        "unreachable": evaluation.unreachable,
        "found_at": evaluation.found_at.tolist(),
        "pairs_to_recall": {str(level): evaluation.pairs_to_recall(level) for level in RECALL_LEVELS},
        "hours_to_recall": {str(level): evaluation.hours_to_recall(level, pace) for level in RECALL_LEVELS},
    }
