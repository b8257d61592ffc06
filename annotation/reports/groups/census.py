"""The type and source of every group, worked out over arrays: a large corpus has too many to gather."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from django.db.models import Case, When

from annotation.candidates.automatic.links import Predicted
from annotation.models import PairQuerySet
from common.columns import MISSING, as_subquery, columns, looked_up, pair_keys
from corpora.models import Project

# A group has the last source that any of its links has.
SOURCES = ("identical", "people", "imported", "automatic")
_SOURCE = Case(
    *(When(settled_by=name, then=place) for place, name in enumerate(SOURCES)),
    default=SOURCES.index("people"),
)


class Links(NamedTuple):
    """Arrays of one length."""

    topic: np.ndarray
    # Each has two rows, for the two ends.
    segments: np.ndarray
    documents: np.ndarray
    # Places in `SOURCES`.
    source: np.ndarray


class Census(NamedTuple):
    """For each group its topic's id, its place in `GROUP_TYPES` and its place in `SOURCES`."""

    topic: np.ndarray
    type: np.ndarray
    source: np.ndarray


def settled_links(results: PairQuerySet, topic_ids: Collection[int] | None = None) -> Links:
    aligned = results.aligned()
    if topic_ids is not None:
        aligned = aligned.filter(topic__in=as_subquery(list(topic_ids)))
    rows = columns(aligned, "topic", "a", "b", "a__document", "b__document", _SOURCE)
    return Links(rows[0], rows[1:3], rows[3:5], rows[5])


def census_of(project: Project, settled: Links, automatic: Predicted | None = None) -> Census:
    """Of the groups that `Gathering.groups` gives."""
    parts = [settled]
    if automatic:
        ends, source = np.stack([automatic.rows["a"], automatic.rows["b"]]), SOURCES.index("automatic")
        parts.append(Links(automatic.topics, ends, automatic.documents, np.full(ends.shape[1], source)))
    links = _between_documents(project, Links(*map(np.hstack, zip(*parts, strict=True))))
    # A segment is a node once for each document in which it has partners.
    one, other = (_numbered(pair_keys(links.segments[end], links.documents[1 - end])) for end in (0, 1))
    firsts = one.max(initial=-1) + 1
    nodes, other = firsts + other.max(initial=-1) + 1, firsts + other
    is_settled = links.source != SOURCES.index("automatic")
    before, group = _connected(one[is_settled], other[is_settled], nodes), _connected(one, other, nodes)
    count = group.max(initial=-1) + 1
    many_a, many_b = (np.bincount(each, minlength=count) > 1 for each in (group[:firsts], group[firsts:]))
    topic, source = np.zeros((2, count), np.int64)
    topic[group[one]] = links.topic
    # An automatic link within a settled group adds nothing.
    counted = is_settled | (before[one] != before[other])
    np.maximum.at(source, group[one[counted]], links.source[counted])
    return Census(topic, 2 * many_a + many_b, source)


def _between_documents(project: Project, links: Links) -> Links:
    """Less those within one document, and each with the end on the earlier side first."""
    rank = Case(
        *(When(side=side, then=project.side_rank(side)) for side in project.sides), default=len(project.sides)
    )
    ids, ranks = columns(project.documents.all(), "pk", rank)
    order = np.stack(
        [looked_up(each, ids, pair_keys(ranks, ids).astype(np.int64)) for each in links.documents]
    )
    kept, is_turned = (order[0] != order[1]) & (order != MISSING).all(axis=0), order[0] > order[1]
    segments, documents = (
        np.where(is_turned, each[::-1], each) for each in (links.segments, links.documents)
    )
    return Links(links.topic[kept], segments[:, kept], documents[:, kept], links.source[kept])


def _numbered(keys: np.ndarray) -> np.ndarray:
    return np.unique(keys, return_inverse=True)[1]


def _connected(one: np.ndarray, other: np.ndarray, nodes: int) -> np.ndarray:
    """For each node, the number of its connected part."""
    # Here, as it loads scipy.
    from scipy.sparse import coo_array, csgraph

    edges = coo_array((np.ones(len(one)), (one, other)), shape=(nodes, nodes))
    return csgraph.connected_components(edges, directed=False)[1]
