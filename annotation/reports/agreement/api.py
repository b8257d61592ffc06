from dataclasses import asdict
from typing import TypedDict

from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.results import open_results
from annotation.reports.agreement.of_project import agreement_of, imported_agreement
from annotation.reports.agreement.report import Agreement
from common.api.describing import described
from corpora.access import ProjectAPIView


class AgreementView(ProjectAPIView):
    @described(Agreement)
    def get(self, request: Request, project_id: int) -> Response:
        """The agreement among the annotators. Makes your votes on complete pairs final."""
        return Response(asdict(agreement_of(self.member.project, open_results(self.member))))


class ImportedAgreement(TypedDict):
    agreement: Agreement | None


class ImportedAgreementView(ProjectAPIView):
    @described(ImportedAgreement)
    def get(self, request: Request, project_id: int) -> Response:
        """The agreement among imported votes on complete pairs. Null if none were imported."""
        agreement = imported_agreement(self.member.project, open_results(self.member))
        return Response({"agreement": asdict(agreement) if agreement else None})
