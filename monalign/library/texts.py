"""The documents that every job works on, whether they came from files or from a caller's lists."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from corpora.documents import SourceDocument
from monalign.library.records import Key, Segment


@dataclass(frozen=True, eq=False)
class Texts:
    documents: list[SourceDocument]
    # What the caller calls each document.
    keys: list[Key]
    sides: list[str]
    language: str
    notices: list[str]
    # What the caller calls each segment, by its name here. Empty for files, whose names are the ids.
    # It includes the empty strings, which are in no document.
    places: dict[str, Key] = field(default_factory=dict)
    # Where places count within each document, so that it takes both to name a segment: all the documents'
    # keys, those of empty ones too.
    nested_in: list[Key] = field(default_factory=list)

    def place_of(self, name: str) -> Key:
        return self.places.get(name, name)

    def by_topic(self) -> dict[str, list[tuple[Key, SourceDocument]]]:
        topics: dict[str, list[tuple[Key, SourceDocument]]] = {}
        for key, document in zip(self.keys, self.documents, strict=True):
            topics.setdefault(document.topic, []).append((key, document))
        return topics

    def segments(self) -> Iterator[Segment]:
        for document in self.documents:
            date = document.date.isoformat() if document.date else None
            for span, text in zip(document.segments, document.segment_texts(), strict=True):
                yield {
                    "topic": document.topic,
                    "side": document.side or None,
                    "document": document.name,
                    "id": span.name,
                    "date": date,
                    "text": text,
                }


def nested_name(document: Key, position: Key) -> str:
    return f"{document}[{position}]"
