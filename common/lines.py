"""Our own TSV and JSON Lines: UTF-8, with LF, minimal quoting and text unescaped."""

import json
from collections.abc import Iterable, Iterator


def tsv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    width, template = 0, ""
    for row in map(tuple, rows):
        if len(row) != width:
            width, template = len(row), "\t".join(["%s"] * len(row))
        line = template % row
        # Few rows have a cell to quote or a None to leave out.
        if '"' in line or "\n" in line or "\r" in line or "None" in line or line.count("\t") >= width:
            line = "\t".join(map(tsv_cell, row))
        # A lone empty cell is quoted, or its row would be read as a blank line.
        yield f"{line}\n" if line or not row else '""\n'


def tsv_cell(value: object) -> str:
    """As it would stand among other cells."""
    text = "" if value is None else str(value)
    if '"' in text or "\t" in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


_ENCODER = json.JSONEncoder(ensure_ascii=False)


def json_line(value: object) -> str:
    line = _ENCODER.encode(value)
    # JSON allows these bare, but many programs take them for line ends.
    return line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n"
