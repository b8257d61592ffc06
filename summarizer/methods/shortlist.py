"""The sentences from which a summary can be chosen again at once, as values that go to JSON and back."""

import datetime
from collections.abc import Container, Mapping
from dataclasses import astuple, dataclass, field, replace
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class Listed:
    document_index: int
    start: int
    text: str
    # 0 rules it out: it is only there as another's wording, or as a lead's pin.
    quality: float = 0
    # Those that another listed sentence has too, and the summed weight of the rest.
    concepts: list[int] = field(default_factory=list)
    own_weight: float = 0
    # How good a first sentence of its subtopic it is.
    opening: float = 0
    # The start of the sentence before it, if it can't stand without that.
    needs: int | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class Subtopic:
    keywords: list[str]
    document_indexes: list[int]
    is_owed_a_sentence: bool = False


@dataclass(frozen=True, slots=True)
class Shortlist:
    # By document, oldest first, and then by position.
    sentences: list[Listed]
    weights: list[float]
    # Two sentences' places, the lower first, and the aligner's probability.
    links: list[tuple[int, int, float]]
    subtopics: list[Subtopic]
    # For each document index.
    dates: list[datetime.date | None]

    def without(self, document_indexes: Container[int]) -> Self:
        kept = [
            place for place, each in enumerate(self.sentences) if each.document_index not in document_indexes
        ]
        places = {old: new for new, old in enumerate(kept)}
        links = [(places[a], places[b], chance) for a, b, chance in self.links if a in places and b in places]
        return replace(self, sentences=[self.sentences[place] for place in kept], links=links)

    def to_json(self) -> dict[str, Any]:
        return {
            "sentences": [list(astuple(each)) for each in self.sentences],
            "weights": self.weights,
            "links": list(map(list, self.links)),
            "subtopics": [list(astuple(each)) for each in self.subtopics],
            "dates": [date and date.isoformat() for date in self.dates],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            [Listed(*each) for each in data["sentences"]],
            list(data["weights"]),
            [(a, b, chance) for a, b, chance in data["links"]],
            [Subtopic(*each) for each in data["subtopics"]],
            [datetime.date.fromisoformat(date) if date else None for date in data["dates"]],
        )
