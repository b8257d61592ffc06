from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.core.rule import MOST_VOTES
from annotation.models import Review, ReviewScope
from annotation.review.choosing import MOST_GROUPS
from corpora.models import Project


class ReviewForm(forms.Form):
    groups = forms.ChoiceField(
        label=_("Which groups"),
        choices=ReviewScope,
        help_text=_("Whoever reviews automatic groups can no longer check the model in their topics."),
    )
    sample = forms.IntegerField(
        label=_("Only a random sample of so many"),
        min_value=1,
        max_value=MOST_GROUPS,
        required=False,
        help_text=_("Empty takes all groups, and those that come later."),
    )
    reviewers = forms.IntegerField(
        label=_("Reviewers for each group"),
        min_value=1,
        max_value=MOST_VOTES,
        help_text=_("Agreement needs two or more."),
    )

    def __init__(self, data: Any, project: Project, review: Review | None) -> None:
        usual = review or Review(reviewers=min(max(project.members.judging().count(), 1), 2))
        super().__init__(data, initial={name: getattr(usual, name) for name in self.base_fields})
        if not project.automatic_versions.exists():
            self.fields["groups"].widget = forms.HiddenInput()
