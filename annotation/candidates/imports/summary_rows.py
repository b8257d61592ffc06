"""Sheets often end in totals, whose numbers would pass for labels."""

import re

from corpora.readers.cells import is_prose, number_in, shape
from corpora.readers.reports import listing
from corpora.readers.rows import Table

_SUMMARY = re.compile(r"(grand |sub)?totals?\b|(sum|count|mean|average|kappa|agreement)\W*$", re.IGNORECASE)
_MOST_SUMMARIES = 20


def drop_summary_rows(table: Table) -> None:
    lines: list[int] = []
    while table.rows and len(lines) < _MOST_SUMMARIES and _ends_in_a_summary(table):
        lines.append(table.rows.pop().line)
    if lines:
        table.notices.append(f"Left out as a summary: {table.place} {listing(lines[::-1])}.")


def _ends_in_a_summary(table: Table) -> bool:
    """A text or an item may begin with such a word too. Its row is then like those above it."""
    last = table.rows[-1]
    columns = [name for name in table.columns if last.cell(name)]
    if not columns or not _SUMMARY.match(last.cell(columns[0])):
        return False
    cells = {name: last.cell(name) for name in columns[1:] if not _SUMMARY.fullmatch(last.cell(name))}
    above = {name: [row.cell(name) for row in table.rows[:-1]] for name in cells}
    words = {name: cell for name, cell in cells.items() if number_in(cell) is None}
    if any(_is_like(cell, above[name]) for name, cell in words.items()):
        return False
    if words or len(cells) < 2:
        return True
    numbers = [(number_in(cell), list(map(number_in, above[name]))) for name, cell in cells.items()]
    are_sums = all(number == sum(filter(None, others)) for number, others in numbers)
    return are_sums or not all(number in others for number, others in numbers)


def _is_like(cell: str, above: list[str]) -> bool:
    if is_prose(cell):
        return not above or any(map(is_prose, above))
    is_word = any(map(str.isalpha, cell)) and not any(map(str.isdigit, cell))
    return shape(cell) in map(shape, above) or (is_word and all(number_in(each) is None for each in above))
