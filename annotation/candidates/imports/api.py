"""Imports of pairs, votes and gold. They go through the same steps as uploads of documents."""

from dataclasses import asdict
from typing import TypedDict

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.candidates.imports.asking import Askable, ask_the_team, askable
from annotation.candidates.imports.importing import start_import
from annotation.candidates.imports.options import KINDS, LABELS, ROLES, SETTLING, check_among, check_cutoffs
from annotation.candidates.imports.undoing import Undoable, undo_import, undoable
from common.api.describing import described
from common.api.fields import Id
from common.ids import LARGEST_ID
from corpora.access import LeadAPIView
from corpora.api import uploads
from corpora.models import Project, Upload, UploadKind
from corpora.readers.options import check_encoding


class ImportOptions(uploads.Options):
    settle = serializers.ChoiceField(
        list(SETTLING), required=False, help_text="For pairs with votes or gold that the team has not begun."
    )
    annotators = serializers.ListField(
        child=serializers.CharField(max_length=1000), required=False, help_text="The columns of a wide sheet."
    )
    labels = serializers.DictField(
        child=serializers.ChoiceField(LABELS), required=False, help_text="What the table's own labels mean."
    )
    topic = uploads.name_field("For texts that the project lacks; otherwise the file's name.")
    skip_bad_rows = serializers.BooleanField(required=False)
    cutoff = serializers.FloatField(required=False, help_text="Of graded labels, the lowest that is similar.")
    partial_cutoff = serializers.FloatField(required=False, help_text="The lowest grade that is partial.")

    def validate(self, attrs: dict) -> dict:
        check_among(attrs.get("columns", {}), ROLES)
        check_encoding(attrs.get("encoding", "utf-8"))
        check_cutoffs(attrs.get("cutoff"), attrs.get("partial_cutoff"))
        return attrs


class ImportRequest(uploads.PreviewChoice):
    kind = serializers.ChoiceField(KINDS)
    file = serializers.FileField(allow_empty_file=True)
    options = ImportOptions(required=False)


class ImportChange(serializers.Serializer):
    options = ImportOptions(help_text="They replace the earlier ones.")


class _OfEarlierWork(uploads.UploadsBase):
    def uploads(self) -> QuerySet[Upload]:
        return self.member.project.uploads.of_earlier_work()


class ImportsView(_OfEarlierWork, uploads.UploadsView):
    @described(uploads.UploadReply, body=ImportRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Send a table as multipart form data, then poll until the state is `previewed` or `imported`."""
        body = self.body(ImportRequest)
        body["file"] = (body["file"].name, body["file"])
        return self.accepted(start_import(project=self.member.project, **body))


class ImportView(_OfEarlierWork, uploads.UploadView):
    @described(uploads.UploadReply, body=ImportChange, status=202)
    def put(self, request: Request, project_id: int, upload_id: int) -> Response:
        """Read the same table again with other options, for a new preview."""
        return self.read_again(ImportChange)


class ConfirmImportView(_OfEarlierWork, uploads.ConfirmView):
    pass


class UndoImportView(uploads.UploadsBase):
    def uploads(self) -> QuerySet[Upload]:
        """Also those that came in a project file, without their jobs."""
        return self.member.project.uploads.exclude(kind=UploadKind.DOCUMENTS)

    @described(Undoable)
    def get(self, request: Request, project_id: int, upload_id: int) -> Response:
        """What undoing this import would take back: nothing, once it is undone."""
        return Response(asdict(undoable(self.upload())))

    @described()
    def post(self, request: Request, project_id: int, upload_id: int) -> Response:
        """Take back its labels, and the pairs that nobody has begun. The texts that it added stay."""
        undo_import(lead=self.member, upload=self.upload())
        return Response(status=204)


class AskQuery(serializers.Serializer):
    upload = Id(required=False, help_text="Only this import's pairs.")


class AskRequest(AskQuery):
    count = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="Only so many, drawn at random."
    )
    knows_labels = serializers.BooleanField(default=False, help_text="You are then never asked these pairs.")


class Asked(TypedDict):
    pairs: int


def import_in(project: Project, upload_id: int | None) -> Upload | None:
    return get_object_or_404(project.uploads.filter(kind__in=KINDS), pk=upload_id) if upload_id else None


class AskView(LeadAPIView):
    @described(Askable, query=AskQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The imported pairs that were taken as they are, and who may still be asked them."""
        project = self.member.project
        return Response(asdict(askable(project, import_in(project, self.query(AskQuery).get("upload")))))

    @described(Asked, body=AskRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """Put them to those who never saw their labels. They leave the results until they are judged."""
        body = self.body(AskRequest)
        upload = import_in(self.member.project, body.pop("upload", None))
        return Response({"pairs": ask_the_team(lead=self.member, upload=upload, **body)})
