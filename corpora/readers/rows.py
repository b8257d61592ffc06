"""A table as every tabular format gives it: named columns, and rows of text."""

import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from common.errors import InputError
from corpora.readers.reports import listing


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

    def column(self, *names: str) -> str | None:
        """The column that has the first of these names, whatever its case, spaces and punctuation."""
        by_key = {column_key(column): column for column in reversed(self.columns)}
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
        return f"The columns found are: {listing(self.columns, 30)}."

    def where(self, row: Row) -> str:
        return f"{self.place} {row.line}"


def column_key(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name[:200]).casefold()
    return "".join(filter(str.isalnum, folded)) or folded.strip()
