"""The lead's table of all pairs. Reading it makes no vote final."""

from typing import Any, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.display.api import Label, NamedSegment, Outcome, named_segment
from annotation.models import Origin, SettledBy
from annotation.reports.statistics.forms import PairFilters
from annotation.reports.statistics.pair_table import PairTable, Row
from common.api.describing import described
from common.api.fields import Id, Number
from corpora.access import LeadAPIView
from corpora.search import MAX_QUERY_CHARACTERS


def _choice(name: str) -> serializers.ChoiceField:
    field: Any = PairFilters.base_fields[name]
    return serializers.ChoiceField([value for value, _label in field.choices if value], required=False)


class PairQuery(serializers.Serializer):
    q = serializers.CharField(
        max_length=MAX_QUERY_CHARACTERS, required=False, help_text="Words in a passage."
    )
    state = _choice("state")
    order = _choice("order")
    settled_by = _choice("settled_by")
    origin = _choice("origin")
    min_score = Number(required=False)
    max_score = Number(required=False)
    topic = Id(required=False)
    annotator = Id(required=False)
    document = Id(required=False)
    other_document = Id(required=False)


class NamedLabel(TypedDict):
    annotator: str
    label: Label


class ListedPair(TypedDict):
    id: int | None
    topic: str
    a: NamedSegment
    b: NamedSegment
    origin: Origin | None
    method: str | None
    score: float | None
    votes_needed: int | None
    outcome: Outcome | None
    settled_by: SettledBy | None
    votes: list[NamedLabel] | None


class PairsView(LeadAPIView):
    @described(page_of=ListedPair, query=PairQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """All pairs, filtered and ordered. What you may not see of a pair is null."""
        table = PairTable(self.member)
        ids = table.ids(**self.query(PairQuery))
        return self.page(ids, lambda page: list(map(_pair, table.rows_of(page))))


def _pair(row: Row) -> dict[str, Any]:
    facts = dict(vars(row))
    a, b = map(named_segment, facts.pop("passages"))
    votes = None if row.votes is None else [{"annotator": name, "label": label} for name, label in row.votes]
    return facts | {"a": a, "b": b, "votes": votes}
