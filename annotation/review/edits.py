"""Edits are spans of a group's two texts, in code points. A text is its segments, joined by spaces."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import Annotated, TypedDict

from corpora.text.terms import fold, piece_spans

# A start and an end, as a list because JSON has no other kind.
Span = list[int]
# The diff's time grows with the square of the length, and nobody labels the edits of whole pages.
_MOST_COMPARED = 1500


class Place(TypedDict):
    a: Annotated[list[int] | None, "Its start and end in the source, in code points."]
    b: Annotated[list[int] | None, "The same in the target."]


class Edit(Place):
    label: str


class Text:
    def __init__(self, segments: Sequence[str]) -> None:
        self.text = " ".join(segments)
        # Where each segment begins. No word runs from one into the next.
        self.starts, self.words, start = [], [], 0
        for segment in segments:
            self.starts.append(start)
            self.words += [[start + first, start + last] for first, last in piece_spans(segment)]
            start += len(segment) + 1

    def folded(self) -> list[str]:
        return [fold(self.text[start:end]) for start, end in self.words]

    def span(self, first: int, behind: int) -> Span | None:
        return [self.words[first][0], self.words[behind - 1][1]] if first < behind else None


def proposals(source: Text, target: Text) -> list[Place]:
    """The insertions, deletions and replacements, whatever the letter case."""
    if max(len(source.words), len(target.words)) > _MOST_COMPARED:
        return []
    changes = SequenceMatcher(None, source.folded(), target.folded(), autojunk=False).get_opcodes()
    return [
        Place(a=source.span(*ends[:2]), b=target.span(*ends[2:]))
        for kind, *ends in changes
        if kind != "equal"
    ]


def boundaries(place: Place) -> tuple[tuple[int, ...], tuple[int, ...]]:
    return tuple(place["a"] or ()), tuple(place["b"] or ())


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Each once, so that equal answers are equal lists."""
    distinct = {(*boundaries(each), each["label"]): each for each in edits}
    return [distinct[key] for key in sorted(distinct)]


def overlap(one: Place, other: Place) -> bool:
    """Whether they share a character, in either text."""
    spans = zip(boundaries(one), boundaries(other), strict=True)
    return any(own and theirs and own[0] < theirs[1] and theirs[0] < own[1] for own, theirs in spans)
