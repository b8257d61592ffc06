"""CSV and XLSX for people to open, in which no cell is a formula."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from xml.sax.saxutils import escape

from common.zipping import zipped

XLSX_ROWS = 1_048_576
XLSX_CELL_UNITS = 32_767
_CUT = " […]"

_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@＝＋－＠]")
# A spreadsheet set to another separator splits the cell there, and what follows starts a cell.
_FORMULA_AFTER_SEPARATOR = re.compile(r'[,;\t\r\n](?=[ "]*[=@]|"*[-+][^\s\d])')
# XML forbids the first kind, and a spreadsheet would take the second for an escape.
_UNSAFE_IN_XLSX = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_CONTROL_PICTURES = 0x2400

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
XLSX_TYPE = f"{_TYPE}.sheet"


def csv_lines(rows: Iterable[Sequence[Any]], separator: str) -> Iterator[str]:
    # Without the mark, Excel reads the file in the machine's legacy encoding.
    yield "\ufeff"
    for row in rows:
        yield separator.join([_csv_cell(cell, separator) for cell in row]) + "\r\n"


def _csv_cell(value: str | int | None, separator: str) -> str:
    """Quoted as by the `csv` module, which takes several times as long over a passage."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    if "=" in value or "@" in value or "+" in value or "-" in value:
        value = _FORMULA_AFTER_SEPARATOR.sub(_with_apostrophe, value)
    if not value[:1].isalnum() and _FORMULA.match(value):
        value = f"'{value}"
    if separator in value or '"' in value or "\n" in value or "\r" in value:
        return '"' + value.replace('"', '""') + '"'
    return value


def _with_apostrophe(found: re.Match[str]) -> str:
    return f"{found[0]}'"


def xlsx(rows: Iterator[Sequence[Any]]) -> Iterator[bytes]:
    """Written here because openpyxl can neither send a workbook as it goes nor repeat its bytes."""
    declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    files: dict[str, Iterable[str]] = {name: [declaration, xml] for name, xml in _fixed_parts().items()}
    files["xl/worksheets/sheet1.xml"] = _sheet(declaration, next(rows), rows)
    return zipped(files.items(), large=False)


def _sheet(declaration: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    columns = "".join(
        f'<col min="{number}" max="{number}" width="{70 if name.startswith("text") else 16}" '
        'customWidth="1"/>'
        for number, name in enumerate(header, 1)
    )
    yield (
        f'{declaration}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f"</sheetView></sheetViews><cols>{columns}</cols><sheetData>"
        f'<row r="1">{"".join(_cell(name, style=2) for name in header)}</row>'
    )
    for number, row in enumerate(rows, 2):
        yield f'<row r="{number}">{"".join(map(_cell, row))}</row>'
    yield "</sheetData></worksheet>"


def _cell(value: str | int | None, style: int = 1) -> str:
    if value is None:
        return "<c/>"
    if isinstance(value, int):
        return f'<c s="3"><v>{value}</v></c>'
    text = _fitted(value)
    if not text.isprintable() or "_x" in text:
        text = _UNSAFE_IN_XLSX.sub(_made_safe, text)
    return f'<c s="{style}" t="inlineStr"><is><t xml:space="preserve">{escape(text)}</t></is></c>'


def _fitted(text: str) -> str:
    """A spreadsheet counts in UTF-16 units, and calls a workbook with a longer cell damaged."""
    if 2 * len(text) <= XLSX_CELL_UNITS or len(units := text.encode("utf-16-le")) <= 2 * XLSX_CELL_UNITS:
        return text
    return units[: 2 * (XLSX_CELL_UNITS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT


def _made_safe(found: re.Match[str]) -> str:
    if found[0] == "_":
        return "_x005F_"
    return chr(_CONTROL_PICTURES + ord(found[0])) if found[0] < " " else "\ufffd"


def _fixed_parts() -> dict[str, str]:
    def relations(targets: dict[str, str]) -> str:
        each = "".join(
            f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{each}</Relationships>'

    def style(number_format: int, font: int) -> str:
        return (
            f'<xf numFmtId="{number_format}" fontId="{font}" fillId="0" borderId="0" xfId="0" applyFont="1" '
            'applyNumberFormat="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>'
        )

    font = '<sz val="11"/><name val="Calibri"/>'
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            '<Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/>'
            f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
            f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
            f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>'
        ),
        "_rels/.rels": relations({"officeDocument": "xl/workbook.xml"}),
        "xl/workbook.xml": (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
            '<sheets><sheet name="Pairs" sheetId="1" r:id="worksheet"/></sheets></workbook>'
        ),
        "xl/_rels/workbook.xml.rels": relations(
            {"worksheet": "worksheets/sheet1.xml", "styles": "styles.xml"}
        ),
        # Number format 49 is Text, which keeps a cell from becoming a formula when someone edits it.
        "xl/styles.xml": (
            f'<styleSheet xmlns="{_MAIN}"><fonts count="2"><font>{font}</font><font><b/>{font}</font></fonts>'
            '<fills count="2"><fill><patternFill patternType="none"/></fill>'
            '<fill><patternFill patternType="gray125"/></fill></fills>'
            '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
            '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
            f'<cellXfs count="4">{style(0, 0)}{style(49, 0)}{style(49, 1)}{style(1, 0)}</cellXfs>'
            '<cellStyles count="1"><cellStyle name="Normal" xfId="0" '
            'builtinId="0"/></cellStyles></styleSheet>'
        ),
    }
