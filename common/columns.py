"""Whole numbers to and from the database as one text, which costs less than a row or a parameter each."""

import json
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Aggregate, Expression, QuerySet, TextField
from django.db.models.expressions import RawSQL
from numpy.typing import NDArray

MISSING = -1


class _Joined(Aggregate):
    template = "GROUP_CONCAT(%(expressions)s)"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple:
        return self.as_sql(compiler, connection, template="STRING_AGG((%(expressions)s)::text, ',')")


def columns(rows: QuerySet, *fields: str | Expression) -> NDArray[np.int64]:
    """An array for each field, none of which may be null. The rows are in no particular order."""
    joined = rows.aggregate(**{f"column_{place}": _Joined(field) for place, field in enumerate(fields)})
    return np.array([np.fromstring(text or "", np.int64, sep=",") for text in joined.values()])


def as_subquery(ids: list[int]) -> RawSQL:
    """For an `in` filter with thousands of them."""
    if connection.vendor == "postgresql":
        return RawSQL("SELECT UNNEST(%s::bigint[])", [f"{{{','.join(map(str, ids))}}}"])
    return RawSQL("SELECT value FROM JSON_EACH(%s)", [json.dumps(ids)])


def looked_up(
    wanted: NDArray[np.int64], keys: NDArray[np.int64], values: NDArray[np.int64]
) -> NDArray[np.int64]:
    """The value of each wanted key, or `MISSING`: a join, at a fraction of the database's cost."""
    if not len(keys):
        return np.full_like(wanted, MISSING)
    lowest, highest = keys.min(), keys.max()
    # Ids mostly follow each other, and then a table of places is several times as fast as a search.
    if int(highest) - int(lowest) < 2 * len(keys):
        places = np.full(int(highest - lowest) + 1, len(keys) - 1)
        np.minimum.at(places, keys - lowest, np.arange(len(keys)))
        found = places[wanted.clip(lowest, highest) - lowest]
    else:
        order = np.argsort(keys, kind="stable")
        found = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    return np.where(keys[found] == wanted, values[found], MISSING)


def pair_keys(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """One number for two ids."""
    return a.astype(np.uint64) << np.uint64(32) ^ b.astype(np.uint64)
