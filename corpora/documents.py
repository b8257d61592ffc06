"""Documents and segments as plain values: what the readers give and the mathematics takes."""

import datetime
from dataclasses import dataclass, field

DEFAULT_TOPIC = "default"


@dataclass(frozen=True, slots=True)
class Span:
    """A segment: its name, and its offsets in code points into its document's text."""

    name: str
    start: int
    end: int


@dataclass(slots=True)
class SourceDocument:
    name: str
    text: str
    segments: list[Span]
    topic: str = DEFAULT_TOPIC
    side: str = ""
    title: str = ""
    date: datetime.date | None = None
    source: str = ""
    licence: str = ""
    # The file it came from, relative to what the user gave.
    path: str = ""
    # The columns that have no meaning to us, kept for the exports.
    extra: dict[str, str] = field(default_factory=dict)
    # Such as a row's number, which says nothing about which text it is.
    has_made_up_name: bool = False

    def segment_texts(self) -> list[str]:
        return [self.text[span.start : span.end] for span in self.segments]
