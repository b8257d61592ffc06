"""Narrowing the disputes."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.display.search import SearchForm
from common.ids import LARGEST_ID
from corpora.models import Project


class DisputeFilters(SearchForm):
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
