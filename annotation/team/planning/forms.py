from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.core.rule import Rule
from annotation.team.planning.setting_aside import MAX_REASON_CHARACTERS
from common.errors import InputError
from common.pages import require_valid

_USUAL_PERCENT = 20


class RuleForm(forms.Form):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in ("one", "share", "several")])
    votes = forms.IntegerField(min_value=2, required=False)
    percent = forms.IntegerField(min_value=1, required=False)
    ask_again = forms.BooleanField(required=False)

    def rule(self) -> Rule:
        data = require_valid(self)
        if data["kind"] == "one":
            return Rule(1)
        number = data["percent" if data["kind"] == "share" else "votes"]
        if number is None:
            raise InputError(_("Fill in the number beside your choice."))
        return Rule(1, number) if data["kind"] == "share" else Rule(number)


def as_fields(rule: Rule) -> dict[str, Any]:
    kind = "share" if rule.double_percent else "one" if rule.votes == 1 else "several"
    return {"kind": kind, "votes": max(rule.votes, 2), "percent": rule.double_percent or _USUAL_PERCENT}


class SetAsideForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        max_length=MAX_REASON_CHARACTERS,
        widget=forms.TextInput({"dir": "auto"}),
        help_text=_("The datasheet states it, with the number of votes."),
    )
    votes = forms.IntegerField(min_value=0, widget=forms.HiddenInput)
