"""A summary and its evidence, as plain values that go to JSON and back."""

import datetime
from collections.abc import Container, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from typing import Annotated, Any, Literal, Self, TypeVar

from summarizer.methods.settings import Settings
from summarizer.methods.shortlist import Shortlist
from summarizer.methods.word_count import length_of

Json = Mapping[str, Any]
Reason = Literal["stray", "boilerplate", "caption"]


@dataclass(frozen=True, slots=True)
class Wording:
    """A passage of another document that says the same as a sentence of the summary."""

    text: str
    document: str
    document_index: int
    start: int
    end: int
    verified: Annotated[bool, "People settled the link. Otherwise the aligner made it, and nobody judged it."]
    differences: Annotated[
        list[tuple[str, str]], "A number or date as the sentence has it, and as this has it."
    ]


@dataclass(frozen=True, slots=True)
class SummarySentence:
    """`text` is exactly `documents[document_index].text[start:end]`."""

    text: str
    document: str
    document_index: int
    date: datetime.date | None
    start: int
    end: int
    # `pinned` or `swapped`, where a lead has put it in.
    edit: str = ""
    # How many other documents report it: by people's word, and by the aligner's alone.
    verified_documents: int = 0
    automatic_documents: int = 0
    support: list[Wording] = field(default_factory=list, hash=False)

    @property
    def reported_by(self) -> int:
        return 1 + self.verified_documents + self.automatic_documents

    def supported_by(self, support: list[Wording]) -> Self:
        documents = {each.document_index for each in support}
        verified = {each.document_index for each in support if each.verified}
        return replace(
            self,
            support=support,
            verified_documents=len(verified),
            automatic_documents=len(documents - verified),
        )

    def to_json(self) -> dict[str, Any]:
        support = [asdict(each) | {"differences": list(map(list, each.differences))} for each in self.support]
        return asdict(self) | {"date": self.date.isoformat() if self.date else None, "support": support}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        support = [
            Wording(**{**each, "differences": [(own, other) for own, other in each["differences"]]})
            for each in data.get("support", ())
        ]
        return cls(
            **{
                **data,
                "date": datetime.date.fromisoformat(data["date"]) if data["date"] else None,
                "support": support,
            }
        )


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A sentence that was taken for junk, or the first of a document that was."""

    reason: Reason
    document: str
    document_index: int
    start: int
    text: Annotated[str, "Its beginning."]


T = TypeVar("T", SummarySentence, Wording, LeftOut)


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
    left_out: list[LeftOut] = field(default_factory=list)
    # It is stored apart, and is in no output.
    shortlist: Shortlist | None = field(default=None, compare=False, repr=False)

    @property
    def sentences(self) -> list[SummarySentence]:
        return [sentence for section in self.sections for sentence in section.sentences]

    @property
    def document_count(self) -> int:
        """Less the deleted, which have no name, and the strays that no lead has quoted."""
        strays = {each.document_index for each in self.left_out if each.reason == "stray"}
        strays -= {each.document_index for each in self.sentences}
        return sum(map(bool, self.documents)) - len(strays)

    def with_sentences(self, sentences: Iterable[SummarySentence]) -> Self:
        """One in the place of each of its own."""
        new = iter(sentences)
        sections = [replace(each, sentences=list(islice(new, len(each.sentences)))) for each in self.sections]
        return replace(self, sections=sections)

    def without(self, document_indexes: Container[int]) -> Self:
        """Less all text of these documents, and the sections that they leave empty."""

        def kept(items: list[T]) -> list[T]:
            return [each for each in items if each.document_index not in document_indexes]

        sections = [
            replace(section, sentences=[replace(each, support=kept(each.support)) for each in sentences])
            for section in self.sections
            if (sentences := kept(section.sentences))
        ]
        length = sum(
            length_of(each.text, self.settings.unit) for section in sections for each in section.sentences
        )
        shortlist = self.shortlist and self.shortlist.without(document_indexes)
        return replace(
            self, sections=sections, length=length, left_out=kept(self.left_out), shortlist=shortlist
        )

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
            "left_out": list(map(asdict, self.left_out)),
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        nested = {
            "sections": list(map(Section.from_json, data["sections"])),
            "settings": Settings.from_json(data["settings"]),
            "words": [WeightedWord(**word) for word in data["words"]],
            "tree": TreeNode.from_json(data["tree"]),
            "left_out": [LeftOut(**each) for each in data.get("left_out", ())],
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
