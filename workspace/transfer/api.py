from typing import Any, TypedDict

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import AccountAPIView
from annotation.exports.options import CHOICES
from common.api.describing import described
from common.downloads import attachment
from corpora.access import FileAPIView, LeadAPIView
from jobs.models import State
from workspace.models import Arrival
from workspace.transfer.continuing import continue_as
from workspace.transfer.importing import discard_project_import, start_project_import
from workspace.transfer.leaving import take_project


class ProjectFileRequest(serializers.Serializer):
    names = serializers.ChoiceField(CHOICES["names"], default="real")
    confirmed = serializers.BooleanField(
        default=False,
        help_text="A lead who annotates gives up what others have begun. Their votes become final.",
    )


class ArrivalRequest(serializers.Serializer):
    file = serializers.FileField()


class ContinueRequest(serializers.Serializer):
    annotator = serializers.CharField(
        trim_whitespace=False, help_text="The name of an annotator with no account."
    )
    member = serializers.CharField(help_text="A member's user name.")
    confirmed = serializers.BooleanField(
        default=False, help_text="Where both have judged the same, the member's judgment stops counting."
    )


class ArrivalReply(TypedDict):
    id: int
    state: State
    progress: float
    error: str
    project: int | None


class EarlierAnnotator(TypedDict):
    id: int
    name: str


class ProjectFileView(FileAPIView, LeadAPIView):
    while_archived = True

    @described(files=["application/zip"], body=ProjectFileRequest)
    def post(self, request: Request, project_id: int) -> HttpResponseBase:
        """The whole project as a file, with the votes on open pairs. You are never asked those pairs."""
        options = self.body(ProjectFileRequest)
        return attachment(
            take_project(
                project=self.member.project,
                taker=self.member,
                options=options,
                confirmed=options["confirmed"],
            )
        )


class ProjectImportsView(AccountAPIView):
    parser_classes = [MultiPartParser]

    @described(page_of=ArrivalReply)
    def get(self, request: Request) -> Response:
        """The project files that you have sent, newest first."""
        return self.page(Arrival.objects.of(self.user).order_by("-pk"), lambda page: list(map(_reply, page)))

    @described(ArrivalReply, body=ArrivalRequest, status=202)
    def post(self, request: Request) -> Response:
        """Bring in a project file, as a job. You become the new project's lead."""
        file = self.body(ArrivalRequest)["file"]
        return Response(_reply(start_project_import(user=self.user, name=file.name, file=file)), status=202)


class ProjectImportView(AccountAPIView):
    @described(ArrivalReply)
    def get(self, request: Request, arrival_id: int) -> Response:
        """How far a project file has come. `project` is set once the project is there."""
        return Response(_reply(get_object_or_404(Arrival.objects.of(self.user), pk=arrival_id)))

    @described()
    def delete(self, request: Request, arrival_id: int) -> Response:
        """Stop, and forget the file. A project that is already imported stays."""
        discard_project_import(project_import=get_object_or_404(Arrival.objects.of(self.user), pk=arrival_id))
        return Response(status=204)


class EarlierAnnotatorsView(LeadAPIView):
    @described(page_of=EarlierAnnotator)
    def get(self, request: Request, project_id: int) -> Response:
        """The annotators who have no account here."""
        earlier = self.member.project.annotators.filter(user=None).order_by("name", "pk")
        return self.page(earlier.values("id", "name"), lambda page: page)

    @described(body=ContinueRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """Let a member continue as one of them."""
        project, names = self.member.project, self.body(ContinueRequest)
        continue_as(
            member=get_object_or_404(project.members, user__username=names["member"]),
            annotator=get_object_or_404(project.annotators, name=names["annotator"]),
            confirmed=names["confirmed"],
        )
        return Response(status=204)


def _reply(project_import: Arrival) -> dict[str, Any]:
    job = project_import.job
    return {
        "id": project_import.pk,
        "state": job.state if job else "done" if project_import.finished else "cancelled",
        "progress": job.progress if job else float(project_import.finished),
        "error": job.error if job else "",
        "project": project_import.project_id if project_import.finished else None,
    }
