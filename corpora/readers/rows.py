"""A table as every tabular format gives it: named columns, and rows of text."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from common.errors import InputError
from corpora.readers.reports import listing

_SAMPLE_ROWS = 200


class Asked(NamedTuple):
    """What is known of a table before it is read."""

    # Names and aliases that help to find the header; none of them has to be there.
    names: Collection[str]
    # A workbook's, by name or number.
    sheet: str | None = None
    # Whether it has one: yes or no.
    header: str | None = None


class Row(NamedTuple):
    # Where the row begins in its file, from 1.
    line: int
    # By column name, untrimmed. A short row lacks its last columns: `cell` covers that.
    cells: dict[str, str]

    def cell(self, column: str | None) -> str:
        """The trimmed value; empty if the row or the table has no such column."""
        return self.cells.get(column, "").strip() if column else ""


@dataclass
class Table:
    columns: list[str]
    rows: list[Row]
    format: str
    encoding: str = ""
    # What `Row.line` counts, for messages: line, row or item.
    place: str = "line"
    notices: list[str] = field(default_factory=list)
    has_header: bool = True
    # The columns by their places in the file, from 1, where empty ones were left out.
    numbered: dict[int, str] = field(default_factory=dict)
    # Of a workbook that has several: the one that was read, and then the others.
    sheets: list[str] = field(default_factory=list)

    def column(self, *names: str) -> str | None:
        """The column with the first of these names, whatever its case, spaces and punctuation, or numbers."""
        by_key = {str(n): column for n, column in self.numbered.items() or enumerate(self.columns, 1)}
        by_key |= {column_key(column): column for column in reversed(self.columns)}
        for name in names:
            if name in self.columns:
                return name
            if column_key(name) in by_key:
                return by_key[column_key(name)]
        return None

    def require(self, *names: str) -> str:
        column = self.column(*names)
        if column is None:
            raise InputError(f"There is no column named {names[0]!r}. {self.columns_found()}")
        return column

    def columns_found(self) -> str:
        if self.has_header:
            found = f"The columns found are: {listing(self.columns, 30)}."
        else:
            first = {n: self.rows[0].cell(name) for n, name in self.numbered.items()}
            begun = [f"{n} {cell[:24] + '…' * (len(cell) > 24)!r}" for n, cell in first.items()]
            found = f"The table has no header, so its columns go by number: {listing(begun, 30)}."
        return f"{found} {self.other_sheets()}".strip()

    def other_sheets(self) -> str:
        if not self.sheets:
            return ""
        read, *others = self.sheets
        return f"The sheet {read!r} was read, and not: {listing(others, 30)} (--sheet NAME)."

    def sample(self, column: str) -> list[str]:
        """Its first values that are not empty."""
        return [cell for row in self.rows[:_SAMPLE_ROWS] if (cell := row.cell(column))]

    def where(self, row: Row) -> str:
        return f"{self.place} {row.line}"


def column_key(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name[:200]).casefold()
    return "".join(filter(str.isalnum, folded)) or folded.strip()
