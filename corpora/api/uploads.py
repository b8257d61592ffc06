"""Uploads of documents. The base classes also serve the imports of earlier work."""

import json
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.describing import described
from common.api.fields import Id
from common.api.shapes import shape
from common.errors import InputError
from corpora.access import LeadAPIView
from corpora.api.reports import Report
from corpora.models import Upload
from corpora.readers import DATE_ORDERS, RULES
from corpora.readers.decoding import storable
from corpora.readers.options import COPIES, FOLDERS, HEADERS
from corpora.uploads import lifecycle


def name_field(help_text: str = "") -> serializers.CharField:
    return serializers.CharField(max_length=200, required=False, help_text=help_text)


class Options(serializers.Serializer):
    """A JSON object, which in a multipart request is one field's text. A misspelt option is refused."""

    encoding = name_field("Detected for each file, unless named.")
    columns = serializers.DictField(
        child=serializers.CharField(allow_blank=True, max_length=1000),
        required=False,
        help_text="A column's name, or number from 1, by role. An empty name gives the role to no column.",
    )
    sheet = name_field("A workbook's sheet, by name or number; otherwise the one whose header fits best.")
    header = serializers.ChoiceField(HEADERS, required=False, help_text="Whether a table has one.")

    def get_value(self, dictionary: Any) -> Any:
        return dictionary.get(self.field_name, serializers.empty)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, str):
            try:
                data = json.loads(data)
            except (ValueError, RecursionError):
                raise serializers.ValidationError(_("The options are not valid JSON.")) from None
        if isinstance(data, dict):
            if unknown := [name for name in data if name not in self.fields]:
                raise serializers.ValidationError(_("Unknown option %r.") % unknown[0])
            keys = (key for value in data.values() if isinstance(value, dict) for key in value)
            if any(key != storable(key) for key in keys):
                raise serializers.ValidationError(_("A name holds a character that can't be stored."))
        return super().to_internal_value(data)


class _ReadingOptions(Options):
    rule = serializers.ChoiceField(list(RULES), required=False, help_text="How text marks its paragraphs.")
    date_order = serializers.ChoiceField(list(DATE_ORDERS), required=False)
    copies = serializers.ChoiceField(
        COPIES,
        required=False,
        help_text="For texts that the project holds under other names. The default is `leave-out` with a "
        "preview, and else `keep-named`, which leaves out only those that come without a name.",
    )


class FileOptions(_ReadingOptions):
    topic = name_field("In place of the topic that the path implies.")
    side = name_field("In place of the side that the path implies.")
    leave_out = serializers.BooleanField(required=False)


class UploadOptions(_ReadingOptions):
    folders = serializers.ChoiceField(FOLDERS, required=False, help_text="What folders stand for.")
    first_side = name_field()
    topic = name_field("For documents that get none from a column or a folder.")
    by_file = serializers.DictField(
        child=FileOptions(), required=False, help_text="Options for single files, by their reported path."
    )


class PreviewChoice(serializers.Serializer):
    preview = serializers.BooleanField(default=True, help_text="If false, it is imported straight away.")

    def to_internal_value(self, data: Any) -> Any:
        # A form's missing checkbox counts as false, which would skip the preview unasked.
        given = super().to_internal_value(data)
        return given if "preview" in data else given | {"preview": True}


class UploadRequest(PreviewChoice):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), allow_empty=False)
    paths = serializers.ListField(
        child=serializers.CharField(max_length=2000),
        required=False,
        help_text="A path for each file, where folders matter.",
    )
    options = UploadOptions(required=False)


class PasteRequest(PreviewChoice):
    text = serializers.CharField(trim_whitespace=False)
    name = name_field("The document's name; without one, its first words.")
    topic = name_field()
    side = name_field()


class UploadChange(serializers.Serializer):
    options = UploadOptions(help_text="They replace the earlier ones.")


class ConfirmRequest(serializers.Serializer):
    job = Id(
        required=False, help_text="The preview's job. If the files were read again since, it is refused."
    )


class UploadSummary(serializers.ModelSerializer):
    name = serializers.CharField(source="__str__")
    state = serializers.ChoiceField(["reading", "previewed", "importing", "imported", "failed", "cancelled"])
    progress = serializers.FloatField(source="job.progress")
    error = serializers.CharField(source="job.error", allow_blank=True)

    class Meta:
        model = Upload
        fields = ["id", "kind", "name", "state", "job", "progress", "error", "created_at", "published_at"]


@extend_schema_field(shape(Report))
class ReportField(serializers.JSONField):
    """Described by its shape, but passed on as it is stored."""


class UploadReply(UploadSummary):
    options = serializers.DictField(help_text="As they were given.")
    report = ReportField()

    class Meta(UploadSummary.Meta):
        fields = [*UploadSummary.Meta.fields, "options", "report"]


class UploadsBase(LeadAPIView):
    def uploads(self) -> QuerySet[Upload]:
        return self.member.project.uploads.of_documents()

    def upload(self) -> Upload:
        return get_object_or_404(self.uploads(), pk=self.kwargs["upload_id"])

    def accepted(self, upload: Upload) -> Response:
        return Response(UploadReply(upload).data, status=202)


class UploadsView(UploadsBase):
    @described(page_of=UploadSummary)
    def get(self, request: Request, project_id: int) -> Response:
        """What has been sent, the latest first."""
        return self.page(self.uploads().defer("report"), UploadSummary)

    @described(UploadReply, body=UploadRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Upload files as multipart form data, then poll until the state is `previewed` or `imported`."""
        body = self.body(UploadRequest)
        paths = body.get("paths") or [file.name for file in body["files"]]
        if len(paths) != len(body["files"]):
            raise InputError(_("Give as many paths as files, or none."))
        files = list(zip(paths, body["files"], strict=True))
        return self.accepted(
            lifecycle.start_upload(
                project=self.member.project,
                files=files,
                options=body.get("options"),
                preview=body["preview"],
            )
        )


class PasteView(UploadsBase):
    @described(UploadReply, body=PasteRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Upload one document as text."""
        return self.accepted(lifecycle.paste_text(project=self.member.project, **self.body(PasteRequest)))


class UploadView(UploadsBase):
    @described(UploadReply)
    def get(self, request: Request, project_id: int, upload_id: int) -> Response:
        """Its state and its report, which is the preview or what was imported."""
        return Response(UploadReply(self.upload()).data)

    @described(UploadReply, body=UploadChange, status=202)
    def put(self, request: Request, project_id: int, upload_id: int) -> Response:
        """Read the same files again with other options, for a new preview."""
        return self.read_again(UploadChange)

    def read_again(self, change: type[serializers.Serializer]) -> Response:
        upload = self.upload()
        lifecycle.read_again(upload=upload, options=self.body(change)["options"])
        return self.accepted(upload)

    @described()
    def delete(self, request: Request, project_id: int, upload_id: int) -> Response:
        """Discard what has not been imported."""
        lifecycle.discard_upload(upload=self.upload())
        return Response(status=204)


class ConfirmView(UploadsBase):
    @described(UploadReply, body=ConfirmRequest, status=202)
    def post(self, request: Request, project_id: int, upload_id: int) -> Response:
        """Import what the preview shows."""
        upload = self.upload()
        lifecycle.confirm_upload(upload=upload, preview_id=self.body(ConfirmRequest).get("job"))
        return self.accepted(upload)
