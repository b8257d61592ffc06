"""What several of this app's requests are made of."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from accounts.api.fields import Id
from annotation.history import MAX_QUERY
from annotation.voting import MAX_NOTE_CHARACTERS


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


class SearchQuery(serializers.Serializer):
    q = serializers.CharField(
        max_length=MAX_QUERY, required=False, allow_blank=True, help_text="Words in the passages or notes."
    )
    noted = serializers.BooleanField(default=False, help_text="Only those with a note.")
