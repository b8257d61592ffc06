"""A project's links as groups, two documents at a time. Alignments within one document make no group."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from django.db.models import Exists, OuterRef

from aligner.groups import connected_parts, group_type
from annotation.candidates.automatic.links import automatic_links
from annotation.labels import DISPUTED, NOT, PARTIAL, SIMILAR
from annotation.models import AutomaticVersion, PairQuerySet, SettledBy
from common.columns import as_subquery, columns
from common.transactions import batches
from corpora.models import Document, Project, Segment

Maker = Literal["verified", "identical", "automatic"]
VERIFIED: Maker = "verified"
IDENTICAL: Maker = "identical"
# Also the `settled_by` of a link that nobody has settled, and its label, as the model knows no `partial`.
AUTOMATIC: Maker = "automatic"
MAKERS = (VERIFIED, IDENTICAL, AUTOMATIC)
_TOPICS_AT_ONCE = 200

# Two segments' ids, that of the first document first.
Ends = tuple[int, int]


class GroupLink(NamedTuple):
    a: int
    b: int
    label: str
    settled_by: str
    probability: float = 1.0


@dataclass(frozen=True, slots=True)
class Group:
    topic: int
    # That on the earlier side first, or else that which came first.
    documents: tuple[int, int]
    # Segments' ids, in reading order.
    a: tuple[int, ...]
    b: tuple[int, ...]
    links: tuple[GroupLink, ...]

    @property
    def type(self) -> str:
        return group_type(len(self.a), len(self.b))

    @property
    def made_by(self) -> Maker:
        """One automatic link makes the whole group automatic."""
        ways = {link.settled_by for link in self.links}
        return AUTOMATIC if AUTOMATIC in ways else IDENTICAL if ways == {SettledBy.IDENTICAL} else VERIFIED

    @property
    def label(self) -> str:
        labels = {link.label for link in self.links}
        return AUTOMATIC if AUTOMATIC in labels else PARTIAL if PARTIAL in labels else SIMILAR

    @property
    def probability(self) -> float:
        """That of its weakest link."""
        return min(link.probability for link in self.links)


@dataclass
class DocumentPair:
    topic: int
    documents: tuple[int, int]
    # Each document's segments' ids, in reading order.
    segments: tuple[list[int], list[int]]
    aligned: list[GroupLink] = field(default_factory=list)
    automatic: list[GroupLink] = field(default_factory=list)
    rejected: list[Ends] = field(default_factory=list)
    disputed: list[Ends] = field(default_factory=list)


class Gathering:
    """The document pairs that have links in some topics, and their groups."""

    def __init__(self, project: Project, results: PairQuerySet, topic_ids: list[int]) -> None:
        self.results, self.topic_ids = results, topic_ids
        documents = Document.objects.of(project).filter(topic__in=topic_ids)
        self._order = {pk: (project.side_rank(side), pk) for pk, side in documents.values_list("pk", "side")}
        rows = columns(Segment.objects.current().filter(document__in=documents), "start", "pk", "document")
        self._segments: dict[int, list[int]] = defaultdict(list)
        # By segment.
        self.places: dict[int, int] = {}
        self._documents: dict[int, int] = {}
        for _start, pk, document in zip(*rows[:, rows[0].argsort(kind="stable")].tolist(), strict=True):
            self.places[pk], self._documents[pk] = len(self._segments[document]), document
            self._segments[document].append(pk)
        self._pairs: dict[tuple[int, int], DocumentPair] = {}
        self._settled: dict[tuple[int, int], list[Group]] = {}
        self._add_results()

    def _add_results(self) -> None:
        results = self.results.filter(topic__in=self.topic_ids)
        for topic, *ends, label, way in results.aligned().values_list(
            "topic", "a", "b", "outcome", "settled_by"
        ):
            if found := self._made(topic, *ends):
                found[0].aligned.append(GroupLink(*found[1], label, way))
        for outcome in (NOT, DISPUTED):
            for one, other in columns(results.filter(outcome=outcome), "a", "b").T.tolist():
                if found := self.find(one, other):
                    (found[0].rejected if outcome == NOT else found[0].disputed).append(found[1])

    def add_automatic(self, version: AutomaticVersion) -> None:
        for topic, links in automatic_links(version, self.results, self.topic_ids):
            for one, other, probability in links.tolist():
                if found := self._made(topic, one, other):
                    found[0].automatic.append(
                        GroupLink(*found[1], AUTOMATIC, AUTOMATIC, round(probability, 4))
                    )

    def find(self, one: int, other: int) -> tuple[DocumentPair, Ends] | None:
        """Where these two segments' documents have links."""
        key, ends = self._oriented(one, other)
        return (self._pairs[key], ends) if key in self._pairs else None

    def _made(self, topic: int, one: int, other: int) -> tuple[DocumentPair, Ends] | None:
        key, ends = self._oriented(one, other)
        if key is None:
            return None
        if key not in self._pairs:
            self._pairs[key] = DocumentPair(topic, key, (self._segments[key[0]], self._segments[key[1]]))
        return self._pairs[key], ends

    def _oriented(self, one: int, other: int) -> tuple[tuple[int, int] | None, Ends]:
        first, second = self._documents.get(one), self._documents.get(other)
        # A page reads in no snapshot, so a segment may have just gone.
        if first is None or second is None or first == second:
            return None, (one, other)
        if self._order[first] < self._order[second]:
            return (first, second), (one, other)
        return (second, first), (other, one)

    def document_pairs(self) -> list[DocumentPair]:
        return sorted(self._pairs.values(), key=lambda each: (each.topic, sorted(each.documents)))

    def groups(self, pair: DocumentPair, *, with_automatic: bool) -> list[Group]:
        """In reading order. An automatic link within a settled group adds nothing, and is left out."""
        if pair.documents not in self._settled:
            self._settled[pair.documents] = self._groups(pair, pair.aligned)
        settled = self._settled[pair.documents]
        if not with_automatic or not pair.automatic:
            return settled
        numbers = group_numbers(settled)
        adding = [link for link in pair.automatic if numbers.get(link.a, -1) != numbers.get(link.b)]
        return self._groups(pair, pair.aligned + adding)

    def _groups(self, pair: DocumentPair, links: list[GroupLink]) -> list[Group]:
        one, other = pair.segments
        links = sorted(links, key=lambda link: (self.places[link.a], self.places[link.b]))
        return [
            Group(
                pair.topic,
                pair.documents,
                tuple(one[place] for place in part.a),
                tuple(other[place] for place in part.b),
                tuple(links[place] for place in part.links),
            )
            for part in connected_parts((self.places[link.a], self.places[link.b]) for link in links)
        ]


def group_numbers(groups: list[Group]) -> dict[int, int]:
    """By segment, its group's place among those of two documents."""
    return {pk: number for number, group in enumerate(groups) for pk in (*group.a, *group.b)}


def gatherings(
    project: Project,
    results: PairQuerySet,
    topic_ids: Collection[int] | None,
    version: AutomaticVersion | None,
) -> Iterator[Gathering]:
    """Of these topics or of all, a few at a time. With a version, its automatic links are among them."""
    topics = project.topics.order_by("pk")
    if version is None:
        topics = topics.filter(Exists(results.aligned().filter(topic=OuterRef("pk"))))
    if topic_ids is not None:
        topics = topics.filter(pk__in=as_subquery(list(topic_ids)))
    for batch in batches(list(topics.values_list("pk", flat=True)), _TOPICS_AT_ONCE):
        gathering = Gathering(project, results, batch)
        if version:
            gathering.add_automatic(version)
        yield gathering
