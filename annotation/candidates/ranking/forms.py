from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from aligner.methods import METHODS
from annotation.models import Ranking
from corpora.models import Project, Scope
from corpora.models.projects import HIGHEST_MIN_WORDS


class RankingForm(forms.Form):
    method = forms.ChoiceField(
        label=_("Score pairs by"),
        choices=[
            (each.name, each.label) for each in sorted(METHODS.values(), key=lambda each: not each.learns)
        ],
    )
    scope = forms.ChoiceField(label=_("Pair segments"), choices=Scope)
    min_words = forms.IntegerField(
        label=_("Minimum of content words"),
        min_value=0,
        max_value=HIGHEST_MIN_WORDS,
        help_text=_("Shorter segments are kept, but not paired."),
    )
    accepts_identical = forms.BooleanField(
        label=_("Accept identical passages without votes"),
        required=False,
        help_text=_("They are marked so in exports, and stay out of kappa."),
    )
    semantic = forms.BooleanField(
        label=_("Let the adaptive method use meaning too"),
        required=False,
        help_text=_("Sentence embeddings; slower, and the default model is for English."),
    )

    def __init__(self, data: Any, project: Project) -> None:
        latest = project.rankings.order_by("pk").defer("curve").last() or Ranking(
            method=Ranking.LEARNING_METHOD
        )
        again = {
            "method": latest.method,
            "accepts_identical": latest.accepts_identical,
            "semantic": latest.learns and bool(latest.semantic_model),
        }
        super().__init__(data, initial={"scope": project.scope, "min_words": project.min_words, **again})


class SelectionForm(forms.Form):
    """The page shows all three measures and keeps them in step; `by` names the one that the lead set."""

    by = forms.ChoiceField(choices=[(name, name) for name in ("threshold", "count", "hours")])
    threshold = forms.FloatField(min_value=0, required=False)
    count = forms.IntegerField(min_value=0, required=False)
    hours = forms.FloatField(min_value=0, max_value=10**7, required=False)

    def clean(self) -> dict[str, Any]:
        by = self.cleaned_data.get("by", "")
        value = self.cleaned_data.get(by)
        if not self.errors and (value is None or (value == 0 and by != "threshold")):
            raise forms.ValidationError(_("Give a threshold, or a number of pairs or hours above zero."))
        return {by: value}
