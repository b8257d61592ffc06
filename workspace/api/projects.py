"""A project's overview, and deleting with a confirmation of what goes."""

from dataclasses import asdict
from typing import Annotated, Any, TypedDict

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.display.api import Outcomes
from annotation.judging.replies import Progress
from annotation.side_by_side.progress import SideBySideProgress
from common.api.describing import described
from common.api.shapes import shape
from common.errors import Refused
from common.ids import LARGEST_ID
from corpora.access import ProjectAPIView, require_lead
from corpora.api.documents import ListedDocument, StoredDocumentView, listed_documents
from corpora.api.jobs import JobReply
from corpora.api.projects import ProjectSettingsView
from corpora.models import Document, Upload
from corpora.models.documents import DocumentQuerySet
from workspace import deletion
from workspace.overview import overview_of


class CorpusCounts(TypedDict):
    topics: int
    documents: int
    segments: int
    short: Annotated[int, "Segments with too few content words to be paired."]


class Step(TypedDict):
    text: str
    action: str
    page: Annotated[str, "The name of the page where it is done, if there is one."]
    offers_fewer_votes: bool


class Overview(TypedDict):
    counts: CorpusCounts
    pairs: int
    complete: Annotated[int, "Pairs that have all their votes."]
    outcomes: Annotated[Outcomes, "Of the complete pairs that were there when you last fetched results."]
    unseen: Annotated[int, "Complete pairs that `outcomes` leaves out."]
    own: Annotated[Progress | None, "Null unless you judge pairs."]
    side_by_side: Annotated[SideBySideProgress | None, "Null until somebody has submitted two documents."]
    jobs: Annotated[list[JobReply], "The active ones, for leads."]
    steps: Annotated[list[Step], "What to do next."]


class LossReply(deletion.Loss):
    judgments: Annotated[int, "The votes, verdicts, comparisons and answers: the number to confirm."]


class Confirmation(serializers.Serializer):
    judgments = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=LARGEST_ID,
        help_text="As `loss/` gives it. Needed where any judgment would go.",
    )


class OverviewView(ProjectAPIView):
    @described(Overview)
    def get(self, request: Request, project_id: int) -> Response:
        """Where the project stands, and what to do next. It makes no vote final."""
        return Response(shape(Overview)(overview_of(self.member)).data)


class _Deletable(ProjectAPIView):
    def documents(self) -> DocumentQuerySet:
        """Those that would go: by the address, one, an upload's, or the whole project's."""
        project = self.member.project
        if "document_id" in self.kwargs:
            documents = Document.objects.of(project).filter(pk=self.kwargs["document_id"])
            get_object_or_404(documents.only("pk"))
            return documents
        return self.upload().documents.all() if "upload_id" in self.kwargs else project.documents.all()

    def upload(self) -> Upload:
        return get_object_or_404(self.member.project.uploads, pk=self.kwargs["upload_id"])

    def confirmed_judgments(self) -> int:
        require_lead(self.member)
        documents, confirmed = self.documents(), self.query(Confirmation).get("judgments")
        if confirmed is None and (loss := deletion.loss_of(documents)).judgments:
            message = _(
                "This deletes judged work. Documents: %(documents)d, pairs: %(pairs)d, votes: %(votes)d, "
                "verdicts: %(verdicts)d, comparisons: %(comparisons)d, screened passages: %(answers)d. "
                "To confirm, add ?judgments=%(judgments)d."
            )
            raise Refused(message % _figures(loss), "unconfirmed")
        return confirmed or 0


def _figures(loss: deletion.Loss) -> dict[str, Any]:
    return asdict(loss) | {"judgments": loss.judgments}


class LossView(_Deletable):
    leads_only = True

    @described(LossReply)
    def get(self, request: Request, **ids: int) -> Response:
        """What deleting it would take away."""
        return Response(_figures(deletion.loss_of(self.documents())))


class ProjectView(_Deletable, ProjectSettingsView):
    @described(query=Confirmation)
    def delete(self, request: Request, project_id: int) -> Response:
        """Delete a project, with all that is in it. For leads."""
        deletion.delete_project(project=self.member.project, judgments=self.confirmed_judgments())
        return Response(status=204)


class DocumentView(_Deletable, StoredDocumentView):
    @described(query=Confirmation)
    def delete(self, request: Request, project_id: int, document_id: int) -> Response:
        """Delete a document, with its pairs, votes and verdicts. For leads."""
        judgments = self.confirmed_judgments()
        deletion.delete_documents(
            project=self.member.project, documents=self.documents(), judgments=judgments
        )
        return Response(status=204)


class UploadDocumentsView(_Deletable):
    leads_only = True

    @described(page_of=ListedDocument)
    def get(self, request: Request, project_id: int, upload_id: int) -> Response:
        """The documents that an upload or an import brought."""
        ids = self.documents().published().order_by("pk").values_list("pk", flat=True)
        return self.page(ids, listed_documents)

    @described(query=Confirmation)
    def delete(self, request: Request, project_id: int, upload_id: int) -> Response:
        """Delete an upload and the documents that it brought, with their pairs, votes and verdicts."""
        deletion.delete_upload(upload=self.upload(), judgments=self.confirmed_judgments())
        return Response(status=204)
