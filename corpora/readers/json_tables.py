"""JSON and JSON Lines as a table."""

import json
import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from common.errors import InputError
from corpora.readers.cells import hold_prose
from corpora.readers.decoding import storable
from corpora.readers.headers import grid_table, matches
from corpora.readers.limits import Limits
from corpora.readers.rows import Asked, Row, Table, column_key

_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x00\x1a\x1e]*")
# Numbers stay as written, so that an id of 1.10 or of twenty digits is not changed.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)


def json_table(text: str, asked: Asked, limits: Limits) -> Table:
    values = list(_values(text.replace("\r\n", "\n").replace("\r", "\n"), limits))
    table = Table([], [], "JSON Lines")
    if len(values) == 1 and (items := _items(values[0][1], asked.names)) is not None:
        table.format, table.place, values = "JSON", "item", list(enumerate(items, 1))
    if values and all(type(value) is list for _, value in values):
        grid = [(line, list(map(as_cell, value))) for line, value in values]
        return grid_table(grid, asked, table.format, table.place)
    spellings: dict[str, str] = {}

    @cache
    def name_of(key: str) -> str:
        return spellings.setdefault(key.strip().casefold(), storable(key).strip())

    for line, value in values:
        for record in _records(value, f"{table.place} {line}"):
            # Nearly every cell is printable text, which needs no work.
            cells = {
                name_of(k): v if type(v) is str and v.isprintable() else as_cell(v) for k, v in record.items()
            }
            if any(cells.values()):
                table.rows.append(Row(line, cells))
    table.columns = list(spellings.values())
    return table


def _values(text: str, limits: Limits) -> Iterator[tuple[int, Any]]:
    """Each value with its line. Values may span lines, as `jq` prints them."""
    line, counted, end = 1, 0, 0
    while (start := _skip_gap(text, end)) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            within = f", in the value that begins on line {line}" if error.lineno != line else ""
            raise InputError(f"It is not valid JSON on line {error.lineno}{within}: {error.msg}.") from None
        except RecursionError:
            raise limits.refusal("nesting") from None
        if text.count("{", start, end) + text.count("[", start, end) > limits.nesting:
            limits.check("nesting", _depth(value))
        yield line, value


def _skip_gap(text: str, position: int) -> int:
    gap = _BETWEEN_VALUES.match(text, position)
    return gap.end() if gap else position


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
    return depth


def _items(value: Any, expected: Collection[str]) -> list[Any] | None:
    """The rows of a file that is one array, bare or under a key such as `data`, or one of pandas' objects."""
    if isinstance(value, list):
        return [{"text": part} for part in value] if _are_texts(value) else value
    if not isinstance(value, dict):
        return None
    parts, keys = list(value.values()), set(map(column_key, value))
    # A single task of Label Studio's, whose array is its annotations.
    if isinstance(value.get("data"), dict) and not all(map(str.isdecimal, value["data"])):
        return None
    if parts and all(isinstance(part, dict) for part in parts):
        return _keyed_rows(value, expected)
    if parts and all(map(str.isdecimal, value)) and all(isinstance(part, str) for part in parts):
        return [{"text": part} for part in parts]
    if len(parts) > 2 and _are_texts(parts) and not matches(list(value), expected):
        return [{"id": key, "text": part} for key, part in value.items()]
    if parts and all(isinstance(part, list) for part in parts) and "documents" not in keys:
        if {"columns", "data"} <= value.keys() and all(isinstance(row, list) for row in value["data"]):
            return [dict(zip(map(as_cell, value["columns"]), row, strict=False)) for row in value["data"]]
        is_flat = not any(isinstance(cell, dict) for part in parts for cell in part)
        if len(parts) > 1 and is_flat and len(set(map(len, parts))) == 1:
            return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    arrays = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]
    return arrays[0] if len(arrays) == 1 and not {"text", "documents"} & keys else None


def _are_texts(values: list[Any]) -> bool:
    return all(isinstance(value, str) for value in values) and hold_prose(values)


def _keyed_rows(outer: dict[str, dict[str, Any]], expected: Collection[str]) -> list[dict[str, Any]]:
    """An object for each column, as pandas writes by default, or for each row. Their keys may be ids."""
    rows: dict[str, dict[str, Any]] = {}
    for column, cells in outer.items():
        for key, cell in cells.items():
            rows.setdefault(key, {})[column] = cell

    def as_names(keys: list[str]) -> tuple[int, bool]:
        return matches(keys, expected), not all(map(str.isdecimal, keys))

    if as_names(list(rows)) > as_names(list(outer)):
        rows = outer
    has_ids = not all(map(str.isdecimal, rows)) and not matches(list(next(iter(rows.values()), ())), ["id"])
    return [{"id": key} | row if has_ids else row for key, row in rows.items()]


def _records(value: Any, where: str) -> list[dict[str, Any]]:
    """A row's record, or those of its `documents` list, which make a topic."""
    if not isinstance(value, dict):
        if value is None:
            return []
        raise InputError(f'The value on {where} is not an object such as {{"text": "..."}}.')
    key = next((k for k, v in value.items() if type(v) is list and column_key(k) == "documents"), None)
    if key is None:
        return [value]
    shared = {column_key(name): cell for name, cell in value.items() if isinstance(cell, str)}
    topic = shared.get("topic") or shared.get("id") or where.replace(" ", "-")
    inherited = {name: shared[name] for name in ("date", "source", "licence", "license") if name in shared}
    documents = [item if isinstance(item, dict) else {"text": item} for item in value[key]]
    return [inherited | document | {"topic": topic} for document in documents]


def as_cell(value: Any) -> str:
    if type(value) is str:
        return storable(value)
    if value is None:
        return ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return storable("\n\n".join(value))
    return storable(json.dumps(value, ensure_ascii=False))
