"""Finding two documents to compare, and a passage's nearest others."""

from typing import Annotated, Any, Literal, TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.describing import described
from accounts.api.fields import Id
from annotation.models import Annotator
from annotation.sidebyside import couples
from annotation.sidebyside.couples import Key
from annotation.sidebyside.listing import begun_keys, couple_standings, upcoming_keys
from annotation.sidebyside.nearest import nearest
from annotation.sidebyside.proposals import proposed_with
from corpora.access import ProjectAPIView
from corpora.models import Segment


class CoupleQuery(serializers.Serializer):
    document = Id(required=False, help_text="Lists it with each document that it can be compared with.")


class ListedCouple(TypedDict):
    documents: Annotated[tuple[int, int], "Their ids, the first side first."]
    finishers: Annotated[list[str], "Who has finished them."]
    own: Literal["not_begun", "draft", "finished", "reopened"]


class NearSegment(TypedDict):
    id: int
    name: str
    document: int
    text: str
    proposed: Annotated[bool, "Whether you have proposed the two as a pair."]


class _CoupleList(ProjectAPIView):
    def shown(self, keys: list[Key]) -> list[dict[str, Any]]:
        rows = couple_standings(self.member, couples.couples_of(self.member.project, keys))
        return [{"documents": [each.pk for each in row.pop("couple").documents], **row} for row in rows]


class ComparisonsView(_CoupleList):
    @described(page_of=ListedCouple, query=CoupleQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The couples of documents that somebody has begun, the latest first."""
        project, wanted = self.member.project, self.asked(CoupleQuery)
        if "document" not in wanted:
            return self.page(begun_keys(project), self.shown)
        one = get_object_or_404(couples.documents_of(project), pk=wanted["document"])
        others = couples.counterparts(project, one).values_list("pk", flat=True)
        return self.page(others, lambda page: self.shown([(one.pk, other) for other in page]))


class NextComparisonsView(_CoupleList):
    @described(page_of=ListedCouple)
    def get(self, request: Request, project_id: int) -> Response:
        """The next few couples for you to take, or, if you don't judge, that nobody has begun."""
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
