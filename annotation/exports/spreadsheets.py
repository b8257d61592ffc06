"""CSV and XLSX for people to open, in which no cell is a formula."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from datetime import datetime
from tempfile import TemporaryDirectory

from xlsxwriter import Workbook

from common.formulas import guarded
from common.lines import delimited_lines
from common.scratch import has_scratch_room, scratch_file

XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
XLSX_ROWS = 1_048_576
XLSX_CELL_UNITS = 32_767
_CUT = " […]"

_FORBIDDEN_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CONTROL_PICTURES = 0x2400

Cell = str | float | None


def csv_lines(rows: Iterable[Sequence[Cell]], separator: str) -> Iterator[str]:
    # Without the mark, Excel reads the file in the machine's legacy encoding.
    yield "\ufeff"
    cells = ([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    yield from delimited_lines(cells, separator)


def xlsx(rows: Iterator[Sequence[Cell]]) -> Iterator[bytes]:
    """The rows go through temporary files, so that a large workbook takes no more memory than a small one."""
    folders = TemporaryDirectory(prefix="monalign-") if has_scratch_room() else nullcontext()
    with folders as folder, scratch_file() as file:
        storage = {"constant_memory": True, "tmpdir": folder} if folder else {"in_memory": True}
        workbook = Workbook(file, {**storage, "use_zip64": True})
        # With today's date, the same content would not give the same bytes.
        workbook.set_properties({"created": datetime(1980, 1, 1)})
        _add_sheet(workbook, next(rows), rows)
        workbook.close()
        file.seek(0)
        while piece := file.read(2**20):
            yield piece


def _add_sheet(workbook: Workbook, header: Sequence[Cell], rows: Iterable[Sequence[Cell]]) -> None:
    # The format Text, "@", keeps a cell from becoming a formula when someone edits it.
    heading, text, number, fraction = (
        workbook.add_format({"valign": "top", "text_wrap": True, **own})
        for own in (
            {"num_format": "@", "bold": True},
            {"num_format": "@"},
            {"num_format": "0"},
            {"num_format": "0.0000"},
        )
    )
    sheet = workbook.add_worksheet("Pairs")
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(map(str, header)):
        sheet.set_column(column, column, 70 if name.startswith("text") else 16)
        sheet.write_string(0, column, name, heading)
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells):
            # Never `write`, which takes some texts for formulas or links.
            if isinstance(cell, str):
                sheet.write_string(row, column, _fitted(_readable(cell)), text)
            elif cell is not None:
                sheet.write_number(row, column, cell, fraction if isinstance(cell, float) else number)


def _readable(text: str) -> str:
    """XlsxWriter would put codes such as `_x000D_` for these characters, which many readers leave in."""
    return _FORBIDDEN_IN_XML.sub(_symbol, text.replace("\r\n", "\n").replace("\r", "\n"))


def _fitted(text: str) -> str:
    """A spreadsheet counts in UTF-16 units, and calls a workbook with a longer cell damaged."""
    units = text.encode("utf-16-le")
    if len(units) <= 2 * XLSX_CELL_UNITS:
        return text
    return units[: 2 * (XLSX_CELL_UNITS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT


def _symbol(found: re.Match[str]) -> str:
    return chr(_CONTROL_PICTURES + ord(found[0])) if found[0] < " " else "\ufffd"
