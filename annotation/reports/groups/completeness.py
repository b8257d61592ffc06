"""A group is complete when no pair that is likely to add a segment to it is unjudged.

Likely are the pairs that the texts point to, those to which an automatic alignment gives a fair chance, and
those in dispute.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from django.core.cache import caches

from annotation.candidates.automatic.links import all_predictions, predictions
from annotation.candidates.automatic.versions import current_version
from annotation.core.submitted import Submitted, submitted_documents
from annotation.models import AutomaticVersion, PairQuerySet, SettledBy
from annotation.reports.groups.census import SOURCES, Census, census_of, settled_links
from annotation.reports.groups.gathering import (
    AUTOMATIC,
    IDENTICAL,
    VERIFIED,
    DocumentPair,
    Ends,
    Gathering,
    Group,
    gatherings,
    group_numbers,
)
from common.columns import columns
from common.transactions import batches
from corpora.indexing import segment_documents
from corpora.models import Project, Segment

# A prediction from here on is likely, also where the lead's threshold is higher.
LIKELY_PREDICTION = 0.25
_DOCUMENT_PAIRS_AT_ONCE = 200

# By two documents' ids.
_Likely = dict[tuple[int, int], set[Ends]]


class Assessed(NamedTuple):
    group: Group
    # The unjudged pairs that are likely to belong to it. For an automatic group, its automatic links.
    missing: tuple[Ends, ...]
    disputed: tuple[Ends, ...] = ()

    @property
    def complete(self) -> bool:
        return not (self.missing or self.disputed)


class Counted(NamedTuple):
    groups: Census
    # The same without the automatic links.
    settled: Census
    # The ids of the other topics, whose groups have to be gathered and assessed.
    left: list[int]


class Assessor:
    """A settled group's completeness is the same whether or not automatic groups are asked for."""

    def __init__(self, project: Project, results: PairQuerySet) -> None:
        self.project, self.results, self.version = project, results, current_version(project)

    def groups(self, topic_ids: Collection[int] | None = None, *, automatic: bool) -> Iterator[Assessed]:
        """By topic, documents and reading order. Ask for `automatic` only after `open_predictions`."""
        for gathering in gatherings(
            self.project, self.results, topic_ids, self.version if automatic else None
        ):
            likely: _Likely = defaultdict(set)
            self._add_from_texts(gathering, likely)
            self._add_predicted(gathering, likely)
            for pair in gathering.document_pairs():
                groups = gathering.groups(pair, with_automatic=automatic)
                missing, disputed = (
                    _by_group(groups, each) for each in (likely[pair.documents], pair.disputed)
                )
                for number, group in enumerate(groups):
                    if group.made_by == AUTOMATIC:
                        missing[number] = [link[:2] for link in group.links if link.settled_by == AUTOMATIC]
                    yield Assessed(group, tuple(missing[number]), tuple(disputed[number]))

    def count(self, topic_ids: Collection[int] | None, *, automatic: bool) -> Counted:
        """Where people have aligned and disputed nothing, only predictions bear on a group's completeness."""
        project, results, documents = self.project, self.results, segment_documents(self.project, topic_ids)
        settled, links, likely = settled_links(results, documents, topic_ids), None, None
        if version := self.version:
            read = partial(all_predictions, version, results, topic_ids, documents=documents)
            likely = read(at_least=_least_likely(version), touching=settled.segments)
            links = read(at_least=version.threshold) if automatic else None
        of_settled = census_of(project, settled, likely=likely)
        shown = census_of(project, settled, links, likely) if links else of_settled
        (disputed,) = columns(results.disputed(), "topic")
        left = np.intersect1d(
            shown.topic, np.append(settled.topic[settled.source != SOURCES.index(IDENTICAL)], disputed)
        )
        shown, of_settled = (each.where(~np.isin(each.topic, left)) for each in (shown, of_settled))
        return Counted(shown, of_settled, left.tolist())

    def _add_predicted(self, gathering: Gathering, likely: _Likely) -> None:
        if self.version is None:
            return
        least = _least_likely(self.version)
        for _topic, links in predictions(self.version, self.results, gathering.topic_ids, at_least=least):
            for one, other, _probability in links.tolist():
                if found := gathering.find(one, other):
                    likely[found[0].documents].add(found[1])

    def _add_from_texts(self, gathering: Gathering, likely: _Likely) -> None:
        """A copy says all that its partner says, so the texts point to nothing more for it."""
        pairs = [pair for pair in gathering.document_pairs() if self._may_lack_a_link(pair)]
        for batch in batches(pairs, _DOCUMENT_PAIRS_AT_ONCE):
            for pair, found in zip(batch, _pointed_to(batch, gathering.places), strict=True):
                groups = gathering.groups(pair, with_automatic=False)
                verified = group_numbers([group for group in groups if group.made_by == VERIFIED])
                unjudged = self._not_submitted(pair, found).difference(pair.disputed)
                likely[pair.documents].update((a, b) for a, b in unjudged if a in verified or b in verified)

    def _may_lack_a_link(self, pair: DocumentPair) -> bool:
        submitted = self._submitted.get(frozenset(pair.documents))
        unjudged = len(pair.segments[0]) * len(pair.segments[1]) - len(pair.aligned) - len(pair.rejected)
        by_people = any(link.settled_by != SettledBy.IDENTICAL for link in pair.aligned)
        return by_people and unjudged > 0 and not (submitted and submitted.settled)

    def _not_submitted(self, pair: DocumentPair, found: set[Ends]) -> set[Ends]:
        """Side by side, every pair was judged that the submissions cover and that waits for no vote."""
        submitted = self._submitted.get(frozenset(pair.documents))
        if submitted is None:
            return found
        covered = {*submitted.segments[0], *submitted.segments[1]}
        waiting = set(
            map(frozenset, self.project.pairs.open().between(*pair.documents).values_list("a", "b"))
        )
        return {ends for ends in found if not covered.issuperset(ends) or frozenset(ends) in waiting}

    @cached_property
    def _submitted(self) -> dict[frozenset[int], Submitted]:
        return {frozenset(each.key): each for each in submitted_documents(self.project, self.results)}


def _least_likely(version: AutomaticVersion) -> float:
    return min(version.threshold, LIKELY_PREDICTION)


def _by_group(groups: list[Group], pairs: Collection[Ends]) -> dict[int, list[Ends]]:
    """Those that would add a segment to each group."""
    numbers, found = group_numbers(groups) if pairs else {}, defaultdict(list)
    for ends in sorted(pairs):
        one, other = numbers.get(ends[0]), numbers.get(ends[1])
        for number in (one, other) if one != other else ():
            if number is not None:
                found[number].append(ends)
    return found


def _pointed_to(pairs: list[DocumentPair], places: dict[int, int]) -> Iterator[set[Ends]]:
    """Cached by all that they depend on, so that a page weighs only the documents with new results."""
    # Here, as it loads scipy.
    from aligner.missing_links import Judged, likely_links

    segments = Segment.objects.current().filter(document__in={pk for pair in pairs for pk in pair.documents})
    texts = defaultdict(str, segments.values_list("pk", "text"))
    cases = [
        Judged(
            [texts[pk] for pk in pair.segments[0]],
            [texts[pk] for pk in pair.segments[1]],
            sorted((places[link.a], places[link.b]) for link in pair.aligned),
            sorted((places[a], places[b]) for a, b in pair.rejected),
        )
        for pair in pairs
    ]
    keys, cache = [hashlib.sha256(repr(case).encode()).hexdigest() for case in cases], caches["missing_links"]
    known = cache.get_many(keys)
    unknown = {key: case for key, case in zip(keys, cases, strict=True) if key not in known}
    weighed = dict(zip(unknown, likely_links(unknown.values()), strict=True))
    cache.set_many(weighed)
    known |= weighed
    for pair, key in zip(pairs, keys, strict=True):
        yield {(pair.segments[0][a], pair.segments[1][b]) for a, b in known[key]}
