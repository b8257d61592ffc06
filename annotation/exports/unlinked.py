"""The agreed negatives of work side by side: pairs that every submission left unlinked, and that are no rows.

Two long documents have millions, so they are handled as runs of neighbouring segments.
"""

import random
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any

from annotation.core.submitted import Submitted
from annotation.exports.contents import Contents, Link, Source
from annotation.labels import NOT
from common.lines import json_cell

UNLINKED = "unlinked"


def runs(contents: Contents, submitted: Submitted) -> Iterator[tuple[int, list[range]]]:
    """By the segments' numbers: each `a` that has such pairs, and its `b`s."""
    order = contents.in_order(submitted.key)
    sides = dict(zip(submitted.key, submitted.segments, strict=True))
    first, second = ([contents.segment_numbers[pk] for pk in sides[source.pk]] for source in order)
    if not submitted.unlinked:
        return
    before, after = second[0] - 1, second[-1] + 1
    unjudged = set(range(before, after + 1)).difference(second)
    for a in first:
        gaps = unjudged.union(b for b in contents.stored_partners.get(a, ()) if before < b < after)
        if found := [range(low + 1, high) for low, high in pairwise(sorted(gaps)) if high > low + 1]:
            yield a, found


def run_rows(contents: Contents) -> Iterator[tuple[Any, ...]]:
    yield ("a", "first_b", "last_b", "pairs")
    name = contents.segment_name
    for submitted in contents.submitted_documents:
        for a, found in runs(contents, submitted):
            yield from ((name(a), name(run[0]), name(run[-1]), len(run)) for run in found)


def submission_rows(contents: Contents) -> Iterator[tuple[Any, ...]]:
    yield ("topic", "document_a", "document_b", "annotators", "pairs", "unlinked", "settled")
    for each in contents.submitted_documents:
        one, other = contents.in_order(each.key)
        names = json_cell(sorted(contents.names.by_id[pk] for pk in each.annotators))
        yield (one.topic, one.name, other.name, names, each.pairs, each.unlinked, int(each.settled))


def first_pair(contents: Contents, submitted: Submitted) -> tuple[str, str]:
    a, found = next(runs(contents, submitted))
    return contents.segment_name(a), contents.segment_name(found[0][0])


def sizes(contents: Contents) -> Iterator[tuple[Submitted, list[Source], int]]:
    """For each two documents, how many of their agreed negatives the options ask for."""
    wanted = contents.options.unlinked
    for each in contents.submitted_documents if wanted != "none" else ():
        size = each.unlinked if wanted == "all" else sum(1 for _ in runs(contents, each))
        if size:
            yield each, contents.in_order(each.key), size


def links(contents: Contents, documents: Iterable[Submitted]) -> Iterator[Link]:
    for submitted in documents:
        passages = contents.passages_by_number(submitted.key)
        for a, found in runs(contents, submitted):
            partners = list(chain(*found))
            if contents.options.unlinked == "sample":
                # Seeded by the id, so that the same project gives the same file.
                partners = [random.Random(passages[a].name).choice(partners)]
            yield from (Link(passages[a], passages[b], NOT, UNLINKED) for b in partners)


def every_link(contents: Contents) -> Iterator[Link]:
    """The settled pairs, and then those asked for of the agreed negatives."""
    return chain(contents.links(), links(contents, (each for each, _sources, _size in sizes(contents))))
