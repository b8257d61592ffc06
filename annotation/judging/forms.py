from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.core.voting import MAX_NOTE_CHARACTERS, labels_of
from annotation.display.search import SearchForm
from annotation.models import VoteStatus
from common.ids import LARGEST_ID
from corpora.models import Project


class RevisionForm(forms.Form):
    uuid = forms.UUIDField()
    sequence = forms.IntegerField(min_value=0, max_value=LARGEST_ID)
    label = forms.CharField(max_length=20)
    note = forms.CharField(max_length=MAX_NOTE_CHARACTERS, required=False)


class HistoryFilters(SearchForm):
    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        labels = [*labels_of(project).items(), (VoteStatus.SURPLUS, VoteStatus.SURPLUS.label)]
        self.add_choice("label", _("Label"), _("Any label"), labels)
