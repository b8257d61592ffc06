"""Flags on badly cut segments, and resegmenting."""

from typing import Any, TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.display.api import NamedSegment, named_segment, note_field
from annotation.models import ResegmentKind
from annotation.team.resegmenting import changes
from annotation.team.resegmenting.changes import MAX_PARTS
from annotation.team.resegmenting.flags import close_flags, flag_segment, flagged_segments
from common.api.describing import described
from common.api.fields import Id
from corpora.access import LeadAPIView, ProjectAPIView
from corpora.models import Segment


class FlagRequest(serializers.Serializer):
    note = note_field()


class RecutRequest(serializers.Serializer):
    action = serializers.ChoiceField([*ResegmentKind.values, "keep"])
    at = serializers.ListField(
        child=serializers.IntegerField(),
        default=list,
        max_length=MAX_PARTS,
        help_text="To split: offsets in its text.",
    )
    other = Id(required=False, help_text="To join: the segment next to it.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["action"] == ResegmentKind.JOIN and "other" not in attrs:
            raise serializers.ValidationError({"other": self.fields["other"].error_messages["required"]})
        return attrs


class OwnFlag(TypedDict):
    segment: int
    note: str


class Flag(TypedDict):
    author: str
    note: str


class FlaggedSegment(NamedSegment):
    flags: list[Flag]


class NewSegments(TypedDict):
    results: list[NamedSegment]


class _SegmentView(ProjectAPIView):
    def segment(self, segment_id: int) -> Segment:
        return get_object_or_404(Segment.objects.of(self.member.project), pk=segment_id)


class FlagView(_SegmentView):
    @described(OwnFlag, body=FlagRequest, status=201)
    def post(self, request: Request, project_id: int, segment_id: int) -> Response:
        """Tell the leads that this segment is badly cut."""
        segment = self.segment(segment_id)
        flag = flag_segment(member=self.member, segment=segment, **self.body(FlagRequest))
        return Response({"segment": segment_id, "note": flag.note}, status=201)


class FlagsView(LeadAPIView):
    @described(page_of=FlaggedSegment)
    def get(self, request: Request, project_id: int) -> Response:
        """The segments with open flags."""
        return self.page(flagged_segments(self.member.project), lambda page: list(map(_with_flags, page)))


def _with_flags(segment: Segment) -> dict[str, Any]:
    flags = [{"author": flag.author.name, "note": flag.note} for flag in segment.flags.all()]
    return named_segment(segment) | {"flags": flags}


class ResegmentView(_SegmentView):
    leads_only = True

    @described(NewSegments, body=RecutRequest, status=(200, 201))
    def post(self, request: Request, project_id: int, segment_id: int) -> Response:
        """Split, join, exclude, restore or keep a segment, and close its flags. Gives the new ones."""
        subject: dict[str, Any] = {"member": self.member, "segment": self.segment(segment_id)}
        data = self.body(RecutRequest)
        match data["action"]:
            case ResegmentKind.SPLIT:
                change = changes.split_segment(**subject, at=data["at"])
            case ResegmentKind.JOIN:
                change = changes.join_segments(**subject, other=self.segment(data["other"]))
            case ResegmentKind.EXCLUDE:
                change = changes.exclude_segment(**subject)
            case ResegmentKind.RESTORE:
                change = changes.restore_segment(**subject)
            case _:
                close_flags(segment=subject["segment"])
                return Response({"results": []})
        return Response(
            {"results": [named_segment(each) for each in change.new.order_by("start")]}, status=201
        )
