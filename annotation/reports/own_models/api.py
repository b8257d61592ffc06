from dataclasses import asdict
from functools import partial

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.candidates.predictions.api import model_in
from annotation.core.results import open_results
from annotation.reports.own_models.comparing import Compared, ModelComparison
from annotation.reports.own_models.disagreements import (
    KINDS,
    Disagreement,
    described_rows,
    open_disagreements,
)
from common.api.describing import described
from corpora.access import LeadAPIView


class DisagreementQuery(serializers.Serializer):
    kind = serializers.ChoiceField(KINDS, required=False, help_text="Which of the two aligns the pair.")
    confirm = serializers.BooleanField(default=False, help_text="Heeds the warning `predictions_unopened`.")


class ModelComparisonView(LeadAPIView):
    @described(ModelComparison)
    def get(self, request: Request, project_id: int, model_id: int) -> Response:
        """Its precision, recall and kappa on the settled pairs. Makes your votes on complete pairs final."""
        model = model_in(self.member, model_id)
        return Response(asdict(Compared(model, open_results(self.member)).summary()))


class DisagreementsView(LeadAPIView):
    @described(page_of=Disagreement, query=DisagreementQuery)
    def get(self, request: Request, project_id: int, model_id: int) -> Response:
        """The settled pairs on which it differs, the surest first. Makes your votes on complete pairs final.

        If you judge, you are then never asked a check's pairs in these pairs' topics.
        """
        model, query = model_in(self.member, model_id), self.query(DisagreementQuery)
        rows = open_disagreements(self.member, model, kind=query.get("kind"), confirmed=query["confirm"])
        return self.page(rows, partial(described_rows, self.member.project))
