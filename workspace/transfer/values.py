"""A value from a project file, checked against the field that it is for. A bad one raises one of `BAD`."""

import base64
import json
import math
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.db.backends.base.operations import BaseDatabaseOperations

from common.errors import InputError

BAD = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    OverflowError,
    RecursionError,
    ValidationError,
    InputError,
)

Reader = Callable[[Any], Any]


def reader_for(field: models.Field, shape: Any, nesting: int) -> Reader:
    """For values other than null."""
    if isinstance(field, models.CharField | models.TextField):
        return _text_reader(field)
    if isinstance(field, models.IntegerField):
        # PostgreSQL's ranges on SQLite too, so that what one server takes, any other does.
        low, high = BaseDatabaseOperations.integer_field_ranges[field.get_internal_type()]
        return lambda value: required(value, type(value) is int and low <= value <= high)
    if isinstance(field, models.BooleanField):
        return lambda value: required(value, type(value) is bool)
    if isinstance(field, models.FloatField):
        return lambda value: required(value, type(value) in (int, float) and math.isfinite(value))
    if isinstance(field, models.DateTimeField):
        return _time
    if isinstance(field, models.BinaryField):
        return lambda value: base64.b64decode(value, validate=True)
    if isinstance(field, models.JSONField):
        wanted = shape or (type(field.get_default()) if field.has_default() else object)
        return lambda value: required(value, _is_storable(value, nesting) and _has_shape(value, wanted))
    return lambda value: field.clean(required(value, type(value) is str), None)


def required(value: Any, is_right: bool) -> Any:
    if not is_right:
        raise ValueError
    return value


def _text_reader(field: models.Field) -> Reader:
    choices = {choice for choice, _name in field.flatchoices} | ({""} if field.blank else set())
    if field.choices:
        return lambda value: required(value, value in choices)
    longest = field.max_length or math.inf
    return lambda value: required(
        value, type(value) is str and len(value) <= longest and _is_storable(value, 0)
    )


def _time(value: str) -> datetime:
    time = datetime.fromisoformat(value)
    return required(time, time.tzinfo is not None and 1900 < time.year < 9000).astimezone(UTC)


def _is_storable(value: Any, nesting: int) -> bool:
    """PostgreSQL refuses NUL, a lone surrogate and a number that JSON lacks."""
    if isinstance(value, str):
        return "\0" not in value and (value.isascii() or bool(value.encode()))
    if isinstance(value, list | dict):
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        return nesting > 0 and all(_is_storable(part, nesting - 1) for part in parts)
    return bool(json.dumps(value, allow_nan=False))


def _has_shape(value: Any, shape: Any) -> bool:
    match shape:
        case list():
            return isinstance(value, list) and all(_has_shape(item, shape[0]) for item in value)
        case tuple():
            return isinstance(value, list) and len(value) == len(shape) and all(map(_has_shape, value, shape))
        case dict():
            return isinstance(value, dict) and all(_has_shape(item, shape[str]) for item in value.values())
        case type():
            return isinstance(value, shape)
    # A function that builds what the value describes, and raises if it can't.
    return shape(value) is not None
