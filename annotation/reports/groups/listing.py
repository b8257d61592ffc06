"""The groups as a lead sees them, and the one action on them. The page and the API share these."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import Any

import numpy as np

from aligner.groups import GROUP_TYPES
from annotation.candidates.automatic.sending import send_to_people
from annotation.core.pair_ids import ends_of
from annotation.core.pairs import check_room
from annotation.core.predictions import note_predictions_seen, open_predictions
from annotation.core.results import open_results
from annotation.models import COMPLETING, Annotator
from annotation.reports.groups.census import SOURCES, Census
from annotation.reports.groups.completeness import Assessed, Assessor, Counted
from annotation.reports.groups.gathering import AUTOMATIC, MAKERS, Ends, Group
from annotation.reports.groups.splits import SPLITS, TRAIN, Split, split_of, topics_by_split
from common.columns import as_subquery, columns
from common.transactions import batches, let_others_write
from corpora.models import Member, Project, Segment

HELD_OUT = "held-out"
# Of more topics, only those are gathered that need assessing or that a page shows.
_MOST_TOPICS_GATHERED = 300


@dataclass(frozen=True)
class Filters:
    topic: int | None = None
    # A split, or `HELD_OUT` for validation and test.
    split: str = ""
    document: int | None = None
    other_document: int | None = None
    type: str = ""
    made_by: str = ""
    complete: bool | None = None

    def topic_ids(self, project: Project) -> set[int] | None:
        """None for all."""
        limits = [{self.topic}] if self.topic else []
        for pk in filter(None, (self.document, self.other_document)):
            limits.append(set(project.documents.filter(pk=pk).values_list("topic", flat=True)))
        if self.split:
            wanted = set(SPLITS) - {TRAIN} if self.split == HELD_OUT else {self.split}
            limits.append(
                {pk for split, ids in topics_by_split(project).items() if split in wanted for pk in ids}
            )
        return set.intersection(*limits) if limits else None

    def admit(self, assessed: Assessed) -> bool:
        group = assessed.group
        return (
            {self.document, self.other_document} <= {None, *group.documents}
            and self.type in ("", group.type)
            and self.made_by in ("", group.made_by)
            and self.complete in (None, assessed.complete)
        )

    def admitted_of(self, census: Census) -> Census:
        """A filter by document leaves one topic, whose groups are never just counted."""
        kept = np.ones(len(census.topic), bool)
        for wanted, names, places in (
            (self.type, GROUP_TYPES, census.type),
            (self.made_by, SOURCES, census.source),
        ):
            kept &= np.array([wanted in ("", name) for name in names])[places]
        return census.where(kept if self.complete is None else kept & (census.complete == self.complete))


class Groups:
    """For a paginator. Of the topics whose groups were only counted, it gathers those that a page shows."""

    def __init__(
        self, gathered: list[Assessed], counted: np.ndarray, gather: Callable[[list[int]], list[Assessed]]
    ) -> None:
        """`counted` has a topic's id for each further group."""
        self._gathered, self._counted, self._gather = gathered, counted, gather
        self._topics = np.sort(np.append(np.array(list(map(_topic_of, gathered)), np.int64), counted))

    def __len__(self) -> int:
        return len(self._topics)

    def __getitem__(self, places: slice) -> list[Assessed]:
        shown = self._topics[places]
        if not len(shown):
            return []
        found = [each for each in self._gathered if shown[0] <= _topic_of(each) <= shown[-1]]
        if missing := np.unique(shown[np.isin(shown, self._counted)]).tolist():
            found = sorted(found + self._gather(missing), key=_topic_of)
        skipped = places.indices(len(self))[0] - int(np.searchsorted(self._topics, shown[0]))
        return found[skipped : skipped + len(shown)]


def _topic_of(assessed: Assessed) -> int:
    return assessed.group.topic


@dataclass(frozen=True)
class Row:
    group: Group
    split: Split
    a: list[Segment]
    b: list[Segment]
    complete: bool
    unjudged: int
    disputed: int
    # None for someone who judges, and so may not see single predictions.
    missing: list[tuple[Segment, Segment]] | None

    @property
    def outsiders(self) -> tuple[list[Segment], ...]:
        """In each of the two documents, the segments that may be missing."""
        ends = [{pair[end] for pair in self.missing or ()} - {*self.a, *self.b} for end in (0, 1)]
        return tuple(sorted(segments, key=lambda segment: segment.start) for segments in ends)


class Listing:
    """Makes the member's votes on complete pairs final. Automatic groups come only when asked for."""

    def __init__(
        self, member: Member, filters: Filters, *, automatic: bool = False, confirmed: bool = False
    ) -> None:
        self._member, self._filters = member, filters
        self._topic_ids = filters.topic_ids(member.project)
        self._assessor = Assessor(member.project, open_results(member))
        self.version = self._assessor.version
        self.with_automatic = bool(self.version) and (automatic or filters.made_by == AUTOMATIC)
        if self.with_automatic:
            self._assessor.results = open_predictions(member, self._topic_ids, confirmed=confirmed)

    @cached_property
    def groups(self) -> Groups:
        counted = self._counted.groups.topic if self._counted else np.empty(0, np.int64)
        return Groups(self._gathered, counted, partial(self._admitted, automatic=self.with_automatic))

    @cached_property
    def _counted(self) -> Counted | None:
        topics = self._member.project.topics.count() if self._topic_ids is None else len(self._topic_ids)
        if topics <= _MOST_TOPICS_GATHERED:
            return None
        groups, settled, left = self._assessor.count(self._topic_ids, automatic=self.with_automatic)
        return Counted(self._filters.admitted_of(groups), self._filters.admitted_of(settled), left)

    @property
    def _to_gather(self) -> Collection[int] | None:
        return self._counted.left if self._counted else self._topic_ids

    @cached_property
    def _gathered(self) -> list[Assessed]:
        return self._admitted(self._to_gather, automatic=self.with_automatic)

    def _admitted(self, topic_ids: Collection[int] | None, *, automatic: bool) -> list[Assessed]:
        return list(filter(self._filters.admit, self._assessor.groups(topic_ids, automatic=automatic)))

    def counts(self) -> dict[str, Any]:
        makers = Counter[str](each.group.made_by for each in self._gathered)
        types = Counter(each.group.type for each in self._gathered)
        complete = sum(each.complete for each in self._gathered)
        if self._counted:
            census = self._counted.groups
            types.update(dict(zip(GROUP_TYPES, np.bincount(census.type).tolist(), strict=False)))
            makers.update(dict(zip(SOURCES, np.bincount(census.source).tolist(), strict=False)))
            complete += int(census.complete.sum())
        return {
            "groups": types.total(),
            "complete": complete,
            "made_by": {maker: makers[maker] for maker in MAKERS},
            "types": {name: types[name] for name in GROUP_TYPES},
            "to_queue": len(self.to_queue),
            "queued": len(self._missing) - len(self.to_queue),
            "disputed": len({ends for each in self._gathered for ends in each.disputed}),
        }

    @cached_property
    def _missing(self) -> set[Ends]:
        """In the order in which a pair is stored. Of the settled groups, whatever is shown."""
        settled = self._admitted(self._to_gather, automatic=False) if self.with_automatic else self._gathered
        counted = self._counted.settled.missing[1:].T.tolist() if self._counted else []
        return {ends_of(*ends) for ends in chain(counted, *(each.missing for each in settled))}

    @cached_property
    def to_queue(self) -> set[Ends]:
        """Those that are not at the front of the queue already."""
        in_front = self._member.project.pairs.open().begun()
        return self._missing.difference(map(tuple, columns(in_front, "a", "b").T.tolist()))

    def rows(self, chosen: list[Assessed]) -> list[Row]:
        sees_missing = self.with_automatic or not self._member.annotates
        if sees_missing and self.version:
            topic_ids = {each.group.topic for each in chosen if each.missing}
            note_predictions_seen(Annotator.objects.of(self._member), topic_ids)
        segments = Segment.objects.select_related("document__topic").defer(
            "document__text", "document__extra"
        )
        found = {each.pk: each for each in segments.filter(pk__in=as_subquery(list(_segment_ids(chosen))))}
        return [
            Row(
                each.group,
                split_of(found[each.group.a[0]].document.topic.name),
                [found[pk] for pk in each.group.a],
                [found[pk] for pk in each.group.b],
                each.complete,
                len(each.missing),
                len(each.disputed),
                [(found[a], found[b]) for a, b in each.missing] if sees_missing else None,
            )
            for each in chosen
        ]


def _segment_ids(groups: list[Assessed]) -> Iterator[int]:
    for each in groups:
        yield from (*each.group.a, *each.group.b)
        yield from (pk for ends in each.missing for pk in ends)


def queue_missing_links(*, member: Member, filters: Filters) -> int:
    """Puts the likely missing links of these settled groups at the front of the queue, and counts them."""
    ends = set() if filters.made_by == AUTOMATIC else Listing(member, filters).to_queue
    if ends:
        check_room(member.project, len(ends))
    for batch in batches(sorted(ends)):
        send_to_people(project=member.project, ends=batch, method=COMPLETING)
        let_others_write()
    return len(ends)
