"""Tables and JSON, a line at a time. Our TSV and JSON Lines have LF, minimal quoting and text unescaped."""

import csv
import json
from collections.abc import Iterable, Iterator


class _Echo:
    """A file for `csv.writer`, whose `writerow` returns whatever `write` does."""

    def write(self, line: str) -> str:
        return line


def delimited_lines(rows: Iterable[Iterable[object]], delimiter: str) -> Iterator[str]:
    """Each ends in CRLF."""
    return map(csv.writer(_Echo(), delimiter=delimiter).writerow, rows)


def tsv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    # Told to end lines in LF, `csv` before Python 3.13 would leave a cell with a CR unquoted.
    return (line.removesuffix("\r\n") + "\n" for line in delimited_lines(rows, "\t"))


def tsv_cell(value: object) -> str:
    """As it would stand among other cells."""
    return next(tsv_lines([(value, "")])).removesuffix("\t\n")


_ENCODER = json.JSONEncoder(ensure_ascii=False)


def json_cell(value: object) -> str:
    return json_line(value)[:-1]


def json_line(value: object) -> str:
    line = _ENCODER.encode(value)
    # JSON allows these bare, but many programs take them for line ends.
    return line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n"
