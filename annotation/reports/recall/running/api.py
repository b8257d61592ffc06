from dataclasses import asdict
from typing import Annotated, TypedDict

from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.results import known_results
from annotation.reports.recall.check.offers import RecallCost, costs_in
from annotation.reports.recall.running.display import ModelsEstimate, shown_estimate
from annotation.reports.recall.running.refreshing import estimate_for, estimate_jobs
from common.api.describing import described
from corpora.access import LeadAPIView


class RecallOutlook(TypedDict):
    estimate: Annotated[ModelsEstimate | None, "Null until 20 alignments are known."]
    checks: Annotated[list[RecallCost], "The sizes of a check that can prove something."]
    updating: Annotated[bool, "Newer figures are being worked out. Ask again in a moment."]


class RecallOutlookView(LeadAPIView):
    @described(RecallOutlook)
    def get(self, request: Request, project_id: int) -> Response:
        """The model's estimate of recall, and what a check would cost. It makes no vote final.

        For a lead who judges, it covers the pairs that were complete when they last fetched results.
        """
        stored = estimate_for(self.member, known_results(self.member))
        estimate = shown_estimate(stored)
        return Response(
            {
                "estimate": estimate and asdict(estimate),
                "checks": list(map(asdict, costs_in(stored) if stored else [])),
                "updating": estimate_jobs(self.member.project).active().exists(),
            }
        )
