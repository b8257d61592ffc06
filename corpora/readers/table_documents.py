"""A table's rows as documents, or as the ready-made segments of documents."""

import datetime
import re
from dataclasses import replace
from functools import cache
from statistics import median
from typing import Any

from common.errors import InputError
from corpora.readers.cells import hold_prose
from corpora.readers.dates import order_taken, parse_dates
from corpora.readers.drafts import PARAGRAPH_BREAK, Draft
from corpora.readers.label_studio import tasks_in
from corpora.readers.naming import plain_spelling
from corpora.readers.options import ROLES
from corpora.readers.reports import Undecided, listing
from corpora.readers.rows import Row, Table, column_key

_LONG_PROSE_WORDS = 8
_LONGEST_PASSAGE = 1000
_DATE_NAME = re.compile(r"(?<![a-z])(date|time(stamp)?|created)(?![a-z])", re.IGNORECASE)
_NESTED = re.compile(r'\[*\{"|\[\["')


def add_rows(draft: Draft, table: Table) -> None:
    report, table = draft.report, tasks_in(table)
    report.format, report.encoding, report.columns_found = table.format, table.encoding, table.columns
    report.sheets = table.sheets
    draft.notices += table.notices
    if not table.columns:
        return
    roles = report.columns = _roles(draft, table)
    rows = _rows_with_text(draft, table, roles["text"])
    groups = _groups(rows, roles)
    _check_ids(table, rows, roles)
    _notice_gaps(draft, table, rows)
    details, names = _Details(draft, table, rows), _segment_names(draft, rows)
    are_articles = bool(names) and len(groups) == len(rows) and _may_be_articles(draft, rows)
    for group in groups:
        document, topic = (group[0].cell(roles.get(role)) for role in ("document", "topic"))
        if document and names and not are_articles:
            segments = [(names[id(row)], row.cell(roles["text"])) for row in group]
            draft.add_segments(segments, document, topic, **details.of(group))
        else:
            paragraphs = [each for row in group for each in draft.paragraphs(row.cells[roles["text"]])]
            draft.add(paragraphs, document or group[0].cell(roles.get("id")), topic, **details.of(group))
    if are_articles and len(draft.documents) == len(rows):
        _keep_ids(draft, [names[id(row)] for row in rows])
    elif names and (whole := [row.line for row in rows if PARAGRAPH_BREAK in row.cell(roles["text"])]):
        draft.notices.append(
            f"A row with a document and an id is one segment, though these have paragraphs: {table.place} "
            f"{listing(whole)}. To split them, choose no id column or no document column (--column id=)."
        )


def _segment_names(draft: Draft, rows: list[Row]) -> dict[int, str]:
    """By each row's `id()`. Ids that recur in each document get its name in front, or its side too."""
    roles = draft.report.columns
    if "id" not in roles or "document" not in roles:
        return {}
    for form in ("{2}", "{1}:{2}", "{0}/{1}:{2}"):
        parts = ([row.cell(roles.get(role)) for role in ("side", "document", "id")] for row in rows)
        names = [each[2] and form.format(*each) for each in parts]
        taken = [(row.cell(roles.get("topic")), name) for row, name in zip(rows, names, strict=True) if name]
        if len(set(taken)) == len(taken):
            break
    return dict(zip(map(id, rows), names, strict=True))


def _may_be_articles(draft: Draft, rows: list[Row]) -> bool:
    """Asked where every document has one row: whether the ids may be the documents' own."""
    document, name, text = (draft.report.columns[role] for role in ("document", "id", "text"))
    if draft.options.rule == "segments" or column_key(name).startswith(("seg", "sent", "para")):
        return False
    # `monalign segments` writes the columns `document` and `id`.
    return document != "document" or any(
        (PARAGRAPH_BREAK in row.cell(text) or len(row.cell(text)) > _LONGEST_PASSAGE)
        and ":" not in row.cell(name)
        for row in rows
    )


def _keep_ids(draft: Draft, names: list[str]) -> None:
    """Where no text was split, each id names a segment after all."""
    is_split = any(len(document.segments) > 1 for document in draft.documents)
    for document, name in zip(draft.documents, names, strict=True):
        if is_split:
            document.extra[draft.report.columns["id"]] = name
        else:
            document.segments[0] = replace(document.segments[0], name=name)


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
    unused = [name for name in table.columns if name not in roles.values() and _DATE_NAME.search(name)]
    if unused and "date" not in roles and "date" not in asked:
        draft.notices.append(
            f"Not taken for the date unless you choose it: {listing(unused)} (--column date=NAME)."
        )
    if table.format.startswith("JSON") and any(map(_NESTED.match, table.sample(roles["text"]))):
        problem = f"The column {roles['text']!r} holds objects or lists, where text is needed."
        raise Undecided(f"{problem} {table.columns_found()}", "text")
    return roles


def _prose_column(table: Table, columns: list[str]) -> str:
    """The one column that is named like `article_text`, or else the one that holds the longest prose."""
    prose = [column for column in columns if hold_prose(table.sample(column))]
    long = [
        column
        for column in prose
        if median(len(cell.split(None, _LONG_PROSE_WORDS)) for cell in table.sample(column))
        >= _LONG_PROSE_WORDS
    ]
    named = [column for column in columns if column.lower().endswith((" text", "_text"))]
    # With no names to go by, a shorter text may be the other half of a pair.
    found = named or (table.has_header and long) or prose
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
    within = ("topic", "side", "document") if "document" in roles else ("topic",)
    seen: dict[tuple[str, ...], Row] = {}
    for row in rows:
        name, place = row.cell(roles.get("id")), (row.cell(roles.get(role)) for role in within)
        if name and (first := seen.setdefault((name, *place), row)) is not row:
            raise InputError(
                f"The {roles['id']} {name!r} is on both {table.where(first)} and {table.where(row)}. "
                "Mend that, or choose another id column or none (--column id=NAME, or id=)."
            )


def _groups(rows: list[Row], roles: dict[str, str]) -> list[list[Row]]:
    """The rows of each document, in the order of their first rows."""
    topic, side, document = roles.get("topic"), roles.get("side"), roles.get("document")
    groups: dict[object, list[Row]] = {}
    spelling = cache(plain_spelling)
    for number, row in enumerate(rows):
        name = row.cell(document)
        key = (spelling(row.cell(topic)), spelling(row.cell(side)), name) if name else number
        groups.setdefault(key, []).append(row)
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
