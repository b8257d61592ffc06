"""The groups that `Gathering.groups` gives, worked out over arrays: a large corpus has too many to gather."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db.models import Case, When

from annotation.candidates.automatic.links import Predicted
from annotation.models import PairQuerySet
from common.columns import MISSING, as_subquery, columns, looked_up, pair_keys
from corpora.models import Project
from corpora.segment_documents import SegmentDocuments

# A group has the last source that any of its links has.
SOURCES = ("identical", "people", "imported", "automatic")
_SOURCE = Case(
    *(When(settled_by=name, then=place) for place, name in enumerate(SOURCES)),
    default=SOURCES.index("people"),
)
_AUTOMATIC = SOURCES.index("automatic")
# In place of a source, for a pair that is no link but may be missing from a group.
_LIKELY = len(SOURCES)


class Links(NamedTuple):
    """Arrays of one length."""

    topic: np.ndarray
    # Each has two rows, for the two ends.
    segments: np.ndarray
    documents: np.ndarray
    # Places in `SOURCES`.
    source: np.ndarray


@dataclass(frozen=True, eq=False)
class Census:
    # For each group: its topic's id, its place in `GROUP_TYPES` and its place in `SOURCES`.
    topic: np.ndarray
    type: np.ndarray
    source: np.ndarray
    # Three rows: a group's place, and the two segments of a likely pair that would add one to it.
    missing: np.ndarray

    @property
    def complete(self) -> np.ndarray:
        return (self.source != _AUTOMATIC) & ~np.isin(np.arange(len(self.topic)), self.missing[0])

    def where(self, kept: np.ndarray) -> "Census":
        missing = self.missing[:, kept[self.missing[0]]]
        missing[0] = np.cumsum(kept)[missing[0]] - 1
        return Census(self.topic[kept], self.type[kept], self.source[kept], missing)


def settled_links(
    results: PairQuerySet, documents: SegmentDocuments, topic_ids: Collection[int] | None = None
) -> Links:
    aligned = results.aligned()
    if topic_ids is not None:
        aligned = aligned.filter(topic__in=as_subquery(list(topic_ids)))
    rows = columns(aligned, "topic", "a", "b", _SOURCE)
    return Links(rows[0], rows[1:3], documents.of(rows[1:3]), rows[3])


def census_of(
    project: Project, settled: Links, automatic: Predicted | None = None, likely: Predicted | None = None
) -> Census:
    parts = [settled]
    for found, source in ((automatic, _AUTOMATIC), (likely, _LIKELY)):
        if found:
            parts.append(Links(found.topics, found.ends, found.documents, np.full(len(found.rows), source)))
    links = _between_documents(project, Links(*map(np.hstack, zip(*parts, strict=True))))
    # A segment is a node once for each document in which it has partners.
    one, other = (_numbered(pair_keys(links.segments[end], links.documents[1 - end])) for end in (0, 1))
    firsts = one.max(initial=-1) + 1
    nodes, other = firsts + other.max(initial=-1) + 1, firsts + other
    is_settled, is_link = links.source < _AUTOMATIC, links.source < _LIKELY
    before, group = (_connected(one[each], other[each], nodes) for each in (is_settled, is_link))
    count = group.max(initial=-1) + 1
    many_a, many_b = (np.bincount(each, minlength=count) > 1 for each in (group[:firsts], group[firsts:]))
    topic, sources = np.full((2, count), MISSING)
    topic[group[one]] = links.topic
    # An automatic link within a settled group adds nothing.
    counted = is_settled | (is_link & (before[one] != before[other]))
    np.maximum.at(sources, group[one[counted]], links.source[counted])
    adds = np.flatnonzero(group[one] != group[other])
    missing = np.hstack([np.vstack([group[end[adds]], links.segments[:, adds]]) for end in (one, other)])
    return Census(topic, 2 * many_a + many_b, sources, missing).where(sources != MISSING)


def _between_documents(project: Project, links: Links) -> Links:
    """Less those within one document, and each with the end on the earlier side first."""
    sides = (When(side=side, then=project.side_rank(side)) for side in project.sides)
    ids, ranks = columns(project.documents.all(), "pk", Case(*sides, default=len(project.sides)))
    first, second = looked_up(links.documents, ids, pair_keys(ranks, ids).astype(np.int64))
    kept = (first != second) & (first != MISSING) & (second != MISSING)
    turned = (np.where(first > second, each[::-1], each) for each in (links.segments, links.documents))
    return Links(*(each.compress(kept, axis=-1) for each in (links.topic, *turned, links.source)))


def _numbered(keys: np.ndarray) -> np.ndarray:
    return np.unique(keys, return_inverse=True)[1]


def _connected(one: np.ndarray, other: np.ndarray, nodes: int) -> np.ndarray:
    """For each node, the number of its connected part."""
    # Here, as it loads scipy.
    from scipy.sparse import coo_array, csgraph

    edges = coo_array((np.ones(len(one)), (one, other)), shape=(nodes, nodes))
    return csgraph.connected_components(edges, directed=False)[1]
