"""A grid of cells to a table: which row is the header, and what the columns are called."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import compress, count

from corpora.readers.cells import ends_a_sentence, hold_prose, is_prose, shape
from corpora.readers.decoding import storable
from corpora.readers.rows import Asked, Row, Table, column_key

# A row of cells with the line that it begins on.
Record = tuple[int, list[str]]
# How many rows with content are searched for the header.
HEAD_ROWS = 50
_HEAD_COLUMNS = 50
_LONGEST_NAME_WORDS = 6


def filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def matches(cells: Sequence[str], expected: Collection[str]) -> int:
    keys = {column_key(name) for name in expected if not name.isdecimal()}
    return len(keys.intersection(map(column_key, cells)))


def grid_table(records: Sequence[Record], asked: Asked, kind: str, place: str = "line") -> Table:
    """Without titles, empty rows, repeats of the header, and columns that have neither a name nor a value."""
    records = [record for record in records if any(map(str.strip, record[1]))]
    table = Table([], [], kind, place=place)
    if not records:
        return table
    head = records[:HEAD_ROWS]
    top = find_header(head, asked.names)
    as_data, as_names = _signs(head[top:], asked.names)
    table.has_header = asked.header == "yes" if asked.header else as_data <= as_names
    if table.has_header:
        header, body = [" ".join(storable(cell).split()) for cell in head[top][1]], records[top + 1 :]
        if (as_data or any(map(is_prose, header))) and not asked.header and not matches(header, asked.names):
            table.notices.append(
                f"The header is taken from {place} {head[top][0]}. If that is data, say so (--no-header)."
            )
    else:
        # Only a cell that stands alone is taken for a title.
        is_row = (filled(cells) > 1 or any(map(is_prose, cells[1:])) for _, cells in head)
        top = next(compress(count(), is_row), 0)
        header, body = [], records[top:]
        if top or not asked.header:
            table.notices.append(
                f"No header was found, so the data begin on {place} {head[top][0]}. "
                "If there is one, say so (--header)."
            )
    table.numbered = names = _names(header, body)
    table.columns = list(names.values())
    table.rows = [
        Row(line, {names[n]: storable(cell) for n, cell in enumerate(cells, 1) if n in names})
        for line, cells in body
        if list(map(str.strip, cells)) != header
    ]
    return table


def find_header(head: Sequence[Record], expected: Collection[str]) -> int:
    """The row with most of the expected names or, without any, the first that is as wide as most."""
    widths = [filled(cells) for _, cells in head]
    common = Counter(width for width in reversed(widths) if width > 1).most_common(1)
    usual = common[0][0] if common else 1
    first_wide = next(n for n in range(len(head)) if widths[n] + _heads_an_index(head[n:]) >= usual)
    scores = [matches(cells, expected) for _, cells in head]
    best = max(range(len(head)), key=lambda n: (scores[n], widths[n] if scores[n] > 1 else n == first_wide))
    if scores[best] != 1 or best <= first_wide:
        return best if scores[best] else first_wide
    # One expected name alone may also be a value among the data.
    as_data, as_names = _signs([head[best], *head[first_wide:best], *head[best + 1 :]], expected)
    stands_out = widths[best] > widths[first_wide] or _is_title(head, first_wide)
    return best if stands_out and as_data <= as_names else first_wide


def _heads_an_index(rows: Sequence[Record]) -> bool:
    """A data frame's index has no name, so its header is one cell short."""
    cells, below = rows[0][1], rows[1][1][0] if len(rows) > 1 else ""
    return not cells[0].strip() and (filled(cells) > 1 or below.isdecimal())


def _is_title(head: Sequence[Record], n: int) -> bool:
    line, cells = head[n]
    stands_apart = head[n + 1][0] > line + 1
    return stands_apart or any(len(cell.split()) > 3 or re.search(r"\d{4}|:", cell) for cell in cells)


def _signs(rows: Sequence[Record], expected: Collection[str]) -> tuple[int, int]:
    """How far the first row's cells are like the values below them, and how far like names."""
    first, *rest = ([cell.strip() for cell in cells[:_HEAD_COLUMNS]] for _, cells in rows)
    rest = [cells for cells in rest if cells != first]
    values, names, numbers = 0, 0, []
    for n, cell in enumerate(first):
        below = [cells[n] for cells in rest if any(cells[n : n + 1])]
        shapes = set(map(shape, below))
        if shape(cell) in shapes and cell.isdecimal():
            numbers.append(cell)
        elif shape(cell) in shapes:
            values += 3
        elif matches([cell], expected):
            names += 3
        elif cell and hold_prose(below or [cell]):
            # A name may have several words too, but no full stop; and a text may be a short heading.
            is_text = is_prose(cell) and (
                ends_a_sentence(cell)
                or len(cell.split()) > _LONGEST_NAME_WORDS
                or not all(map(ends_a_sentence, below))
            )
            values, names = values + 3 * is_text, names + (not is_text)
        elif is_prose(cell) or (shapes == {"0"} and cell[:1].isalpha()):
            names += 2
    # Annotators may be named by number.
    are_counted = len(numbers) > 1 and numbers == [str(n) for n, _ in enumerate(numbers, 1)]
    are_names = names and not values and (are_counted or matches(first, expected))
    return values + (0 if are_names else 3 * len(numbers)), names


def _names(header: list[str], body: Sequence[Record]) -> dict[int, str]:
    """By number, from 1."""
    given = {n: cell for n, cell in enumerate(header, 1) if cell}
    unnamed = {n for _, cells in body for n, cell in enumerate(cells, 1) if cell and n not in given}
    names: dict[int, str] = {}
    uses: Counter[str] = Counter()
    for n in sorted(unnamed | given.keys()):
        name = given.get(n, f"column {n}")
        uses[name] += 1
        names[n] = name if uses[name] == 1 else f"{name} (column {n})"
    return names
