"""A caller's values as plain ones. numpy's and pandas' are known by what they can do, with no import."""

import reprlib
from collections.abc import Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any

from common.errors import InputError
from corpora.readers.rows import Row, Table

_MISSING = frozenset({"None", "nan", "<NA>", "NaT"})


def wrong(name: str, due: str, value: object, advice: str = "") -> InputError:
    found = reprlib.repr(value) if not is_collection(value) else f"of type {type(value).__name__}"
    return InputError(f"`{name}` must be {due}, but is {found}. {advice}".strip())


def is_collection(value: object) -> bool:
    return (
        isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0
    )


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "to_dict")


def is_missing(value: object) -> bool:
    return not isinstance(value, str) and str(value) in _MISSING


def as_list(name: str, value: Any, due: str, advice: str = "") -> list[Any]:
    """A dict or a data frame would give its keys, and a set no order."""
    if not is_collection(value) or isinstance(value, Mapping | set | frozenset) or is_frame(value):
        raise wrong(name, due, value, advice)
    return list(value)


def as_rows(name: str, value: Any, due: str, advice: str = "") -> list[Any]:
    """The same, but a data frame gives a dict for each row."""
    return value.to_dict("records") if is_frame(value) else as_list(name, value, due, advice)


def as_names(name: str, value: Any) -> list[str]:
    if value is None:
        return []
    return list(map(as_cell, value if isinstance(value, Set) else as_list(name, value, "a list")))


def as_cells(name: str, value: object) -> dict[str, str]:
    if not isinstance(value, Mapping | None):
        raise wrong(name, "a dict", value)
    return {str(key): as_cell(cell) for key, cell in (value or {}).items()}


def as_text(name: str, value: object, advice: str = "") -> str:
    if not isinstance(value, str):
        raise wrong(name, "a string", value, advice)
    return str(value)


def as_number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise wrong(name, "a number", value)
    return float(value)


def as_whole_number(name: str, value: Any) -> int:
    if not _is_whole(value):
        raise wrong(name, "a whole number", value)
    return int(value)


def as_key(name: str, value: Any) -> int | str:
    if isinstance(value, str):
        return str(value)
    if _is_whole(value):
        return int(value)
    raise wrong(name, "a string or a whole number", value)


def as_cell(value: Any) -> str:
    """As a file would hold it. pandas turns whole numbers into floats where a column has gaps."""
    return "" if is_missing(value) else str(int(value) if _is_whole(value) else value)


def _is_whole(value: object) -> bool:
    if isinstance(value, Integral):
        return not isinstance(value, bool)
    return isinstance(value, Real) and float(value).is_integer()


def as_table(name: str, records: Iterable[object], due: str) -> Table:
    """For the code that reads tables from files. Its messages count the rows from 0, as the caller does."""
    rows = []
    for number, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise wrong(f"{name}[{number}]", due, record)
        rows.append(Row(number, as_cells(name, record)))
    return Table(list(dict.fromkeys(column for row in rows for column in row.cells)), rows, "", place="row")
