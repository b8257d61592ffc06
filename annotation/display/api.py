"""What the routes of several features share: parts of requests and replies, and the screens' base view."""

import datetime
from typing import Annotated, Any, Literal, TypedDict

from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.gzip import gzip_page
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from annotation.core.eligibility import judging_annotator
from annotation.core.voting import MAX_NOTE_CHARACTERS
from annotation.models import Annotator
from common.api.fields import Id
from corpora.access import ProjectAPIView
from corpora.models import Segment

Label = Literal["similar", "partial", "not", "unsure"]
Outcome = Literal["similar", "partial", "not", "disputed"]


class PassageDocument(TypedDict):
    id: int
    name: str
    title: str
    side: str
    source: str
    date: datetime.date | None


class Passage(TypedDict):
    segment: int
    name: str
    text: str
    shared: Annotated[list[tuple[int, int]], "Where the words are that both passages have, in code points."]
    own: Annotated[list[tuple[int, int]], "The words that only this passage has."]
    telling: Annotated[list[tuple[int, int]], "The names and numbers that only this passage has."]
    document: PassageDocument


class ShownPair(TypedDict):
    id: int
    a: Passage
    b: Passage


def version_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**31 - 1, **options)


def note_field() -> serializers.CharField:
    return serializers.CharField(max_length=MAX_NOTE_CHARACTERS, allow_blank=True, default="")


class OwnRequest(serializers.Serializer):
    user = Id(required=False, help_text="If given, the call is refused under any other account.")


def as_own(data: dict[str, Any], user_id: int) -> dict[str, Any]:
    """A page left open may outlive its sign-in, and someone else may then sign in on that browser."""
    if data.pop("user", user_id) != user_id:
        raise PermissionDenied(_("Someone else is signed in now."), "other_user")
    return data


@method_decorator(gzip_page, name="dispatch")
class ScreenView(ProjectAPIView):
    # The screen then says why it is empty, and what was sent late is kept or acknowledged.
    while_archived = True

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        self.annotator = judging_annotator(self.member)
        self.annotator.project = self.member.project

    def read(self, shape: type[OwnRequest]) -> tuple[Annotator, dict[str, Any]]:
        data = self.query(shape) if self.request.method == "GET" else self.body(shape)
        return self.annotator, as_own(data, self.user.pk)


class Outcomes(TypedDict):
    complete: int
    aligned: int
    rejected: int
    disputed: int


class NamedSegment(TypedDict):
    segment: int
    name: str
    text: str


def named_segment(segment: Segment) -> dict[str, Any]:
    return {"segment": segment.pk, "name": segment.name, "text": segment.text}
