"""What the requests and replies of several features are made of."""

import datetime
from typing import Annotated, Any, Literal, TypedDict

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from annotation.core.voting import MAX_NOTE_CHARACTERS
from common.api.fields import Id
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
