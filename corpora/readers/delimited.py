"""CSV and TSV with any of the usual separators."""

import csv
import io
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from common.errors import InputError
from corpora.readers.headers import HEAD_ROWS, Record, filled, find_header, matches, name_rows
from corpora.readers.rows import Table

_SEPARATORS = ("\t", ",", ";", "|")
# The most that the csv module takes on every platform; its default refuses a long article.
_LONGEST_CELL = 2**31 - 1


def delimited_table(text: str, expected: Collection[str]) -> Table:
    csv.field_size_limit(_LONGEST_CELL)
    lines = io.StringIO(text.replace("\0", "").removesuffix("\x1a"), newline="").readlines()
    heads = {separator: _head(lines, separator) for separator in _SEPARATORS}
    headers = {separator: head[find_header(head, expected)] for separator, head in heads.items() if head}
    if len(headers) < len(_SEPARATORS):
        return Table([], [], "CSV")
    separator = max(headers, key=lambda s: _fit(headers[s], heads[s], expected))
    (_, header), *body = _body(lines, separator, headers[separator][0])
    for line, cells in body:
        if filled(cells[len(header) :]):
            raise InputError(
                f"On line {line} there are {len(cells)} cells, but the header has {len(header)}. "
                f"Put quotation marks around a cell that holds {separator!r} or a line break."
            )
    return Table(*name_rows(header, body), format="TSV" if separator == "\t" else "CSV")


def _fit(header: Record, head: list[Record], expected: Collection[str]) -> tuple[int, bool, float, int]:
    """How well a separator explains the top of the file."""
    line, names = header
    widths = [len(cells) for start, cells in head if start > line]
    even = widths.count(len(names)) / len(widths) if widths else 0
    return matches(names, expected), filled(names) > 1, even, filled(names)


def _head(lines: list[str], separator: str) -> list[Record]:
    records = _records(lines, separator, 1)
    return list(islice((record for record in records if filled(record[1])), HEAD_ROWS))


def _body(lines: list[str], separator: str, first: int) -> list[Record]:
    """The header, which is on line `first`, and all below it."""
    try:
        return list(_records(lines, separator, first, strict=True))
    except InputError:
        # Many programs write TSV with no quoting, so a cell may begin with a quotation mark.
        if separator == "\t":
            plain = list(_records(lines, separator, first, quoting=csv.QUOTE_NONE))
            if len({len(cells) for _, cells in plain if filled(cells)}) == 1:
                return plain
        # People who align columns by hand leave spaces after a closing quotation mark.
        with suppress(InputError):
            return list(
                _records([_unpadded(line, separator) for line in lines], separator, first, strict=True)
            )
        raise


def _unpadded(line: str, separator: str) -> str:
    pieces = line.rstrip("\r\n").split(separator)
    return (
        separator.join(piece.rstrip() if piece.rstrip().endswith('"') else piece for piece in pieces) + "\n"
    )


def _records(lines: list[str], separator: str, first: int, **dialect: Any) -> Iterator[Record]:
    reader = csv.reader(
        islice(lines, first - 1, None), delimiter=separator, skipinitialspace=separator != "\t", **dialect
    )
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error:
        raise InputError(
            f"A quotation mark on line {line} opens a cell and is not closed at its end. "
            'Put the whole cell in quotation marks, and write each one inside it twice ("").'
        ) from None
