"""A summary and its evidence, as plain values that go to JSON and back."""

import datetime
from collections.abc import Container, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from summarizer.methods.settings import Settings
from summarizer.methods.word_count import count_words

Json = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class SummarySentence:
    """`text` is exactly `documents[document_index].text[start:end]`."""

    text: str
    document: str
    document_index: int
    date: datetime.date | None
    start: int
    end: int

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"date": self.date.isoformat() if self.date else None}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(**{**data, "date": datetime.date.fromisoformat(data["date"]) if data["date"] else None})


@dataclass(frozen=True, slots=True)
class Section:
    """A subtopic. `document_indexes` lists all its documents, quoted or not."""

    keywords: list[str]
    sentences: list[SummarySentence]
    document_indexes: list[int]

    def to_json(self) -> dict[str, Any]:
        return {
            "keywords": self.keywords,
            "sentences": [sentence.to_json() for sentence in self.sentences],
            "document_indexes": self.document_indexes,
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(**{**data, "sentences": list(map(SummarySentence.from_json, data["sentences"]))})


@dataclass(frozen=True, slots=True)
class TreeNode:
    """A cluster of `size` documents. Only a node without children lists them."""

    size: int
    keywords: list[str]
    document_indexes: list[int]
    children: list["TreeNode"]
    # Above 1 where this node stands for that many small sister clusters.
    clusters: int = 1

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(**{**data, "children": list(map(cls.from_json, data["children"]))})


@dataclass(frozen=True, slots=True)
class WeightedWord:
    """A word as the documents write it, and its weight as a share of the heaviest word's."""

    word: str
    weight: float


@dataclass(frozen=True, slots=True)
class Summary:
    sections: list[Section]
    # What the sentences take of the budget; both count characters if the settings do, or else words.
    length: int
    budget: int
    settings: Settings
    lambda_used: float | None
    words: list[WeightedWord]
    tree: TreeNode
    # The input's names, which every `document_index` points into.
    documents: list[str]
    notices: list[str]

    @property
    def sentences(self) -> list[SummarySentence]:
        return [sentence for section in self.sections for sentence in section.sentences]

    def without(self, document_indexes: Container[int]) -> Self:
        """Less the sentences of these documents, and the sections that they leave empty."""
        sections = [
            replace(section, sentences=kept)
            for section in self.sections
            if (kept := [each for each in section.sentences if each.document_index not in document_indexes])
        ]
        measure = len if self.settings.unit == "characters" else count_words
        length = sum(measure(each.text) for section in sections for each in section.sentences)
        return replace(self, sections=sections, length=length)

    def to_json(self) -> dict[str, Any]:
        return {
            "sections": [section.to_json() for section in self.sections],
            "length": self.length,
            "budget": self.budget,
            "settings": self.settings.to_json(),
            "lambda_used": self.lambda_used,
            "words": [asdict(word) for word in self.words],
            "tree": asdict(self.tree),
            "documents": self.documents,
            "notices": self.notices,
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        nested = {
            "sections": list(map(Section.from_json, data["sections"])),
            "settings": Settings.from_json(data["settings"]),
            "words": [WeightedWord(**word) for word in data["words"]],
            "tree": TreeNode.from_json(data["tree"]),
        }
        return cls(**{**data, **nested})


@dataclass(frozen=True, slots=True)
class TopicResult:
    """A topic's summary, or why it has none."""

    topic: str
    summary: Summary | None
    error: str = ""

    def to_json(self) -> dict[str, Any]:
        if self.summary is None:
            return {"topic": self.topic, "sections": [], "error": self.error}
        return {"topic": self.topic} | self.summary.to_json()
