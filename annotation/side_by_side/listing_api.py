"""Finding two documents to compare, and a passage's nearest others."""

from typing import Annotated, Any, Literal, TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Annotator
from annotation.side_by_side import document_pairs
from annotation.side_by_side.document_pairs import Key
from annotation.side_by_side.listing import begun_keys, progress_on, upcoming_keys
from annotation.side_by_side.nearest import nearest
from annotation.side_by_side.proposals import proposed_with
from common.api.describing import described
from common.api.fields import Id
from corpora.access import ProjectAPIView
from corpora.models import Segment


class DocumentPairQuery(serializers.Serializer):
    document = Id(required=False, help_text="Lists it with each document that it can be compared with.")


class ListedCouple(TypedDict):
    documents: Annotated[tuple[int, int], "Their ids, the first side first."]
    finishers: Annotated[list[str], "Who has submitted them."]
    own: Literal["not_begun", "draft", "finished", "reopened"]


class NearSegment(TypedDict):
    id: int
    name: str
    document: int
    text: str
    proposed: Annotated[bool, "Whether you have proposed the two as a pair."]


class _DocumentPairList(ProjectAPIView):
    def shown(self, keys: list[Key]) -> list[dict[str, Any]]:
        rows = progress_on(self.member, document_pairs.document_pairs_of(self.member.project, keys))
        return [
            {"documents": [each.pk for each in row.pop("document_pair").documents], **row} for row in rows
        ]


class ComparisonsView(_DocumentPairList):
    @described(page_of=ListedCouple, query=DocumentPairQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The document pairs that somebody has begun, the latest first."""
        project, wanted = self.member.project, self.query(DocumentPairQuery)
        if "document" not in wanted:
            return self.page(begun_keys(project), self.shown)
        one = get_object_or_404(document_pairs.documents_of(project), pk=wanted["document"])
        others = document_pairs.counterparts(project, one).values_list("pk", flat=True)
        return self.page(others, lambda page: self.shown([(one.pk, other) for other in page]))


class NextComparisonsView(_DocumentPairList):
    @described(page_of=ListedCouple)
    def get(self, request: Request, project_id: int) -> Response:
        """The next few document pairs for you to take, or, if you don't judge, that nobody has begun."""
        return self.page(upcoming_keys(self.member), self.shown)


class NearestView(ProjectAPIView):
    @described(page_of=NearSegment)
    def get(self, request: Request, project_id: int, segment_id: int) -> Response:
        """The segments nearest to this one by wording alone, the nearest first."""
        segment = get_object_or_404(Segment.objects.of(self.member.project).current(), pk=segment_id)
        ids, proposed = (
            nearest(self.member.project, segment),
            proposed_with(Annotator.objects.of(self.member), segment),
        )
        found = Segment.objects.filter(pk__in=ids).values("id", "name", "document", "text")
        rows = {row["id"]: row for row in found}
        return self.page(
            [rows[pk] | {"proposed": pk in proposed} for pk in ids if pk in rows], lambda page: page
        )
