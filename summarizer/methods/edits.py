"""What a lead has decided about single sentences."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import index
from typing import Any, Literal, NamedTuple, Self

from summarizer.methods.shortlist import Shortlist

Kind = Literal["struck", "pinned", "swapped"]
KINDS: tuple[Kind, ...] = ("struck", "pinned", "swapped")


class Place(NamedTuple):
    document_index: int
    start: int
    end: int


@dataclass(frozen=True)
class Edit:
    kind: Kind
    sentence: Place
    # Of a swap: the wording that goes.
    replaces: Place | None = None

    @property
    def places(self) -> list[Place]:
        return [self.sentence, self.replaces] if self.replaces else [self.sentence]

    def renumbered(self, indexes: Mapping[int, int]) -> Self:
        return type(self)(self.kind, *(Place(indexes[old], start, end) for old, start, end in self.places))

    def to_json(self) -> list[Any]:
        return [self.kind, *map(list, self.places)]

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> Self:
        kind, *places = data
        return cls(KINDS[KINDS.index(kind)], *(Place(*map(index, each)) for each in places))


def within(edits: Iterable[Edit], document_indexes: Container[int]) -> list[Edit]:
    """A swap whose old wording is gone stays as a pin."""
    return [
        edit if edit.places[-1].document_index in document_indexes else Edit("pinned", edit.sentence)
        for edit in edits
        if edit.sentence.document_index in document_indexes
    ]


def places_in(shortlist: Shortlist) -> list[Place]:
    return [Place(each.document_index, each.start, each.end) for each in shortlist.sentences]


class EditedPlaces:
    """The edits by the sentences' places in a shortlist, which has all that they name."""

    def __init__(self, shortlist: Shortlist, edits: Sequence[Edit]) -> None:
        listed = places_in(shortlist)
        numbers = {each: number for number, each in enumerate(listed)}
        # In the order in which they were made.
        self.pinned = {numbers[edit.sentence]: edit.kind for edit in edits if edit.kind != "struck"}
        # A struck sentence takes its fact along, and a replaced one only its wording.
        self.replaced = {numbers[edit.sentence]: numbers[edit.replaces] for edit in edits if edit.replaces}
        # By overlap, as a later run may have cut the sentences elsewhere.
        struck = [edit.sentence for edit in edits if edit.kind == "struck"]
        self.struck = [
            number for number, each in enumerate(listed) if any(_overlap(each, one) for one in struck)
        ]


def _overlap(one: Place, other: Place) -> bool:
    return one.document_index == other.document_index and one.start < other.end and other.start < one.end
