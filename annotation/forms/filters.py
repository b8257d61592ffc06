"""Narrowing one's history, and the disputes."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.guidelines.tagging import labels_of
from annotation.history import MAX_QUERY
from annotation.models import Standing
from corpora.models import Project
from storage.ids import LARGEST_ID


class _SearchForm(forms.Form):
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
        widget = forms.Select({"aria-label": label})
        self.fields[name] = forms.ChoiceField(
            choices=[("", anything), *choices], required=False, widget=widget
        )

    def chosen(self) -> dict[str, Any]:
        """A filter that no longer makes sense, as in an old bookmark, is left out."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


class HistoryFilters(_SearchForm):
    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        labels = [*labels_of(project).items(), (Standing.SURPLUS, Standing.SURPLUS.label)]
        self.add_choice("label", _("Label"), _("Any label"), labels)


class DisputeFilters(_SearchForm):
    pair = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_ID)

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        topics = project.topics.published().order_by("name").values_list("name", "name")
        people = project.annotators.filter(assignments__isnull=False).distinct().order_by("name")
        kinds: list[tuple[str, Any]] = [
            ("opposed", _("Aligned against not")),
            ("unsure", _("Someone was unsure")),
        ]
        if project.with_partial:
            kinds.append(("degree", _("%(similar)s against %(partial)s") % project.label_names))
        self.add_choice("topic", _("Topic"), _("Any topic"), topics)
        self.add_choice("annotator", _("Annotator"), _("Any annotator"), people.values_list("name", "name"))
        self.add_choice("kind", _("Disagreement"), _("Any disagreement"), kinds)
