"""Groups with their passages."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from annotation.exports.contents import Contents, Passage
from annotation.reports.groups.completeness import Assessed
from annotation.reports.groups.gathering import Group
from common.transactions import batches


class Joined(NamedTuple):
    group: Group
    complete: bool
    a: list[Passage]
    b: list[Passage]

    @property
    def has_text(self) -> bool:
        return not (self.a[0].source.withheld or self.b[0].source.withheld)


def joined(contents: Contents, groups: Iterable[Assessed]) -> Iterator[Joined]:
    for batch in batches(groups):
        passages = contents.passages({pk for each in batch for pk in (*each.group.a, *each.group.b)})
        for each in batch:
            a, b = ([passages[pk] for pk in ids] for ids in (each.group.a, each.group.b))
            yield Joined(each.group, each.complete, a, b)


def joined_text(passages: list[Passage]) -> str | None:
    return " ".join(passage.text for passage in passages if passage.text) or None
