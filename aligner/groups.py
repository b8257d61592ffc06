"""Groups: the aligned segments of two documents that hang together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

GROUP_TYPES = ("1:1", "1:n", "n:1", "n:m")


def group_type(count_a: int, count_b: int) -> str:
    return GROUP_TYPES[2 * (count_a > 1) + (count_b > 1)]


@dataclass(frozen=True)
class Group:
    # The segments of each document, ascending.
    a: tuple[int, ...]
    b: tuple[int, ...]
    # Where the group's links are in the list that was given.
    links: tuple[int, ...]

    @property
    def type(self) -> str:
        return group_type(len(self.a), len(self.b))


def connected_parts(links: Iterable[tuple[int, int]]) -> list[Group]:
    """The groups of the links between two documents, in the order of their first segments.

    The two ends are numbered apart, so each may be a segment's place in its own document, or any id.
    """
    listed = list(links)
    leaders: dict[tuple[int, int], tuple[int, int]] = {}

    def leader(end: tuple[int, int]) -> tuple[int, int]:
        while (above := leaders.setdefault(end, end)) != end:
            leaders[end] = leaders[above]
            end = above
        return end

    for a, b in listed:
        leaders[leader((0, a))] = leader((1, b))
    members: dict[tuple[int, int], list[int]] = {}
    for place, (a, _) in enumerate(listed):
        members.setdefault(leader((0, a)), []).append(place)
    return sorted((_group(listed, places) for places in members.values()), key=_start)


def groups_of(documents: np.ndarray, a: np.ndarray, b: np.ndarray) -> list[Group]:
    """The groups of a topic's links, for each two documents. `documents` has each segment's document.

    The links of two documents must all run the same way, as `scope.oriented` gives them.
    """
    links = list(zip(a.tolist(), b.tolist(), strict=True))
    by_documents: dict[tuple[int, int], list[int]] = {}
    for place, ends in enumerate(zip(documents[a].tolist(), documents[b].tolist(), strict=True)):
        by_documents.setdefault(ends, []).append(place)
    return [
        Group(part.a, part.b, tuple(places[link] for link in part.links))
        for _, places in sorted(by_documents.items())
        for part in connected_parts(links[place] for place in places)
    ]


def _group(links: Sequence[tuple[int, int]], places: list[int]) -> Group:
    a, b = (tuple(sorted({links[place][end] for place in places})) for end in (0, 1))
    return Group(a, b, tuple(places))


def _start(group: Group) -> tuple[int, int]:
    return group.a[0], group.b[0]
