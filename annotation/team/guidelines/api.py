"""The guidelines, their versions and examples, and the project's labels and tags."""

from datetime import datetime
from typing import Annotated, Any, TypedDict

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import models
from annotation.core.voting import labels_of
from annotation.display.api import Label, ShownPair, note_field, version_field
from annotation.judging.news import note_read
from annotation.team.guidelines import guidance
from annotation.team.guidelines.tagging import MAX_NAME, MAX_TAGS, rename_labels, set_tags
from common.api.describing import described
from common.api.fields import Id
from corpora.access import LeadAPIView, ProjectAPIView, require_lead
from corpora.forms import MAX_GUIDELINES_CHARACTERS
from corpora.models import Project


class VersionQuery(serializers.Serializer):
    version = version_field(required=False)


class ReadRequest(serializers.Serializer):
    version = version_field()


class GuidelinesRequest(serializers.Serializer):
    text = serializers.CharField(
        max_length=MAX_GUIDELINES_CHARACTERS, allow_blank=True, help_text="Markdown."
    )
    summary = serializers.CharField(max_length=200, allow_blank=True, default="")
    based_on = version_field(help_text="The version that you edited.")


class ExampleRequest(serializers.Serializer):
    pair = Id(source="pair_id")
    explanation = note_field()


class TagRequest(serializers.Serializer):
    code = serializers.CharField(max_length=50, required=False, help_text="Given to rename a tag.")
    name = serializers.CharField(max_length=MAX_NAME)
    key = serializers.CharField(max_length=1)


class LabelsRequest(serializers.Serializer):
    labels = serializers.DictField(
        child=serializers.CharField(max_length=MAX_NAME, allow_blank=True), default=dict
    )
    tags = serializers.ListField(child=TagRequest(), required=False, max_length=MAX_TAGS)


class ListedVersion(TypedDict):
    number: int
    summary: str
    author: str
    created_at: datetime


class SavedVersion(TypedDict):
    version: int


class Guidelines(SavedVersion):
    text: Annotated[str, "Markdown."]
    versions: list[ListedVersion]


class Pinned(TypedDict):
    id: int
    added_in: Annotated[int, "The version of the guidelines."]


class Example(Pinned):
    label: Label
    explanation: str
    pair: ShownPair


class Tag(TypedDict):
    code: str
    name: str
    key: str


class Labels(TypedDict):
    labels: dict[str, str]
    tags: list[Tag]


class GuidelinesView(ProjectAPIView):
    @described(Guidelines, query=VersionQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The text of the current version, or of `version`, and the list of versions."""
        project = self.member.project
        query = self.query(VersionQuery)
        version = guidance.version_of(project, query.get("version", project.guidelines_version))
        versions = project.guideline_versions.order_by("number").values(
            "number", "summary", "author", "created_at"
        )
        return Response({"version": version.number, "text": version.text, "versions": list(versions)})

    @described(SavedVersion, body=GuidelinesRequest, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Save a new version. For leads."""
        require_lead(self.member)
        data = self.body(GuidelinesRequest)
        return Response({"version": guidance.revise_guidelines(member=self.member, **data)}, status=201)


class ReadView(ProjectAPIView):
    @described(body=ReadRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """Say that you have read this version. Your votes then record it."""
        body = self.body(ReadRequest)
        version = guidance.version_of(self.member.project, body["version"])
        note_read(annotator=models.Annotator.objects.of(self.member), version=version.number)
        return Response(status=204)


class ExamplesView(ProjectAPIView):
    @described(page_of=Example, query=VersionQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The pinned examples. Fetching them makes your votes on those pairs final."""
        query = self.query(VersionQuery)
        version = query.get("version", self.member.project.guidelines_version)
        return self.page(guidance.open_examples(self.member, version), lambda page: page)

    @described(Pinned, body=ExampleRequest, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Pin a settled pair, which makes a new version. For leads."""
        require_lead(self.member)
        example = guidance.pin_example(member=self.member, **self.body(ExampleRequest))
        return Response({"id": example.pk, "added_in": example.added_in}, status=201)


class UnpinView(LeadAPIView):
    @described()
    def post(self, request: Request, project_id: int, example_id: int) -> Response:
        """Take an example out of the guidelines, which makes a new version."""
        example = get_object_or_404(models.Example, pair__project=project_id, pk=example_id)
        guidance.unpin_example(member=self.member, example=example)
        return Response(status=204)


class LabelsView(ProjectAPIView):
    @described(Labels)
    def get(self, request: Request, project_id: int) -> Response:
        """The labels' names by code, and the tags. A tag with no key is no longer offered."""
        return Response(_labels(self.member.project))

    @described(Labels, body=LabelsRequest)
    @transaction.atomic
    def post(self, request: Request, project_id: int) -> Response:
        """Rename labels, and set the tags that are offered. For leads."""
        require_lead(self.member)
        data, project = self.body(LabelsRequest), self.member.project
        rename_labels(project=project, names=data["labels"])
        if "tags" in data:
            set_tags(project=project, tags=data["tags"])
        return Response(_labels(project))


def _labels(project: Project) -> dict[str, Any]:
    return {"labels": labels_of(project), "tags": list(project.tags.values("code", "name", "key"))}
