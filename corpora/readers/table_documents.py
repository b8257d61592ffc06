"""A table's rows as documents, or as the ready-made segments of documents."""

import datetime
from statistics import median
from typing import Any

from common.errors import InputError
from corpora.readers.dates import order_taken, parse_dates
from corpora.readers.drafts import Draft
from corpora.readers.label_studio import tasks_in
from corpora.readers.options import ROLES
from corpora.readers.reports import Undecided, listing
from corpora.readers.rows import Row, Table

_SAMPLE_ROWS = 200
_PROSE_WORDS = 8


def add_rows(draft: Draft, table: Table) -> None:
    report, table = draft.report, tasks_in(table)
    report.format, report.encoding, report.columns_found = table.format, table.encoding, table.columns
    draft.notices += table.notices
    if not table.columns:
        return
    roles = report.columns = _roles(draft, table)
    rows = _rows_with_text(draft, table, roles["text"])
    _check_ids(table, rows, roles)
    _notice_gaps(draft, table, rows)
    details = _Details(draft, table, rows)
    for group in _groups(rows, roles):
        first = group[0]
        name = first.cell(roles.get("document")) or first.cell(roles.get("id"))
        topic = first.cell(roles.get("topic"))
        if "id" in roles and first.cell(roles.get("document")):
            segments = [(row.cell(roles["id"]), row.cell(roles["text"])) for row in group]
            draft.add_segments(segments, name, topic, **details.of(group))
        else:
            draft.add(draft.paragraphs(first.cells[roles["text"]]), name, topic, **details.of(group))


def _roles(draft: Draft, table: Table) -> dict[str, str]:
    asked = draft.options.columns
    roles = {role: column for role, name in asked.items() if name and (column := table.column(name))}
    for role, names in ROLES.items():
        if role in roles or asked.get(role) == "":
            continue
        if (column := table.column(*names)) and column not in roles.values():
            roles[role] = column
        if role in asked:
            # One choice covers an upload, whose tables may differ.
            absent = f"There is no column named {asked[role]!r}."
            if role == "text" and role not in roles:
                raise Undecided(f"{absent} {table.columns_found()}", "text")
            draft.notices.append(absent + (f" The {role} is taken from {column!r}." if role in roles else ""))
    if "text" not in roles:
        roles["text"] = _prose_column(table, [name for name in table.columns if name not in roles.values()])
        draft.notices.append(f"The text is taken from the column {roles['text']!r}.")
    return roles


def _prose_column(table: Table, columns: list[str]) -> str:
    """The one column that is named like `article_text`, or else the one that holds prose."""
    sample = table.rows[:_SAMPLE_ROWS]
    # A long name is the first row of a table without a header.
    columns = [column for column in columns if len(column.split()) <= 4 and not column.endswith(".")]
    named = [column for column in columns if column.lower().endswith((" text", "_text"))]
    found = named or [
        column
        for column in columns
        if sample
        and median(len(row.cell(column).split(None, _PROSE_WORDS)) for row in sample) >= _PROSE_WORDS
    ]
    if len(found) != 1:
        problem = "Several columns look like text" if found else "No column looks like text"
        raise Undecided(f"{problem}: choose one (--column text=NAME). {table.columns_found()}", "text")
    return found[0]


def _rows_with_text(draft: Draft, table: Table, column: str) -> list[Row]:
    if empty := [row.line for row in table.rows if not row.cell(column)]:
        draft.notices.append(f"Left out for having no text: {table.place} {listing(empty)}.")
        return [row for row in table.rows if row.cell(column)]
    return table.rows


def _notice_gaps(draft: Draft, table: Table, rows: list[Row]) -> None:
    """Merged cells leave such gaps, and so does writing a topic on its first row alone."""
    roles = draft.report.columns
    for role in ("topic", "side", "document"):
        gaps = [row.line for row in rows if not row.cell(roles[role])] if role in roles else []
        if 0 < len(gaps) < len(rows):
            draft.notices.append(
                f"Unlike the others, these rows have no {role}: {table.place} {listing(gaps)}."
            )


def _check_ids(table: Table, rows: list[Row], roles: dict[str, str]) -> None:
    column, topic = roles.get("id") or roles.get("document"), roles.get("topic")
    seen: dict[tuple[str, str], Row] = {}
    for row in rows:
        if (name := row.cell(column)) and (first := seen.setdefault((row.cell(topic), name), row)) is not row:
            hint = "" if "id" in roles else " If the rows are its segments, add an id column."
            raise InputError(
                f"The {column} {name!r} is on both {table.where(first)} and {table.where(row)}.{hint}"
            )


def _groups(rows: list[Row], roles: dict[str, str]) -> list[list[Row]]:
    """The rows of each document, in the order of their first rows."""
    if "id" not in roles or "document" not in roles:
        return [[row] for row in rows]
    topic, side, document = roles.get("topic"), roles.get("side"), roles["document"]
    groups: dict[object, list[Row]] = {}
    for number, row in enumerate(rows):
        name = row.cell(document)
        groups.setdefault((row.cell(topic), row.cell(side), name) if name else number, []).append(row)
    return list(groups.values())


class _Details:
    """What a document's rows say of it besides its text."""

    def __init__(self, draft: Draft, table: Table, rows: list[Row]) -> None:
        self._roles = draft.report.columns
        self._taken = set(self._roles.values())
        self._dates = self._read_dates(draft, table, rows)

    def _read_dates(self, draft: Draft, table: Table, rows: list[Row]) -> dict[str, datetime.date | None]:
        first_rows: dict[str, Row] = {}
        for row in rows:
            first_rows.setdefault(row.cell(self._roles.get("date")), row)
        places = {value: table.where(row) for value, row in first_rows.items() if value}
        dates = parse_dates(places, draft.options.date_order, draft.options.language)
        draft.report.date_order = order_taken(places, draft.options.date_order)
        if unread := [f"{value[:40]!r} on {places[value]}" for value, date in dates.items() if date is None]:
            draft.notices.append(f"Not read as a day, month and year: {listing(unread)}.")
        return dates

    def of(self, rows: list[Row]) -> dict[str, Any]:
        details: dict[str, Any] = {
            role: next(filter(None, (row.cell(self._roles[role]) for row in rows)), "")
            for role in ("side", "title", "source", "licence", "date")
            if role in self._roles
        }
        written = details.get("date", "")
        details["date"], details["extra"] = self._dates.get(written), self._extra(rows)
        if written and not details["date"]:
            details["extra"]["date as written"] = written
        return details

    def _extra(self, rows: list[Row]) -> dict[str, str]:
        """A column that differs among a document's segments is kept as a line for each segment."""
        extra = {}
        for column in dict.fromkeys(name for row in rows for name in row.cells if name not in self._taken):
            values = [row.cell(column) for row in rows]
            if any(values):
                extra[column] = values[0] if len(set(values)) == 1 else "\n".join(values)
        return extra
