from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.core.voting import labels_of
from annotation.team.guidelines.tagging import MAX_NAME, MAX_TAGS, TAG_KEYS
from corpora.forms import MAX_GUIDELINES_CHARACTERS
from corpora.models import Project
from corpora.models.projects import LABEL_NAMES


class GuidelinesForm(forms.Form):
    text = forms.CharField(
        label=_("Guidelines"),
        max_length=MAX_GUIDELINES_CHARACTERS,
        required=False,
        widget=forms.Textarea({"dir": "auto", "rows": 18}),
        help_text=_("Markdown: # headings, **bold**, *italics*, - lists, > quotes, links and tables."),
    )
    summary = forms.CharField(
        label=_("What changed, in a line"),
        max_length=200,
        required=False,
        help_text=_("Annotators are told this, also while they judge."),
    )
    based_on = forms.IntegerField(min_value=1, max_value=2**31 - 1, widget=forms.HiddenInput)


class LabelsForm(forms.Form):
    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data, initial=project.renamed_labels)
        for code in labels_of(project):
            widget = forms.TextInput({"placeholder": LABEL_NAMES[code], "dir": "auto"})
            self.fields[code] = forms.CharField(
                label=LABEL_NAMES[code], max_length=MAX_NAME, required=False, widget=widget
            )


class TagForm(forms.Form):
    code = forms.CharField(required=False, widget=forms.HiddenInput)
    name = forms.CharField(
        max_length=MAX_NAME, required=False, widget=forms.TextInput({"aria-label": _("Tag"), "dir": "auto"})
    )
    key = forms.ChoiceField(
        choices=[("", "–"), *((key, key.upper()) for key in TAG_KEYS)],
        required=False,
        widget=forms.Select({"aria-label": _("Key")}),
    )


TagForms = forms.formset_factory(TagForm, extra=3, max_num=MAX_TAGS, validate_max=True)
