"""For projects with sides: a row for each group of linked segments, and the same as parallel lines."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from django.db.models import F
from django.utils.translation import gettext as _

from annotation.exports.contents import Contents, Link, Passage
from annotation.exports.linking import connected, document_pairs, one_line
from annotation.exports.tables import Rows, coverage_rows
from annotation.labels import NOT, PARTIAL, SIMILAR
from common.errors import Refused
from common.lines import json_cell, tsv_lines


@dataclass(frozen=True)
class Group:
    src: list[Passage]
    dst: list[Passage]
    label: str

    @classmethod
    def of(cls, links: list[Link]) -> "Group":
        src, dst = {link.a for link in links}, {link.b for link in links}
        labels = {link.label for link in links}
        label = labels.pop() if len(labels) == 1 else PARTIAL
        return cls(_in_reading_order(src), _in_reading_order(dst), label)

    @property
    def has_lines(self) -> bool:
        return self.label in (SIMILAR, PARTIAL) and None not in (self.src[0].text, self.dst[0].text)

    def kind(self, identical: set[tuple[int, int]]) -> str:
        if self.label == NOT:
            return ""
        if len(self.src) > 1:
            return "n:m" if len(self.dst) > 1 else "merge"
        if len(self.dst) > 1:
            return "split"
        ends = (self.src[0].pk, self.dst[0].pk)
        return "identical" if (min(ends), max(ends)) in identical else "1:1"


def check(contents: Contents) -> None:
    if len(contents.project.sides) < 2:
        raise Refused(
            _("Groups need documents on two sides or more, such as originals and rewrites."), "no_sides"
        )


def files(contents: Contents) -> Iterator[tuple[str, Iterable[str]]]:
    yield "groups.tsv", tsv_lines(_rows(contents))
    aligned = Contents(contents.project, contents.results, replace(contents.options, pairs="aligned"))
    for end in ("src", "dst"):
        lined = (getattr(group, end) for group in _groups(aligned) if group.has_lines)
        yield f"groups.{end}", (one_line(_joined(passages) or "") + "\n" for passages in lined)
    yield "coverage.tsv", tsv_lines(coverage_rows(contents))


def _groups(contents: Contents) -> Iterator[Group]:
    for one, other, links in document_pairs(contents):
        if one.side and other.side and one.side != other.side:
            yield from map(
                Group.of, connected(links, lambda link: () if link.label == NOT else (link.a.pk, link.b.pk))
            )


def _rows(contents: Contents) -> Rows:
    of_each = [f"{end}_{name}" for end in ("src", "dst") for name in ("side", "document", "ids", "text")]
    yield ("topic", "type", "label", "line", *of_each)
    # Asked of the database, as the type is given also where the text is withheld.
    identical = set(contents.settled.filter(a__text=F("b__text")).values_list("a", "b"))
    line = 0
    for group in _groups(contents):
        line += group.has_lines
        about = (
            group.src[0].source.topic,
            group.kind(identical),
            group.label,
            line if group.has_lines else None,
        )
        yield (*about, *_cells(group.src), *_cells(group.dst))


def _cells(passages: list[Passage]) -> tuple[str | None, ...]:
    source = passages[0].source
    return source.side, source.name, json_cell([passage.name for passage in passages]), _joined(passages)


def _joined(passages: list[Passage]) -> str | None:
    return " ".join(passage.text for passage in passages if passage.text) or None


def _in_reading_order(passages: Iterable[Passage]) -> list[Passage]:
    return sorted(passages, key=lambda passage: passage.start)
