from typing import Any

from django.utils.translation import gettext_lazy as _

from annotation.core.voting import labels_of
from annotation.display.search import SearchForm
from annotation.models import VoteStatus
from corpora.models import Project


class HistoryFilters(SearchForm):
    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        labels = [*labels_of(project).items(), (VoteStatus.SURPLUS, VoteStatus.SURPLUS.label)]
        self.add_choice("label", _("Label"), _("Any label"), labels)
