from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.labels import DISPUTED, NOT, PARTIAL
from annotation.models import Origin, SettledBy
from annotation.reports.statistics.pair_table import ALIGNED, OPEN
from corpora.search import MAX_QUERY_CHARACTERS

_ANY = ("", _("Any"))
_STATES = [
    _ANY,
    (OPEN, _("Open")),
    (ALIGNED, _("Aligned")),
    (PARTIAL, _("Aligned in part")),
    (NOT, _("Rejected")),
    (DISPUTED, _("Disputed")),
]
_ORDERS = [
    ("", _("Reading order")),
    ("highest", _("Highest score")),
    ("lowest", _("Lowest score")),
    ("latest", _("Latest completed")),
]


def _id() -> forms.IntegerField:
    return forms.IntegerField(min_value=1, max_value=2**63 - 1, required=False)


def _score(label: Any) -> forms.FloatField:
    return forms.FloatField(label=label, required=False)


class PairFilters(forms.Form):
    q = forms.CharField(max_length=MAX_QUERY_CHARACTERS, required=False)
    state = forms.ChoiceField(label=_("State"), choices=_STATES, required=False)
    order = forms.ChoiceField(label=_("Order"), choices=_ORDERS, required=False)
    settled_by = forms.ChoiceField(label=_("Settled by"), choices=[_ANY, *SettledBy.choices], required=False)
    origin = forms.ChoiceField(label=_("Origin"), choices=[_ANY, *Origin.choices], required=False)
    min_score = _score(_("Lowest score"))
    max_score = _score(_("Highest score"))
    topic = _id()
    annotator = _id()
    document = _id()
    other_document = _id()

    def folded(self) -> list[forms.BoundField]:
        return [self[name] for name in ("settled_by", "origin", "min_score", "max_score")]

    def has_more(self) -> bool:
        """Whether any of the filters that are folded away is in use."""
        return any(field.data for field in (*self.folded(), self["topic"], self["annotator"]))
