from typing import Annotated, TypedDict

from django.http import Http404, HttpResponseBase
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.results import count_outcomes, open_results
from annotation.display.api import Outcomes
from annotation.exports import formats
from annotation.exports.options import CHOICES, HELP
from annotation.reports.agreement.of_project import count_waiting
from common.api.describing import described
from common.api.fields import Id
from common.downloads import attachment
from corpora.access import FileAPIView, LeadAPIView, ProjectAPIView
from corpora.api.documents import ListedDocument, listed_documents
from corpora.models import Document
from corpora.restricting import restrict_documents


class ExportQuery(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        options: dict[str, serializers.Field] = {
            name: serializers.ChoiceField(choices, required=False, help_text=HELP[name])
            for name, choices in CHOICES.items()
        }
        advice = "With automatic links: a lead who judges gives up checking their precision."
        return options | {"confirm": serializers.BooleanField(default=False, help_text=advice)}


class RestrictRequest(serializers.Serializer):
    documents = serializers.ListField(child=Id())
    restricted = serializers.BooleanField()


class Marked(TypedDict):
    marked: Annotated[int, "How many documents were named."]


class ExportCounts(Outcomes):
    waiting: Annotated[int, "Pairs that have a vote, but not all that they need."]


class Exports(TypedDict):
    formats: list[str]
    counts: ExportCounts


class ExportsView(LeadAPIView):
    @described(Exports)
    def get(self, request: Request, project_id: int) -> Response:
        """The formats, and what an export holds and leaves out. Makes your votes on complete pairs final."""
        counts = count_outcomes(open_results(self.member)) | {"waiting": count_waiting(self.member.project)}
        names = [name for name in formats.FORMATS if name != "review" or self.member.project.scheme_version]
        return Response({"formats": names, "counts": counts})


class ExportView(FileAPIView, LeadAPIView):
    @described(
        files=sorted({each.content_type for each in formats.FORMATS.values()}),
        query=ExportQuery,
        choices={"name": formats.FORMATS},
    )
    def get(self, request: Request, project_id: int, name: str) -> HttpResponseBase:
        """One export, as a file. Makes your votes on complete pairs final.

        The header Monalign-Warning names any option that has no effect on the format.
        """
        if name not in formats.FORMATS:
            raise Http404
        options = self.query(ExportQuery)
        return attachment(
            formats.export(
                project=self.member.project,
                taker=self.member,
                name=name,
                options=options,
                confirmed=options["confirm"],
            )
        )


class RestrictedView(ProjectAPIView):
    leads_only = while_archived = True

    @described(page_of=ListedDocument)
    def get(self, request: Request, project_id: int) -> Response:
        """The documents that are not to be passed on."""
        marked = Document.objects.of(self.member.project).filter(restricted=True).order_by("pk")
        return self.page(marked.values_list("pk", flat=True), listed_documents)

    @described(Marked, body=RestrictRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """Mark documents as not to be passed on, or unmark them."""
        body = self.body(RestrictRequest)
        ids, restricted = body["documents"], body["restricted"]
        marked = restrict_documents(project=self.member.project, document_ids=ids, restricted=restricted)
        return Response({"marked": marked})
