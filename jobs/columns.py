"""Reading whole numbers in bulk. Python takes longer to make a row than the database takes to find it."""

import numpy as np
from django.db.models import Aggregate, Expression, QuerySet, TextField
from numpy.typing import NDArray

MISSING = -1


class _Joined(Aggregate):
    template = "GROUP_CONCAT(%(expressions)s)"
    output_field = TextField()

    def as_postgresql(self, compiler: object, connection: object) -> tuple:
        return self.as_sql(compiler, connection, template="ARRAY_TO_STRING(ARRAY_AGG(%(expressions)s), ',')")  # type: ignore[arg-type]


def columns(rows: QuerySet, *fields: str | Expression) -> NDArray[np.int64]:
    """An array for each field, none of which may be null. The rows are in no particular order."""
    joined = rows.aggregate(**{f"column_{place}": _Joined(field) for place, field in enumerate(fields)})
    return np.array([np.fromstring(text or "", np.int64, sep=",") for text in joined.values()])


def looked_up(
    wanted: NDArray[np.int64], keys: NDArray[np.int64], values: NDArray[np.int64]
) -> NDArray[np.int64]:
    """The value of each wanted key, or `MISSING`: a join, at a fraction of the database's cost."""
    if not len(keys):
        return np.full_like(wanted, MISSING)
    order = np.argsort(keys, kind="stable")
    found = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    return np.where(keys[found] == wanted, values[found], MISSING)
