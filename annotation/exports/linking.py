"""Alignments between two documents, gathered into larger units."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from annotation.exports.contents import Contents, Link, Source

T = TypeVar("T")


def document_pairs(contents: Contents) -> Iterator[tuple[Source, Source, list[Link]]]:
    """Each with its links in reading order, without their text."""
    for (one, other), links in groupby(
        contents.links_by_documents(), lambda link: (link.a.source, link.b.source)
    ):
        yield one, other, sorted(links, key=lambda link: (link.a.start, link.b.start))


def connected(items: list[T], keys: Callable[[T], Iterable[Hashable]]) -> list[list[T]]:
    """Items that share a key are in one group, directly or through others. The order is kept."""
    if len(items) == 1:
        return [items]
    parents = list(range(len(items)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    first_with: dict[Hashable, int] = {}
    for index, item in enumerate(items):
        for key in keys(item):
            parents[root(index)] = root(first_with.setdefault(key, index))
    groups: dict[int, list[T]] = {}
    for index, item in enumerate(items):
        groups.setdefault(root(index), []).append(item)
    return list(groups.values())


def one_line(text: str) -> str:
    return " ".join(text.split())
