"""What became of each file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from common.errors import InputError


class Undecided(InputError):
    """The file can be read once the user has made this choice: `text` (a column) or `date_order`."""

    def __init__(self, message: str, choice: str) -> None:
        super().__init__(message)
        self.choice = choice


@dataclass(frozen=True)
class Skipped:
    path: str
    cause: str
    # Of a table, so that a page can offer a choice among them.
    columns_found: list[str] = field(default_factory=list)
    choice: str = ""
    sheets: list[str] = field(default_factory=list)


@dataclass
class FileReport:
    path: str
    format: str = ""
    # Empty where the format leaves no choice.
    encoding: str = ""
    rule: str = ""
    date_order: str = ""
    # The column taken for each role.
    columns: dict[str, str] = field(default_factory=dict)
    columns_found: list[str] = field(default_factory=list)
    documents: int = 0
    # Of a workbook that has several: the one that was read, and then the others.
    sheets: list[str] = field(default_factory=list)


def listing(items: Sequence[object], most: int = 5) -> str:
    shown = ", ".join(each if len(each) <= 200 else f"{each[:199]}…" for each in map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    """Libraries raise errors of every type on a damaged file; the user needs only the one."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        detail = " ".join(str(error).split())[:120] or type(error).__name__
        raise InputError(f"It is damaged, or not {kind} ({detail}).") from error
