"""What goes into one export: the pairs, texts and names that the lead's options allow."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum, TextField, Value
from django.db.models.functions import Greatest, Least

from annotation.candidates.automatic.versions import current_version
from annotation.candidates.pace import LONGEST_JUDGMENT_MS
from annotation.core.submitted import Submitted, submitted_documents
from annotation.exports.names import Names
from annotation.exports.options import Options
from annotation.labels import NOT, POSITIVE
from annotation.models import (
    Assignment,
    AutomaticVersion,
    Pair,
    PairQuerySet,
    ReviewedGroup,
    ReviewedGroupQuerySet,
)
from annotation.reports.agreement.of_project import agreement_of
from annotation.reports.agreement.report import Agreement
from annotation.reports.screening.figures import ScreeningFigures, screening_figures
from common.columns import as_subquery
from corpora.models import Document, Member, Project, Segment

_NO_TEXT = Value(None, TextField())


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

    @property
    def order(self) -> tuple[int, int, int]:
        """Of a pair's two passages, the one that sorts first is `a`."""
        return self.source.side_rank, self.source.pk, self.start


class Link(NamedTuple):
    """A settled pair."""

    a: Passage
    b: Passage
    label: str
    settled_by: str


class _Place(NamedTuple):
    """Of a pair's two segments, the one whose place sorts first is `a`."""

    side_rank: int
    position: int
    name: str
    withheld: bool


class VoteCount(NamedTuple):
    annotator: int
    guidelines_version: int | None
    votes: int
    milliseconds: int


class Contents:
    def __init__(
        self,
        project: Project,
        results: PairQuerySet,
        options: Options,
        taker: Member | None = None,
        *,
        reviewed: ReviewedGroupQuerySet | None = None,
        is_public: bool = False,
    ) -> None:
        """`reviewed` are the review's complete groups. What `is_public` may reach anyone who judges."""
        self.project, self.results, self.options, self.taker = project, results, options, taker
        self.reviewed = ReviewedGroup.objects.none() if reviewed is None else reviewed
        self.is_public = is_public
        # The documents whose text has been given out so far.
        self.quoted: set[int] = set()

    @cached_property
    def agreement(self) -> Agreement:
        return agreement_of(self.project, self.results, self.names.by_id)

    @cached_property
    def screening(self) -> ScreeningFigures:
        return screening_figures(self.project)

    @cached_property
    def names(self) -> Names:
        return Names(self.project, pseudonyms=self.options.names == "pseudonyms")

    @cached_property
    def version(self) -> AutomaticVersion | None:
        """The one whose automatic links this export holds."""
        return current_version(self.project) if self.options.automatic == "all" else None

    @property
    def version_number(self) -> int | None:
        return self.version.number if self.version else None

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

    def segment_name(self, number: int) -> str:
        return self._places[self._numbered[number - 1]].name

    def segment_names(self, ids: Iterable[int]) -> list[str]:
        """Less those that were deleted."""
        return [self._places[pk].name for pk in ids if pk in self._places]

    @cached_property
    def _numbered(self) -> list[int]:
        return list(self.segment_numbers)

    def passages_by_number(self, documents: Iterable[int]) -> dict[int, Passage]:
        segments = Segment.objects.current().filter(document__in=documents)
        rows = segments.values_list("pk", "document", "name", "start", "end", "text")
        return {self.segment_numbers[row[0]]: self._passage(*row) for row in rows}

    def passages(self, segment_ids: Iterable[int], *, with_text: bool = True) -> dict[int, Passage]:
        segments = Segment.objects.filter(pk__in=as_subquery(list(segment_ids)))
        rows = segments.values_list(
            "pk", "document", "name", "start", "end", "text" if with_text else _NO_TEXT
        )
        return {row[0]: self._passage(*row) for row in rows}

    def in_order(self, documents: Iterable[int]) -> list[Source]:
        """That of a pair's `a` first."""
        return sorted((self.sources[pk] for pk in documents), key=lambda each: (each.side_rank, each.pk))

    @cached_property
    def submitted_documents(self) -> list[Submitted]:
        return submitted_documents(self.project, self.results)

    @cached_property
    def stored_partners(self) -> dict[int, list[int]]:
        """By the segments' numbers, the pairs that are rows, in the topics with work side by side."""
        pairs = Pair.objects.filter(topic__in=self.project.comparisons.submitted().values("a__topic"))
        partners, numbers = defaultdict(list), self.segment_numbers
        for a, b in pairs.values_list("a", "b").iterator():
            partners[numbers[a]].append(numbers[b])
            partners[numbers[b]].append(numbers[a])
        return partners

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
        pairs = self.settled if pairs is None else pairs
        of_a, of_b = _passage_fields("a", with_text), _passage_fields("b", with_text)
        rows = pairs.order_by(*order).values_list("outcome", "settled_by", *of_a, *of_b)
        for label, settled_by, *ends in rows.iterator():
            a, b = self._passage(*ends[: len(of_a)]), self._passage(*ends[len(of_a) :])
            if b.order < a.order:
                a, b = b, a
            yield Link(a, b, label, settled_by)

    def _passage(self, pk: int, document: int, name: str, start: int, end: int, text: str | None) -> Passage:
        source = self.sources[document]
        if text and not source.withheld:
            self.quoted.add(document)
        return Passage(pk, source, name, start, end, None if source.withheld else text)

    def links_by_documents(self) -> Iterator[Link]:
        """Those between the same two documents come together."""
        ends = ("a__document", "b__document")
        return self.links(order=(Least(*ends), Greatest(*ends), "a", "b"), with_text=False)

    def named(
        self, rows: QuerySet, fields: Sequence[Any], *, through: str = "", then: Iterable[str] = ()
    ) -> Iterator[tuple[str, str, bool, tuple]]:
        """For each row: its pair's two ids, whether any of their text is withheld, and `fields`."""
        ends = (f"{through}a", f"{through}b")
        for row in rows.order_by(*ends, *then).values_list(*ends, *fields).iterator():
            a, b = self._places[row[0]], self._places[row[1]]
            if b < a:
                a, b = b, a
            yield a.name, b.name, a.withheld or b.withheld, row[2:]

    @cached_property
    def _places(self) -> dict[int, _Place]:
        """By segment. Looking them up here takes half as long as a join."""
        rows = Segment.objects.of(self.project).in_reading_order().values_list("pk", "document", "name")
        return {
            pk: _Place(self.sources[document].side_rank, position, name, self.sources[document].withheld)
            for position, (pk, document, name) in enumerate(rows.iterator())
        }

    def _withholds(self, restricted: bool) -> bool:
        return self.options.text == "none" or (restricted and self.options.text != "all")


def _passage_fields(end: str, with_text: bool) -> list[str | Value]:
    text = f"{end}__text" if with_text else _NO_TEXT
    return [*(f"{end}__{name}" for name in ("pk", "document", "name", "start", "end")), text]


def few_on(rows: QuerySet, pairs: PairQuerySet) -> QuerySet:
    """As `pair__in`, but without going through all the pairs."""
    return rows.filter(Exists(pairs.filter(pk=OuterRef("pair"))))
