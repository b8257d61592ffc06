from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.candidates.imports.options import KINDS, LABELS, SETTLING, check_cutoffs
from common.errors import InputError
from corpora.models import UploadKind
from corpora.uploads.forms import OptionsForm

_COLUMN_LABELS = {
    "text_a": _("First text"),
    "text_b": _("Second text"),
    "a": _("First segment's id"),
    "b": _("Second segment's id"),
    "item": _("Item"),
    "score": _("Score"),
    "topic": _("Topic"),
    "annotator": _("Annotator"),
    "label": _("Label"),
    "note": _("Note"),
}
_UNUSED = {UploadKind.PAIRS: ("annotator", "label", "note"), UploadKind.GOLD: ("annotator",)}


class ImportForm(forms.Form):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in KINDS])
    file = forms.FileField(allow_empty_file=True, error_messages={"required": _("Choose a file.")})


class LabelsForm(OptionsForm):
    """With a choice of meaning for each label that a table uses."""

    def offer_meanings(self, options: Mapping[str, Any], report: Mapping[str, Any]) -> None:
        self._meanings = options.get("labels", {}) | report.get("labels", {})
        for number, (written, label) in enumerate(self._meanings.items()):
            self.fields[f"label_{number}"] = forms.ChoiceField(
                label=_("“%s” means") % written[:40],
                required=False,
                initial=label,
                choices=[("", _("Not known")), *zip(LABELS, LABELS, strict=True)],
            )

    def label_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("label_")]

    def options(self) -> dict[str, Any]:
        given = super().options()
        chosen = {written: given.pop(f"label_{n}", "") for n, written in enumerate(self._meanings)}
        return given | {"labels": {written: label for written, label in chosen.items() if label}}


class WorkOptionsForm(LabelsForm):
    settle = forms.ChoiceField(
        label=_("Pairs that the team has not begun"),
        required=False,
        choices=SETTLING.items(),
        help_text=_("Taken as they are, they are settled at once, or disputed where the votes differ."),
    )
    annotators = forms.MultipleChoiceField(
        label=_("Annotators' columns"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("For a sheet with a column for each annotator. With none ticked, they are found."),
    )
    topic = forms.CharField(
        label=_("Topic for new texts"),
        required=False,
        max_length=200,
        help_text=_("Otherwise the file's name."),
    )
    skip_bad_rows = forms.BooleanField(label=_("Leave out rows that can't be used"), required=False)
    cutoff = forms.FloatField(
        label=_("Lowest grade that is similar"),
        required=False,
        help_text=_("For labels on a scale, such as 4 on one from 0 to 5."),
    )
    partial_cutoff = forms.FloatField(label=_("Lowest grade that is partial"), required=False)
    field_order = ["settle", "annotators", "cutoff", "partial_cutoff", "topic", "encoding", "skip_bad_rows"]

    def __init__(self, data: Any, kind: str, options: Mapping[str, Any], report: Mapping[str, Any]) -> None:
        super().__init__(data, options)
        found, unused = report.get("columns_found", []), _UNUSED.get(UploadKind(kind), ())
        self.offer_columns(
            {role: name for role, name in _COLUMN_LABELS.items() if role not in unused}, [report]
        )
        self.fields["annotators"].choices = [(name, name[:40]) for name in found]  # type: ignore[attr-defined]
        if kind != UploadKind.VOTES or not found or "annotator" in report["columns"]:
            del self.fields["annotators"]
        if kind == UploadKind.PAIRS:
            del self.fields["settle"], self.fields["cutoff"], self.fields["partial_cutoff"]
        self.offer_meanings(options, report)

    def clean_partial_cutoff(self) -> float | None:
        try:
            check_cutoffs(self.cleaned_data.get("cutoff"), self.cleaned_data["partial_cutoff"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return self.cleaned_data["partial_cutoff"]
