"""The links that the model made and nobody has settled, for the exports that are asked to hold them."""

from collections.abc import Collection, Iterator
from typing import Any

from annotation.candidates.automatic.links import automatic_links
from annotation.exports.contents import Contents, Link
from annotation.reports.groups.gathering import AUTOMATIC
from annotation.reports.precision.findings import precision_of
from common.transactions import batches


def links(contents: Contents, topic_ids: Collection[int] | None = None) -> Iterator[tuple[Link, float]]:
    """Each with its probability."""
    by_topic = automatic_links(contents.version, contents.results, topic_ids) if contents.version else ()
    for batch in batches(row for _topic, rows in by_topic for row in rows.tolist()):
        passages = contents.passages({pk for row in batch for pk in row[:2]})
        for *ends, probability in batch:
            a, b = sorted((passages[pk] for pk in ends), key=lambda passage: passage.order)
            yield Link(a, b, AUTOMATIC, AUTOMATIC), round(probability, 4)


def count(contents: Contents) -> int:
    by_topic = automatic_links(contents.version, contents.results) if contents.version else ()
    return sum(len(rows) for _topic, rows in by_topic)


def archive_rows(contents: Contents) -> Iterator[tuple[Any, ...]]:
    yield ("a", "b", "label", "probability", "model_version")
    for link, probability in links(contents):
        yield (link.a.name, link.b.name, link.label, probability, contents.version_number)


def precision_sentence(contents: Contents) -> str:
    measured = contents.version and precision_of(contents.version, contents.results)
    return measured.sentence if measured else "The precision of the automatic links was not measured."
