"""Label Studio's tasks and exports, as plain tables.

Its JSON has a task's texts under `data` and the answers under `annotations`. Its CSV, TSV and JSON-MIN have a
row for each annotation, in which texts and answers stand side by side under the names that the project chose.
"""

import json
from dataclasses import replace
from typing import Any

from corpora.readers.json_tables import as_cell
from corpora.readers.reports import listing, refusing_damage
from corpora.readers.rows import Row, Table

BOOKKEEPING = (
    *("annotator", "annotation_id", "ground_truth"),
    *("created_at", "updated_at", "lead_time", "agreement", "history"),
)
# Under these keys a result holds an answer about the whole task.
_ANSWERS = ("choices", "rating", "number", "taxonomy", "selected")
_KIND = "a file of Label Studio's"


def is_nested(table: Table) -> bool:
    has_data = bool(table.rows) and all(row.cell("data").startswith('{"') for row in table.rows)
    return has_data and table.format.startswith("JSON") and not table.column("text", "label")


def is_flat(table: Table) -> bool:
    return all(map(table.column, ("id", "annotator", "annotation_id", "lead_time")))


def flat_annotations(table: Table) -> Table:
    """A flat export with plain answers, and with Label Studio's own columns spelled as it spells them."""
    names = {table.column(name): name for name in ("id", *BOOKKEEPING)}
    rows = [
        Row(row.line, {names.get(name, name): _plain_answer(cell) for name, cell in row.cells.items()})
        for row in table.rows
    ]
    columns = [names.get(name, name) for name in table.columns]
    return replace(table, columns=columns, rows=rows, format=f"Label Studio {table.format}")


def tasks_in(table: Table) -> Table:
    """A row for each task, whoever annotated it. Any other table stays as it is."""
    if is_nested(table):
        with refusing_damage(_KIND):
            return _with_rows(table, [Row(row.line, _id(row) | _data(row)) for row in table.rows])
    if not is_flat(table):
        return table
    tasks: dict[tuple[str, str], Row] = {}
    for row in flat_annotations(table).rows:
        cells = {name: cell for name, cell in row.cells.items() if name not in BOOKKEEPING}
        # In a CSV, an id among a task's own data takes the place of the task's, and may not be unique.
        tasks.setdefault((row.cell("id"), max(cells.values(), key=len, default="")), Row(row.line, cells))
    return _with_rows(table, list(tasks.values()))


def annotations_in(table: Table) -> tuple[Table, list[str]]:
    """A nested export with a row for each annotation, and the columns that hold their answers."""
    rows, skipped, answered = [], [], dict[str, None]()
    with refusing_damage(_KIND):
        for row in table.rows:
            data = _id(row) | _data(row) | _id(row)
            given = json.loads(row.cell("annotations") or row.cell("completions") or "[]")
            kept = [each for each in given if not (each.get("was_cancelled") or each.get("skipped"))]
            skipped += [row.line] * (len(kept) < len(given))
            for annotation in kept:
                answers, notes = _answers(annotation)
                answered |= dict.fromkeys(answers)
                own = answers | notes | _bookkeeping(annotation)
                hidden = {f"_data_{name}": data[name] for name in own if name in data}
                rows.append(Row(row.line, data | hidden | own))
            if not kept:
                rows.append(Row(row.line, data))
    flat = _with_rows(table, rows)
    if skipped:
        flat.notices.append(f"Skipped annotations are no votes: {table.place} {listing(skipped)}.")
    if any(row.cell("predictions") for row in table.rows):
        flat.notices.append("The predictions are no votes, and are left out.")
    return flat, list(answered)


def _plain_answer(cell: str) -> str:
    """A flat export writes a single choice as it is, and any other answer as JSON."""
    try:
        written = json.loads(cell) if cell.startswith(('{"', '[{"')) else {}
        return "#".join(map(_answer, written if isinstance(written, list) else [written])) or cell
    except (ValueError, TypeError, RecursionError):
        return cell


def _with_rows(table: Table, rows: list[Row]) -> Table:
    columns = list(dict.fromkeys(name for row in rows for name in row.cells))
    return replace(table, columns=columns, rows=rows, format=f"Label Studio {table.format}")


def _id(row: Row) -> dict[str, str]:
    return {"id": row.cell("id")} if row.cell("id") else {}


def _data(row: Row) -> dict[str, str]:
    return {name: as_cell(value) for name, value in json.loads(row.cell("data")).items()}


def _bookkeeping(annotation: dict[str, Any]) -> dict[str, str]:
    person = annotation.get("completed_by")
    return {
        "annotator": as_cell(person.get("email") or person.get("id") if isinstance(person, dict) else person),
        "annotation_id": as_cell(annotation.get("id")),
        "ground_truth": "true" if annotation.get("ground_truth") else "",
    }


def _answers(annotation: dict[str, Any]) -> tuple[dict[str, str], dict[str, str]]:
    """What was chosen, by the name of each question, and what was typed, as a note."""
    answers, typed = {}, []
    for result in annotation.get("result") or []:
        value = result.get("value") or {}
        if answer := _answer(value):
            answers[as_cell(result.get("from_name")) or "answer"] = answer
        elif result.get("type") == "textarea":
            typed.append(as_cell(value.get("text")))
    return answers, {"note": "\n\n".join(typed)} if typed else {}


def _answer(value: dict[str, Any]) -> str:
    """Several choices make one label. What is said of a span is no answer about the task."""
    chosen: Any = next((value[key] for key in _ANSWERS if key in value and "start" not in value), [])
    choices = chosen if isinstance(chosen, list) else [chosen]
    return "#".join(sorted("/".join(each) if isinstance(each, list) else as_cell(each) for each in choices))
