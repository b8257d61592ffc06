"""What requests are made of."""

import math
from typing import Any

from django.forms import BaseForm
from rest_framework import serializers

from common.ids import LARGEST_ID

DEFAULT_LIMIT, MAX_LIMIT = 100, 1000


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=LARGEST_ID, **options)


class Number(serializers.FloatField):
    """Refuses "nan" and "inf", which would pass or break any comparison."""

    def to_internal_value(self, data: Any) -> float:
        number = super().to_internal_value(data)
        if not math.isfinite(number):
            self.fail("invalid")
        return number


class PageQuery(serializers.Serializer):
    limit = serializers.IntegerField(
        min_value=1, max_value=MAX_LIMIT, default=DEFAULT_LIMIT, help_text="How many to give."
    )
    offset = serializers.IntegerField(
        min_value=0, max_value=LARGEST_ID, default=0, help_text="How many to pass over."
    )


def cleaned(form: BaseForm, **renamed: str) -> dict[str, Any]:
    """Holds a request to the rules of its page's form. `renamed` gives the API's names for its fields."""
    if not form.is_valid():
        names = {"__all__": "non_field_errors"} | renamed
        errors = {names.get(name, name): list(map(str, each)) for name, each in form.errors.items()}
        raise serializers.ValidationError(errors)
    return form.cleaned_data
