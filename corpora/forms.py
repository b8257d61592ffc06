from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.errors import InputError
from corpora.goals import MOST_HOURS, check_goal
from corpora.models import Goal, Project, Role, Unit
from corpora.text.languages import language_names

MAX_GUIDELINES_CHARACTERS = 100_000


class ProjectForm(forms.ModelForm):
    language = forms.ChoiceField(
        label=_("Language"),
        choices=lambda: language_names().items(),
        initial="en",
        error_messages={"invalid_choice": _("Unknown language code “%(value)s”. Choose one from the list.")},
    )
    unit = forms.ChoiceField(label=_("Align"), choices=Unit, initial=Unit.PARAGRAPH, widget=forms.RadioSelect)
    guidelines = forms.CharField(
        label=_("Guidelines"),
        max_length=MAX_GUIDELINES_CHARACTERS,
        required=False,
        widget=forms.Textarea({"dir": "auto"}),
        help_text=_("In Markdown. Annotators have these at hand while they judge."),
    )

    class Meta:
        model = Project
        fields = ["name", "language", "unit", "with_partial", "min_words", "guidelines"]
        labels = {"with_partial": _("Add the label “partial”, between similar and not")}
        help_texts = {"min_words": _("Shorter segments are kept, but not paired. 0 pairs them all.")}

    def clean_guidelines(self) -> str:
        return self.cleaned_data["guidelines"].replace("\r\n", "\n")


class NewProjectForm(ProjectForm):
    annotates = forms.BooleanField(label=_("I will judge pairs too"), required=False, initial=True)
    goal = forms.ChoiceField(choices=Goal, required=False, initial=Goal.VERIFIED.value)
    hours = forms.FloatField(
        label=_("How many hours does the team have, all together?"),
        min_value=0,
        max_value=MOST_HOURS,
        required=False,
        initial=2,
        widget=forms.NumberInput({"aria-describedby": "id_hours_helptext"}),
    )

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        if "hours" in fields:
            try:
                check_goal(fields.get("goal", ""), fields["hours"])
            except InputError as error:
                raise forms.ValidationError({"hours": str(error)}) from None
            hours = fields.pop("hours")
            fields["goal_hours"] = hours if fields.get("goal") else None
        return fields


class ProjectSettingsForm(ProjectForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # They have a page of their own, which keeps their versions.
        del self.fields["guidelines"]
        if self.instance.documents.exists() or self.instance.jobs.active().exists():
            self._fix("language", _("Fixed, now that the project has documents."))
            self._fix("unit", _("Fixed, now that the project has documents."))
        if self.instance.pairs.exists():
            self._fix(
                "with_partial", _("Fixed, now that pairs are in the queue: all are judged on one scale.")
            )

    def save(self, commit: bool = True) -> Project:
        """Only what changed, as a job may be changing other fields."""
        self.instance.save(update_fields=self.changed_data)
        return self.instance

    def _fix(self, name: str, reason: Any) -> None:
        self.fields[name].disabled, self.fields[name].help_text = True, reason


class MemberForm(forms.Form):
    role = forms.ChoiceField(choices=Role)
    annotates = forms.BooleanField(required=False)
