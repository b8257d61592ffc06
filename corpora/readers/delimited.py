"""CSV and TSV with any of the usual separators."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

from common.errors import InputError
from corpora.readers.cells import ends_a_sentence, is_prose
from corpora.readers.headers import HEAD_ROWS, Record, filled, find_header, grid_table, matches
from corpora.readers.reports import listing
from corpora.readers.rows import Asked, Table

_SEPARATORS = ("\t", ",", ";", "|")
_MOST_TITLE_LINES = 10
_ROW_NUMBER = re.compile(r'"?\d+"?([\t;]|,(?!\d{3} ))')
_UNSPACED = re.compile(r'[,;](?! |\d{3}\b|" )')
# The most that the csv module takes on every platform; its default refuses a long article.
_LONGEST_CELL = 2**31 - 1


def delimited_table(text: str, asked: Asked) -> Table:
    lines = _lines(text)
    _name_the_index(lines)
    heads = {separator: _head(lines, separator, asked.names) for separator in _SEPARATORS}
    if not all(heads.values()):
        return Table([], [], "CSV")
    separator = max(heads, key=lambda each: _fit(each, heads[each], asked.names, lines))
    first = heads[separator][0][0]
    # A title may hold stray quotation marks.
    above = list(_records(lines[: first - 1], separator, 1))
    records, notices = _body(lines, separator, first)
    table = grid_table(above + records, asked, "TSV" if separator == "\t" else "CSV")
    table.notices += notices
    width = len(records[0][1])
    if longer := [(line, cells) for line, cells in records if filled(cells[width:])]:
        # The STS Benchmark adds cells to some rows, and a text seldom holds a tab.
        if table.has_header or separator != "\t":
            raise InputError(
                f"On line {longer[0][0]} there are {len(longer[0][1])} cells, but line {first} has {width}. "
                f"Put quotation marks around a cell that holds {separator!r} or a line break."
            )
        table.notices.append(f"These have more than {width} cells: line {listing([n for n, _ in longer])}.")
    return table


def tabbed_rows(text: str, expected: Collection[str]) -> list[list[str]]:
    """The first rows, from the header on, if tabs divide the text into columns."""
    head = _head(_lines(text), "\t", expected) if "\t" in text[:10_000] else []
    rows = [cells for _, cells in head]
    is_even = (
        len(rows) > 1 and len(rows[0]) > 1 and sum(filled(cells) > 1 for cells in rows) > 0.8 * len(rows)
    )
    # Prose may end in a table, and a table has no more than a title above it.
    return rows if is_even and head[0][0] <= _MOST_TITLE_LINES else []


def _lines(text: str) -> list[str]:
    csv.field_size_limit(_LONGEST_CELL)
    return io.StringIO(text.replace("\0", "").removesuffix("\x1a"), newline="").readlines()


def _head(lines: list[str], separator: str, expected: Collection[str]) -> list[Record]:
    """The first rows, from the one that is likeliest to be the header."""
    ways = (csv.QUOTE_MINIMAL, csv.QUOTE_NONE) if separator == "\t" else (csv.QUOTE_MINIMAL,)
    readings = (_records(lines, separator, 1, quoting=way) for way in ways)
    heads = [list(islice((record for record in each if filled(record[1])), HEAD_ROWS)) for each in readings]
    # The way that gives most rows of one width.
    head = max(
        heads, key=lambda each: max(Counter(len(c) for _, c in each if len(c) > 1).values(), default=0)
    )
    return head and head[find_header(head, expected) :]


def _name_the_index(lines: list[str]) -> None:
    """R numbers the rows, and leaves their column out of the header. pandas can too."""
    if len(lines) > 1 and not _ROW_NUMBER.match(lines[0]) and (number := _ROW_NUMBER.match(lines[1])):
        header, *rows = (cells for _, cells in islice(_records(lines, number[1], 1), HEAD_ROWS))
        is_short = lines[0].count(number[1]) < lines[1].count(number[1])
        if (
            is_short
            and header
            and all(len(cells) == len(header) + 1 and cells[0].isdecimal() for cells in rows if cells)
        ):
            lines[0] = number[1] + lines[0]


def _fit(
    separator: str, head: list[Record], expected: Collection[str], lines: list[str]
) -> tuple[float, ...]:
    """How well a separator explains the top of the file."""
    (line, names), widths = head[0], [len(cells) for _, cells in head[1:]]
    top = lines[line - 1].strip()
    # In a bare list of sentences, commas are punctuation.
    if (
        separator in ",;"
        and top[0].isalpha()
        and ends_a_sentence(top)
        and not _UNSPACED.search(top)
        and matches(names, expected) < 2
    ):
        return (0,)
    even = widths.count(len(names)) / len(widths) if widths else 0
    is_tabbed = separator == "\t" and line <= _MOST_TITLE_LINES and 1 not in widths
    return matches(names, expected), len(names) > 1, is_tabbed, even, len(widths), filled(names)


def _body(lines: list[str], separator: str, first: int) -> tuple[list[Record], list[str]]:
    """The rows from line `first` on, and notices. Much TSV has no quoting, and its marks are text."""
    plain = _records(lines, separator, first, quoting=csv.QUOTE_NONE)
    is_tabbed, gaps = separator in "\t|", lines[first - 1].count(separator)
    is_even = gaps and all(line.count(separator) >= gaps for line in lines[first:] if line.strip())
    try:
        quoted = _quoted(lines, separator, first)
    except InputError:
        if is_tabbed and is_even:
            return list(plain), []
        raise
    starts = [line for line, _ in quoted] + [len(lines) + 1]
    spans = [(start, after - 1) for start, after in pairwise(starts) if after > start + 1]
    # Where one record's first and last lines would each be a whole row. An indented paragraph is none.
    joined = [
        f"{start} to {end}"
        for start, end in spans
        if lines[start - 1].count(separator) == lines[end - 1].lstrip().count(separator) == gaps > 0
        # Excel and our own exports end rows with CR LF, and the lines within a cell with LF alone.
        and lines[start - 1].endswith("\r\n") == lines[first - 1].endswith("\r\n")
    ]
    if is_tabbed and joined and (is_even or len(joined) == len(spans)):
        return list(plain), [f"Each line is a row, though quotation marks span lines {listing(joined)}."]
    if is_tabbed and is_even and not spans and _marks_are_text(lines, quoted, separator):
        return list(plain), []
    is_doubtful = joined and (is_tabbed or (is_even and gaps > 1))
    return quoted, [f"Quotation marks make one row of lines {listing(joined)}."] if is_doubtful else []


def _quoted(lines: list[str], separator: str, first: int) -> list[Record]:
    try:
        return list(_records(lines, separator, first, strict=True))
    except InputError:
        # People who align columns by hand leave spaces after a closing quotation mark.
        with suppress(InputError):
            return list(
                _records([_unpadded(line, separator) for line in lines], separator, first, strict=True)
            )
        raise


def _marks_are_text(lines: list[str], records: list[Record], separator: str) -> bool:
    """A program that quotes doubles the marks within a cell, and quotes all texts or those that need it."""
    if any('""' in line for line in lines) or not any('"' in line for line in lines):
        return False
    width = lines[records[0][0] - 1].count(separator) + 1
    if any(
        (len(cells) < width and separator in cell) or '"' in cell for _, cells in records for cell in cells
    ):
        return True
    texts = [cell for line in lines for cell in line.strip().split(separator) if is_prose(cell)]
    bare = [cell for cell in texts if not cell.lstrip().startswith('"') and not cell.rstrip().endswith('"')]
    # A spreadsheet also quotes a text with a comma or a semicolon.
    needless = (cell[0] == cell[-1] == '"' and not re.search("[,;]", cell) for cell in texts)
    holds_tabs = any(separator in cell for _, cells in records for cell in cells)
    return bool(bare) and not holds_tabs and (any(needless) or any("," in cell for cell in bare))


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
