"""XLSX as a table."""

import datetime
import io
import re
import warnings
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from common.errors import InputError
from corpora.readers.headers import HEAD_ROWS, Record, grid_table, matches
from corpora.readers.reports import listing, refusing_damage
from corpora.readers.rows import Asked, Table

# openpyxl gives these only when it loads every cell of every sheet as an object.
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


def spreadsheet_table(content: bytes, asked: Asked) -> Table:
    """The sheet asked for, or else the visible one whose header has most of the expected names."""
    with refusing_damage("an Excel workbook"), warnings.catch_warnings(action="ignore"):
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
        reader.read()
        heads = {
            sheet.title: grid_table(head, asked, "XLSX")
            for sheet in reader.wb.worksheets
            if sheet.sheet_state == "visible" and (head := list(islice(_records(sheet), HEAD_ROWS)))
        }
        if not heads:
            return Table([], [], "XLSX", place="row")
        best = max(
            heads, key=lambda each: (matches(heads[each].columns, asked.names), bool(heads[each].rows))
        )
        title = _sheet_named(asked.sheet, reader.wb.sheetnames) if asked.sheet else best
        records = list(_records(reader.wb[title]))
        part = next(link.target for sheet, link in reader.parser.find_sheets() if sheet.name == title)
        _fill_merged(records, _MERGED.findall(reader.archive.read(part)))
    table = grid_table(records, asked, "XLSX", "row")
    if others := [other for other in heads if other != title]:
        table.sheets = [title, *others]
        table.notices += [] if asked.sheet else [table.other_sheets()]
    return table


def _sheet_named(name: str, titles: list[str]) -> str:
    by_key = {str(number): title for number, title in enumerate(titles, 1)}
    by_key |= {title.strip().casefold(): title for title in titles}
    if name.strip().casefold() not in by_key:
        raise InputError(f"There is no sheet named {name!r}. The sheets are: {listing(titles, 30)}.")
    return by_key[name.strip().casefold()]


def _records(sheet: Any) -> Iterator[Record]:
    # Some programs state a wrong size, and openpyxl would stop there.
    sheet.reset_dimensions()
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [_text(value) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield line, cells


def _fill_merged(records: list[Record], ranges: list[bytes]) -> None:
    """A cell that is merged down over several rows belongs to each."""
    lines = [line for line, _ in records]
    for merged in ranges:
        column, top, _, bottom = range_boundaries(merged.decode())
        rows = records[bisect_left(lines, top) : bisect_left(lines, bottom + 1)]
        if rows and rows[0][0] == top and (value := rows[0][1][column - 1 : column]):
            for _, cells in rows[1:]:
                cells += [""] * (column - len(cells))
                cells[column - 1] = value[0]


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else unescape(str(value))
