"""Edits are spans of a group's two texts, in code points. A text is its segments, joined by spaces."""

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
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
        self.starts: list[int] = []
        self.words: list[Span] = []
        # Among the words: the place of each sign that ends a segment before another, and of its first word.
        self.stops: dict[int, int] = {}
        start = first_word = 0
        for segment in segments:
            if self.words and unicodedata.category(self.text[self.words[-1][0]]).startswith("P"):
                self.stops[len(self.words) - 1] = first_word
            first_word = len(self.words)
            self.starts.append(start)
            self.words += [[start + first, start + last] for first, last in piece_spans(segment)]
            start += len(segment) + 1

    def folded(self) -> list[str]:
        return [fold(self.text[start:end]) for start, end in self.words]

    def span(self, places: range) -> Span | None:
        return [self.words[places[0]][0], self.words[places[-1]][1]] if places else None


def proposals(source: Text, target: Text) -> list[Place]:
    """The insertions, deletions and replacements, whatever the letter case."""
    if max(len(source.words), len(target.words)) > _MOST_COMPARED:
        return []
    matcher = SequenceMatcher(None, source.folded(), target.folded(), autojunk=False)
    changes = [
        (range(*ends[:2]), range(*ends[2:])) for kind, *ends in matcher.get_opcodes() if kind != "equal"
    ]
    changes = [part for a, b in changes for part in _with_stops_apart(source, a, b)]
    changes = [(a, b) for each in changes for b, a in _with_stops_apart(target, each[1], each[0])]
    return [Place(a=source.span(a), b=target.span(b)) for a, b in changes]


def _with_stops_apart(text: Text, own: range, other: range) -> list[tuple[range, range]]:
    """A full stop between two segments marks a split or a merge, and so is an edit of its own.

    A segment that is new as a whole keeps its stop. The other text's words go with the longest part.
    """
    ends = [place for place in own if place in text.stops]
    stops = [place for place in ends if text.stops[place] < own.start]
    cuts = sorted({own.start, own.stop, *stops, *(place + 1 for place in ends)})
    parts = [range(*ends) for ends in pairwise(cuts)] or [own]
    longest = max(parts, key=lambda part: (part.start not in stops, len(part)))
    return [(part, other if part == longest else range(0)) for part in parts]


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
