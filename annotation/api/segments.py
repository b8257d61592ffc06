"""A segment's neighbours, flags on badly cut segments, and cutting them anew."""

from typing import Any, TypedDict

from django.shortcuts import get_object_or_404
from django.utils.decorators import method_decorator
from django.views.decorators.gzip import gzip_page
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.describing import described
from accounts.api.fields import Id
from annotation.api.fields import note_field
from annotation.models import RecutKind
from annotation.recuts import recutting
from annotation.recuts.flags import close_flags, flag_segment, flagged_segments
from annotation.recuts.recutting import MAX_PARTS
from annotation.showing.neighbours import MAX_SEGMENTS, neighbours_of
from corpora.access import LeadAPIView, ProjectAPIView
from corpora.models import Segment


class NeighboursQuery(serializers.Serializer):
    segments = serializers.CharField(default="", allow_blank=True, help_text="Their ids, with commas.")

    def validate_segments(self, text: str) -> list[int]:
        ids = serializers.ListField(child=Id(), max_length=MAX_SEGMENTS)
        return ids.run_validation([each for each in text.split(",") if each])


class FlagRequest(serializers.Serializer):
    note = note_field()


class RecutRequest(serializers.Serializer):
    action = serializers.ChoiceField([*RecutKind.values, "keep"])
    at = serializers.ListField(
        child=serializers.IntegerField(),
        default=list,
        max_length=MAX_PARTS,
        help_text="To split: offsets in its text.",
    )
    other = Id(required=False, help_text="To join: the segment next to it.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["action"] == RecutKind.JOIN and "other" not in attrs:
            raise serializers.ValidationError({"other": self.fields["other"].error_messages["required"]})
        return attrs


class Neighbours(TypedDict):
    before: list[str]
    after: list[str]


class OwnFlag(TypedDict):
    segment: int
    note: str


class Flag(TypedDict):
    author: str
    note: str


class NamedSegment(TypedDict):
    segment: int
    name: str
    text: str


class FlaggedSegment(NamedSegment):
    flags: list[Flag]


class NewSegments(TypedDict):
    results: list[NamedSegment]


def named_segment(segment: Segment) -> dict[str, Any]:
    return {"segment": segment.pk, "name": segment.name, "text": segment.text}


class _SegmentView(ProjectAPIView):
    def segment(self, segment_id: int) -> Segment:
        return get_object_or_404(Segment.objects.of(self.member.project), pk=segment_id)


@method_decorator(gzip_page, name="dispatch")
class NeighboursView(ProjectAPIView):
    @described(dict[str, Neighbours], query=NeighboursQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """By segment id, the text before and after it."""
        return Response(neighbours_of(self.member.project, self.asked(NeighboursQuery)["segments"]))


class FlagView(_SegmentView):
    @described(OwnFlag, body=FlagRequest, status=201)
    def post(self, request: Request, project_id: int, segment_id: int) -> Response:
        """Tell the leads that this segment is badly cut."""
        segment = self.segment(segment_id)
        flag = flag_segment(member=self.member, segment=segment, **self.given(FlagRequest))
        return Response({"segment": segment_id, "note": flag.note}, status=201)


class FlagsView(LeadAPIView):
    @described(page_of=FlaggedSegment)
    def get(self, request: Request, project_id: int) -> Response:
        """The segments with open flags."""
        return self.page(flagged_segments(self.member.project), lambda page: list(map(_with_flags, page)))


def _with_flags(segment: Segment) -> dict[str, Any]:
    flags = [{"author": flag.author.name, "note": flag.note} for flag in segment.flags.all()]
    return named_segment(segment) | {"flags": flags}


class RecutView(_SegmentView):
    leads_only = True

    @described(NewSegments, body=RecutRequest, status=(200, 201))
    def post(self, request: Request, project_id: int, segment_id: int) -> Response:
        """Split, join, exclude, restore or keep a segment, and close its flags. Gives the new ones."""
        subject: dict[str, Any] = {"member": self.member, "segment": self.segment(segment_id)}
        data = self.given(RecutRequest)
        match data["action"]:
            case RecutKind.SPLIT:
                recut = recutting.split_segment(**subject, at=data["at"])
            case RecutKind.JOIN:
                recut = recutting.join_segments(**subject, other=self.segment(data["other"]))
            case RecutKind.EXCLUDE:
                recut = recutting.exclude_segment(**subject)
            case RecutKind.RESTORE:
                recut = recutting.restore_segment(**subject)
            case _:
                close_flags(segment=subject["segment"])
                return Response({"results": []})
        return Response(
            {"results": [named_segment(each) for each in recut.new.order_by("start")]}, status=201
        )
