"""For projects with sides: a row for each group of linked segments, and the same as parallel lines."""

from collections import Counter
from collections.abc import Iterable, Iterator

from django.db.models import F
from django.utils.translation import gettext as _

from annotation.exports import automatic_rows
from annotation.exports.cards import front_matter
from annotation.exports.contents import Contents, Passage
from annotation.exports.joining import Joined, joined, joined_text
from annotation.exports.linking import one_line
from annotation.exports.markup import plain
from annotation.exports.tables import Rows, coverage_rows
from annotation.labels import NOT
from annotation.reports.groups.completeness import Assessed, Assessor
from annotation.reports.groups.gathering import AUTOMATIC, Group, GroupLink
from annotation.reports.groups.splits import split_of
from common.errors import Refused
from common.lines import json_cell, tsv_lines

_TYPES = {"1:n": "split", "n:1": "merge"}
_OF_EACH = [f"{end}_{name}" for end in ("src", "dst") for name in ("side", "document", "ids", "text")]
_COLUMNS = ("topic", "type", "label", "line", *_OF_EACH, "made_by", "probability", "complete", "split")
# A rejected pair leaves these empty, and `datasets` reads an empty number in a table only as a float.
_NUMBERS = ("line", "probability", "complete")


def check(contents: Contents) -> None:
    if len(contents.project.sides) < 2:
        message = _("Groups need documents on two sides or more, such as originals and rewrites.")
        raise Refused(f"{message} {_('The format seq2seq needs no sides.')}", "no_sides")


def files(contents: Contents) -> Iterator[tuple[str, Iterable[str]]]:
    groups = _in_order(contents)
    yield "groups.tsv", tsv_lines(_rows(contents, groups))
    for name in ("groups", AUTOMATIC) if contents.version else ("groups",):
        for end in ("src", "dst"):
            lined = (each for each in joined(contents, groups) if _parallel_files(each) == name)
            texts = (joined_text(each.a if end == "src" else each.b) for each in lined)
            yield f"{name}.{end}", (one_line(text or "") + "\n" for text in texts)
    yield "coverage.tsv", tsv_lines(coverage_rows(contents))
    yield "README.md", _card(contents)


def _in_order(contents: Contents) -> list[Assessed]:
    """Those across sides, by documents and reading order. A rejected pair stands as a group of its own."""

    def is_across(each: Assessed) -> bool:
        one, other = (contents.sources[pk].side for pk in each.group.documents)
        return bool(one and other and one != other)

    def place(each: Assessed) -> tuple:
        first, numbers = each.group.links[0], contents.segment_numbers
        return sorted(each.group.documents), numbers[first.a], numbers[first.b]

    found = list(Assessor(contents.project, contents.results).groups(automatic=bool(contents.version)))
    for a, b, label, settled_by in contents.links(contents.settled.filter(outcome=NOT), with_text=False):
        link = GroupLink(a.pk, b.pk, label, settled_by)
        found.append(Assessed(Group(0, (a.source.pk, b.source.pk), (a.pk,), (b.pk,), (link,)), ()))
    return sorted(filter(is_across, found), key=place)


def _is_rejected(group: Group) -> bool:
    return group.links[0].label == NOT


def _parallel_files(each: Joined) -> str | None:
    """A line can't be marked, so the automatic groups have files of their own."""
    if _is_rejected(each.group) or not each.has_text:
        return None
    return AUTOMATIC if each.group.made_by == AUTOMATIC else "groups"


def _rows(contents: Contents, groups: list[Assessed]) -> Rows:
    yield _COLUMNS
    # Asked of the database, as the type is given also where the text is withheld.
    identical = set(contents.settled.filter(a__text=F("b__text")).values_list("a", "b"))
    lines = Counter[str | None]()
    for each in joined(contents, groups):
        group, topic, lined_in = each.group, each.a[0].source.topic, _parallel_files(each)
        lines[lined_in] += 1
        cells = (*_cells(each.a), *_cells(each.b), group.made_by)
        if _is_rejected(group):
            yield (topic, "", NOT, None, *cells, None, None, split_of(topic))
        else:
            is_copy = tuple(sorted(group.a + group.b)) in identical
            kind = "identical" if is_copy else _TYPES.get(group.type, group.type)
            last = (group.probability, int(each.complete), split_of(topic))
            yield (topic, kind, group.label, lines[lined_in] if lined_in else None, *cells, *last)


def _cells(passages: list[Passage]) -> tuple[str | None, ...]:
    source = passages[0].source
    return source.side, source.name, json_cell([passage.name for passage in passages]), joined_text(passages)


def _card(contents: Contents) -> Iterator[str]:
    columns = {name: "float64" if name in _NUMBERS else "string" for name in _COLUMNS}
    reading = {"sep": "\t", "keep_default_na": False, "na_values": [""]}
    yield front_matter({"train": "groups.tsv"}, columns, reading, language=[contents.project.language])
    yield f"# {plain(contents.project.name)}\n\n"
    yield (
        f"Groups of aligned {contents.project.unit}s, made with Monalign. `complete` is 0 where a pair that "
        "is likely to belong to the group is unjudged, so that the group may lack a segment. `split` is the "
        "topic's split in the format `seq2seq`, which is the one to train on.\n"
    )
    if contents.version:
        yield (
            "\nA row whose `made_by` is `automatic` holds a link that a model made and nobody judged. Those "
            "rows' lines are in `automatic.src` and `automatic.dst`. "
            f"{automatic_rows.precision_sentence(contents)}\n"
        )
