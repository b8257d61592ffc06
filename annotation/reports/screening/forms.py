from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.core.eligibility import judges_of
from annotation.models import ListOrder
from annotation.screening.listing import MAX_PAIRS
from annotation.screening.phases import MAX_QUESTION_CHARACTERS, usual_question
from corpora.models import Project, Scope
from corpora.models.projects import HIGHEST_MIN_WORDS


class ScreenersForm(forms.Form):
    screeners = forms.TypedMultipleChoiceField(
        label=_("Who screens"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("With nobody ticked, everyone who judges shares the work."),
    )

    def __init__(self, data: Any, project: Project, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["screeners"].choices = [(judge.pk, judge.name) for judge in judges_of(project)]  # type: ignore[attr-defined]


class ScreeningForm(ScreenersForm):
    question = forms.CharField(
        label=_("The question"),
        max_length=MAX_QUESTION_CHARACTERS,
        widget=forms.Textarea({"rows": 2, "dir": "auto"}),
        help_text=_("Make it one that every alignment passes."),
    )
    best = forms.IntegerField(
        label=_("Only the best so many pairs"),
        min_value=1,
        max_value=MAX_PAIRS,
        required=False,
        help_text=_("Empty takes all, whatever they score."),
    )
    order = forms.ChoiceField(label=_("List the candidates"), choices=ListOrder)
    overlap_percent = forms.IntegerField(
        label=_("Overlap, in percent"),
        min_value=0,
        max_value=100,
        help_text=_("Two people screen this share, which gives their agreement."),
    )
    scope = forms.ChoiceField(label=_("Pair segments"), choices=Scope)
    min_words = forms.IntegerField(
        label=_("Minimum of content words"), min_value=0, max_value=HIGHEST_MIN_WORDS
    )

    field_order = ["question", "best", "order", "scope", "min_words", "screeners", "overlap_percent"]

    def __init__(self, data: Any, project: Project) -> None:
        usual = {"scope": project.scope, "min_words": project.min_words, "overlap_percent": 0}
        super().__init__(data, project, initial=usual | {"question": usual_question(project)})
