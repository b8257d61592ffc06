"""All of a project's pairs, as one member may see, filter and sort them.

Every filter and order on something that is hidden from the member works on the pairs where it is not.
"""

from dataclasses import dataclass
from typing import Any

from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext as _

from annotation.core.results import is_blind, known_to, listable_pairs
from annotation.labels import POSITIVE, read_summary
from annotation.models import Origin, Pair, PairQuerySet
from annotation.models.pairs import voted_on_by
from common.columns import as_subquery
from common.errors import InputError
from corpora.models import Member, Segment
from corpora.search import search_segments

OPEN, ALIGNED = "open", "aligned"
MOST_PASSAGES = 10_000


@dataclass(frozen=True)
class Row:
    passages: list[Segment]
    topic: str
    # The pair's id and what follows are None where they are hidden, or the pair has none.
    id: int | None = None
    origin: str | None = None
    method: str | None = None
    score: float | None = None
    votes_needed: int | None = None
    outcome: str | None = None
    settled_by: str | None = None
    # As (annotator, label).
    votes: list[tuple[str, str]] | None = None

    @property
    def origin_name(self) -> str:
        return str(Origin(self.origin).label) if self.origin else ""


class PairTable:
    def __init__(self, member: Member) -> None:
        self.project, self.is_blind = member.project, is_blind(member)
        self._known, self._listable = known_to(member), listable_pairs(member)
        self._revealed = self._known if self.is_blind else Q()

    def ids(self, **choices: Any) -> QuerySet[Pair, int] | list[int]:
        """Only ids are sorted, and the texts are joined to a page of them."""
        ids = self._pairs(**choices).values_list("pk", flat=True)
        # To count a search's pairs is as much work as to fetch them.
        return list(ids) if choices.get("q") else ids

    def _pairs(self, *, order: str = "", **filters: Any) -> PairQuerySet:
        # A search's hits are the project's. Told that too, SQLite would go through all of its pairs.
        pairs = Pair.objects.all() if filters.get("q") else Pair.objects.filter(project=self.project)
        pairs = pairs.filter(self._listable)
        if filters.get("document") and filters["document"] == filters.get("other_document"):
            pairs = pairs.filter(a__document=F("b__document"))
        for name, value in filters.items():
            if value is not None and value != "":
                pairs = pairs.filter(self._condition(name, value))
        return pairs.order_by(*self._order(order), "a", "b")

    def rows_of(self, ids: list[int]) -> list[Row]:
        found = Pair.objects.with_passages().select_related("topic").in_bulk(ids)
        names = dict(self.project.annotators.values_list("pk", "name"))
        known = set(Pair.objects.filter(self._known, pk__in=ids).values_list("pk", flat=True))
        return [self._row(found[pk], names, is_known=pk in known) for pk in ids if pk in found]

    def _condition(self, name: str, value: Any) -> Q:
        match name:
            case "q":
                return _touching(self._matching(value))
            case "topic":
                return Q(topic=value)
            case "document" | "other_document":
                return _touching(Segment.objects.filter(document=value).values("pk"))
            case "state" if value == OPEN:
                return ~self._known
            case "state":
                return self._known & Q(outcome__in=POSITIVE if value == ALIGNED else [value])
            case "settled_by":
                return self._known & Q(settled_by=value)
            case "annotator":
                return self._known & voted_on_by(value)
        lookup = {"origin": "origin", "min_score": "score__gte", "max_score": "score__lte"}[name]
        return self._revealed & Q(**{lookup: value})

    def _matching(self, words: str) -> RawSQL:
        segment_ids = search_segments(self.project, words)
        if len(segment_ids) > MOST_PASSAGES:
            raise InputError(
                _("More than %s passages match. Add a word to the search.") % f"{MOST_PASSAGES:,}"
            )
        return as_subquery(segment_ids)

    def _order(self, order: str) -> list[Any]:
        """Never by the place in the queue, which follows the score."""
        score = Case(When(self._known, then="score")) if self.is_blind else F("score")
        orders = {
            "": [],
            "highest": [score.desc(nulls_last=True)],
            "lowest": [score.asc(nulls_last=True)],
            "latest": [Case(When(self._known, then="completed_at")).desc(nulls_last=True)],
        }
        return orders[order]

    def _row(self, pair: Pair, names: dict[int, str], *, is_known: bool) -> Row:
        facts: dict[str, Any] = {}
        if is_known:
            votes = sorted((names[author], label) for author, label in read_summary(pair.ballot))
            facts |= {"outcome": pair.outcome, "settled_by": pair.settled_by or None, "votes": votes}
        if is_known or not self.is_blind:
            facts |= {"id": pair.pk, "origin": pair.origin, "method": pair.method or None}
            facts |= {"score": pair.score, "votes_needed": pair.votes_needed}
        return Row(pair.passages(self.project), pair.topic.name, **facts)


def _touching(segment_ids: Any) -> Q:
    return Q(a__in=segment_ids) | Q(b__in=segment_ids)
