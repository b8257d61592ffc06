"""The documents whose links can be drawn side by side."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from annotation.side_by_side.document_pairs import documents_of, groups_by_topic
from corpora.models import Document, Project

_COUNTERPARTS_LISTED = 4


class Listed(NamedTuple):
    document: int
    # Its topic's documents, of which two in one group are not compared, and its own group's place.
    groups: list[list[int]]
    own: int

    def counterparts(self) -> list[int]:
        others = (pk for place, group in enumerate(self.groups) if place != self.own for pk in group)
        return list(islice(others, _COUNTERPARTS_LISTED))


def documents_to_draw(project: Project, name: str) -> list[Listed]:
    """Those whose names hold this text. With none, a topic's last group is only a counterpart."""
    names = documents_of(project).values_list("pk", "name") if name else ()
    found = {pk for pk, each in names if name.casefold() in each.casefold()}
    return [
        Listed(pk, groups, place)
        for groups in groups_by_topic(project)
        if len(groups) > 1
        for place, group in enumerate(groups if name else groups[:-1])
        for pk in group
        if not name or pk in found
    ]


def with_counterparts(project: Project, listed: Iterable[Listed]) -> list[tuple[Document, list[Document]]]:
    rows = {each.document: each.counterparts() for each in listed}
    known = documents_of(project).in_bulk({*rows, *(pk for others in rows.values() for pk in others)})
    return [(known[pk], [known[other] for other in others]) for pk, others in rows.items()]
