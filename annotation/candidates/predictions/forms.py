from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.candidates.imports.forms import LabelsForm
from annotation.models import OwnModel
from annotation.models.own_models import LONGEST_MODEL_NAME

_COLUMN_LABELS = {
    "score": _("Score"),
    "label": _("Label"),
    "a": _("First segment's id"),
    "b": _("Second segment's id"),
    "text_a": _("First text"),
    "text_b": _("Second text"),
    "item": _("Item"),
    "topic": _("Topic"),
    "model": _("Model"),
}


def _model_field() -> forms.CharField:
    return forms.CharField(
        label=_("Name of the model"),
        required=False,
        max_length=LONGEST_MODEL_NAME,
        help_text=_("As a paper should name it. Otherwise the table's model column, or the file's name."),
    )


class TableForm(forms.Form):
    file = forms.FileField(
        label=_("File"), allow_empty_file=True, error_messages={"required": _("Choose a file.")}
    )
    model = _model_field()


class PredictionOptionsForm(LabelsForm):
    model = _model_field()
    replace = forms.BooleanField(label=_("Replace all its earlier predictions"), required=False)
    skip_bad_rows = forms.BooleanField(label=_("Leave out rows that can't be used"), required=False)
    field_order = ["model", "replace", "encoding", "skip_bad_rows"]

    def __init__(self, data: Any, options: Mapping[str, Any], report: Mapping[str, Any]) -> None:
        super().__init__(data, options)
        self.offer_columns(_COLUMN_LABELS, [report])
        self.offer_meanings(options, report)


class SettingsForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=LONGEST_MODEL_NAME)
    cutoff = forms.FloatField(
        label=_("Cutoff"),
        required=False,
        help_text=_("The score from which it aligns a pair. If empty, the middle of its scale."),
    )
    feeds_aligner = forms.BooleanField(
        label=_("Let the aligner use it"),
        required=False,
        help_text=_("The aligner learns from the team's labels how far to trust it."),
    )

    def __init__(self, data: Any, model: OwnModel) -> None:
        super().__init__(data, initial={name: getattr(model, name) for name in self.base_fields})
        if model.gives_labels:
            del self.fields["cutoff"]
