from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Section:
    """Any part may be empty."""

    # For DATASHEET.md: Markdown, in which users' text is already escaped. Without a heading it runs on.
    heading: str = ""
    blocks: list[str] = field(default_factory=list)
    # Keys of datasheet.json.
    data: dict[str, Any] = field(default_factory=dict)
    # For the methods paragraph and its table: plain text. `[@key]` cites one of `references.WORKS`.
    sentences: list[str] = field(default_factory=list)
    rows: list[tuple[str, str]] = field(default_factory=list)


def in_words(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
