"""The segments that have no partner, which is known only where two documents were submitted side by side."""

from collections.abc import Iterator
from typing import Any

from annotation.exports.contents import Contents, Source
from common.transactions import batches
from corpora.models import Segment


def unpartnered_rows(contents: Contents) -> Iterator[tuple[Any, ...]]:
    yield ("id", "change", "topic", "side", "document", "other_document", "start", "end", "text")
    for own, other, ids in unpartnered(contents):
        for batch in batches(ids):
            segments = Segment.objects.filter(pk__in=batch).in_reading_order()
            for name, start, end, text in segments.values_list("name", "start", "end", "text"):
                place = (own.topic, own.side, own.name, other.name, start, end)
                yield (name, change_of(own, other), *place, None if own.withheld else text)


def unpartnered(contents: Contents) -> Iterator[tuple[Source, Source, list[int]]]:
    """A document, the one beside it, and the ids of its segments with no partner there."""
    settled = [document_pair for document_pair in contents.submitted_documents if document_pair.settled]
    aligned = contents.results.aligned().values_list("a", "b__document", "b", "a__document")
    partnered = {end for row in (aligned.iterator() if settled else ()) for end in (row[:2], row[2:])}
    for document_pair in settled:
        sources = [contents.sources[pk] for pk in document_pair.key]
        for end in sorted((0, 1), key=lambda end: sources[end].side_rank):
            own, other = sources[end], sources[1 - end]
            yield own, other, [pk for pk in document_pair.segments[end] if (pk, other.pk) not in partnered]


def change_of(own: Source, other: Source) -> str:
    """Without two sides, neither document came first."""
    if not (own.side and other.side) or own.side == other.side:
        return "unmatched"
    return "deleted" if own.side_rank < other.side_rank else "added"
