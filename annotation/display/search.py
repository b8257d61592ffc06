"""Finding pairs by the words in their passages or notes."""

from typing import Any

from django import forms
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from common.long_select import LongSelect

MAX_QUERY = 200


def has_word(word: str, *fields: str) -> Q:
    return Q(*[(f"{field}__icontains", word) for field in fields], _connector=Q.OR)


class SearchForm(forms.Form):
    q = forms.CharField(
        required=False,
        max_length=MAX_QUERY,
        widget=forms.SearchInput(
            {
                "class": "grow",
                "dir": "auto",
                "data-keys": "/",
                "aria-label": _("Search"),
                "placeholder": _("Words in the passages or notes"),
            }
        ),
    )
    noted = forms.BooleanField(required=False)

    def add_choice(self, name: str, label: Any, anything: Any, choices: Any) -> None:
        widget = LongSelect({"aria-label": label})
        self.fields[name] = forms.ChoiceField(
            choices=[("", anything), *choices], required=False, widget=widget
        )

    def chosen(self) -> dict[str, Any]:
        """A filter that no longer makes sense, as in an old bookmark, is left out."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


class SearchQuery(serializers.Serializer):
    q = serializers.CharField(
        max_length=MAX_QUERY, required=False, allow_blank=True, help_text="Words in the passages or notes."
    )
    noted = serializers.BooleanField(default=False, help_text="Only those with a note.")
