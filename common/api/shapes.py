"""Serializers made from dataclasses and typed dictionaries, so that a reply's shape is written once."""

import datetime
import uuid
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints

from django.db.models import Choices
from rest_framework import serializers

_PLAIN: dict[Any, type[serializers.Field]] = {
    bool: serializers.BooleanField,
    int: serializers.IntegerField,
    float: serializers.FloatField,
    str: serializers.CharField,
    datetime.date: serializers.DateField,
    datetime.datetime: serializers.DateTimeField,
    uuid.UUID: serializers.UUIDField,
    Any: serializers.JSONField,
}


def shape(kind: Any) -> type[serializers.Serializer]:
    """A serializer stays as it is. In other classes, `Annotated[int, "…"]` describes a field."""
    return kind if issubclass(kind, serializers.Serializer) else _serializer_for(kind)


@cache
def _serializer_for(kind: type) -> type[serializers.Serializer]:
    # The fields are made when they are needed, which lets a shape hold itself.
    def get_fields(self: serializers.Serializer) -> dict[str, serializers.Field]:
        optional = getattr(kind, "__optional_keys__", ())
        hints = get_type_hints(kind, include_extras=True)
        return {name: _field(hint, required=name not in optional) for name, hint in hints.items()}

    # A dataclass without a docstring is given its signature as one.
    about = None if (kind.__doc__ or "").startswith(f"{kind.__name__}(") else kind.__doc__
    return type(kind.__name__, (serializers.Serializer,), {"get_fields": get_fields, "__doc__": about})


def _field(hint: Any, **options: Any) -> serializers.Field:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _field(parts[0], help_text=parts[1], **options)
    if origin is NotRequired:
        return _field(parts[0], **options)
    if origin in (Union, UnionType):
        (present,) = set(parts) - {NoneType}
        return _field(present, allow_null=True, **options)
    if origin is Literal:
        return serializers.ChoiceField(parts, **options)
    if origin is list:
        return serializers.ListField(child=_field(parts[0]), **options)
    if origin is tuple:
        size = len(parts)
        return serializers.ListField(child=_field(parts[0]), min_length=size, max_length=size, **options)
    if origin is dict:
        return serializers.DictField(child=_field(parts[1]), **options)
    if hint in _PLAIN:
        return _PLAIN[hint](**options)
    if issubclass(hint, Choices):
        return serializers.ChoiceField(hint.values, **options)
    return shape(hint)(**options)
