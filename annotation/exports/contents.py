"""What goes into one export: the pairs, texts and names that the lead's options allow."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum, TextField, Value
from django.db.models.functions import Greatest, Least

from annotation.candidates.pace import LONGEST_JUDGMENT_MS
from annotation.exports.names import Names
from annotation.exports.options import Options
from annotation.labels import NOT, POSITIVE
from annotation.models import Assignment, PairQuerySet
from annotation.side_by_side.outcomes import Submitted, submitted_documents
from corpora.models import Document, Project, Segment


class Source(NamedTuple):
    """A document, without its text."""

    pk: int
    # From 1, in the order of the corpus.
    number: int
    topic: str
    name: str
    side: str
    side_rank: int
    withheld: bool


class Passage(NamedTuple):
    pk: int
    source: Source
    name: str
    start: int
    end: int
    # None where the text is withheld, or was not asked for.
    text: str | None


class Link(NamedTuple):
    """A settled pair."""

    a: Passage
    b: Passage
    label: str
    settled_by: str


class VoteCount(NamedTuple):
    annotator: int
    guidelines_version: int | None
    votes: int
    milliseconds: int


class Contents:
    def __init__(self, project: Project, results: PairQuerySet, options: Options) -> None:
        self.project, self.results, self.options = project, results, options
        # For each segment: a key that puts a pair's first one first, its name, and whether it is withheld.
        self._places: dict[int, tuple[int, str, bool]] = {}

    @cached_property
    def names(self) -> Names:
        return Names(self.project, pseudonyms=self.options.names == "pseudonyms")

    @cached_property
    def sources(self) -> dict[int, Source]:
        documents = Document.objects.of(self.project).order_by("pk")
        rows = documents.values_list("pk", "topic__name", "name", "side", "restricted").iterator()
        return {
            pk: Source(pk, number, topic, name, side, self.project.side_rank(side), self._withholds(marked))
            for number, (pk, topic, name, side, marked) in enumerate(rows, 1)
        }

    @cached_property
    def withheld(self) -> int:
        """The number of documents whose text is left out."""
        return sum(source.withheld for source in self.sources.values())

    @cached_property
    def segment_numbers(self) -> dict[int, int]:
        """From 1 through the whole corpus, so that neighbours in a document differ by one."""
        segments = Segment.objects.of(self.project).current().in_reading_order()
        return {pk: number for number, pk in enumerate(segments.values_list("pk", flat=True).iterator(), 1)}

    @cached_property
    def submitted_documents(self) -> list[Submitted]:
        return submitted_documents(self.project, self.results)

    @cached_property
    def vote_counts(self) -> list[VoteCount]:
        """Of the votes that count."""
        slots = Assignment.objects.voted().filter(pair__in=self.results)
        capped = Sum(
            Least("vote__duration_ms", LONGEST_JUDGMENT_MS), filter=Q(vote__duration_ms__gte=0), default=0
        )
        counts = slots.values_list("annotator", "vote__guidelines_version").annotate(Count("pk"), ms=capped)
        return list(map(VoteCount._make, counts))

    @property
    def chosen(self) -> PairQuerySet:
        """The alignments, or every complete pair."""
        return self.results if self.options.pairs == "judged" else self.results.aligned()

    @property
    def settled(self) -> PairQuerySet:
        """A disputed pair is no negative."""
        labels = (*POSITIVE, NOT) if self.options.pairs == "judged" else POSITIVE
        return self.results.filter(outcome__in=labels)

    def links(
        self, pairs: PairQuerySet | None = None, order: Sequence[Any] = ("a", "b"), *, with_text: bool = True
    ) -> Iterator[Link]:
        pairs, sources = self.settled if pairs is None else pairs, self.sources
        fields: list[Any] = []
        for end in "ab":
            fields += [f"{end}__{name}" for name in ("pk", "document", "name", "start", "end")]
            fields.append(f"{end}__text" if with_text else Value(None, TextField()))
        for row in pairs.order_by(*order).values_list(*fields, "outcome", "settled_by").iterator():
            one, other = sources[row[1]], sources[row[7]]
            a = Passage(row[0], one, row[2], row[3], row[4], None if one.withheld else row[5])
            b = Passage(row[6], other, row[8], row[9], row[10], None if other.withheld else row[11])
            if (other.side_rank, row[7], row[9]) < (one.side_rank, row[1], row[3]):
                a, b = b, a
            yield Link(a, b, row[12], row[13])

    def links_by_documents(self, *, with_text: bool) -> Iterator[Link]:
        """Those between the same two documents come together."""
        ends = ("a__document", "b__document")
        return self.links(order=(Least(*ends), Greatest(*ends), "a", "b"), with_text=with_text)

    def segments(self) -> Iterator[tuple[Source, str, int, int, bool, str]]:
        """Each one's document, name, start, end, whether it is retired, and text, in reading order."""
        sources, places = self.sources, {}
        fields = ("pk", "document", "name", "start", "end", "retired", "text")
        rows = Segment.objects.of(self.project).in_reading_order().values_list(*fields).iterator()
        for position, (pk, document, name, start, end, retired, text) in enumerate(rows):
            source = sources[document]
            places[pk] = (source.side_rank << 40 | position, name, source.withheld)
            yield source, name, start, end, retired, "" if source.withheld else text
        # `named` finds a pair's segments here in half the time that a join takes.
        self._places = places

    def named(
        self, rows: QuerySet, fields: Sequence[Any], *, through: str = "", then: Iterable[str] = ()
    ) -> Iterator[tuple[str, str, bool, tuple]]:
        """For each row: its pair's two ids, whether any of their text is withheld, and `fields`."""
        if not self._places:
            deque(self.segments(), maxlen=0)
        ends, places = (f"{through}a", f"{through}b"), self._places
        # The sum keeps the database off the pairs' index, whose order leads all over the tables.
        ordered = rows.order_by(F(ends[0]) + 0, ends[1], *then)
        for row in ordered.values_list(*ends, *fields).iterator():
            (key_a, a, withheld_a), (key_b, b, withheld_b) = places[row[0]], places[row[1]]
            if key_b < key_a:
                a, b = b, a
            yield a, b, withheld_a or withheld_b, row[2:]

    def _withholds(self, restricted: bool) -> bool:
        return self.options.text == "none" or (restricted and self.options.text != "all")


def few_on(rows: QuerySet, pairs: PairQuerySet) -> QuerySet:
    """As `pair__in`, but without going through all the pairs."""
    return rows.filter(Exists(pairs.filter(pk=OuterRef("pair"))))
