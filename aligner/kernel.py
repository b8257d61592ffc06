"""The compiled loops that prepare a block for `scan`. Importing this starts numba.

A block's segments each have a lane. Their spread vectors lie side by side in a table with a row for each
term, so that one segment's scores against the whole block are a sum of a few rows, which vectorises.
Every array is a plain one, and indexes are unsigned, which spares numba its test for negative ones.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from scipy import sparse

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]


def rows_of(matrix: sparse.csr_array) -> Rows:
    """In double precision, with each row's columns in order."""
    matrix.sort_indices()
    return rows_as_stored(matrix, np.float64)


def rows_as_stored(matrix: sparse.csr_array, precision: type[np.floating]) -> Rows:
    """Where each row ends, and the columns and values."""
    columns = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
    return matrix.indptr.astype(np.uint64), columns, matrix.data.astype(precision, copy=False)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        return numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:  # No folder to keep the machine code in, so each process compiles its own.
        return numba.njit(nogil=True)(function)


@compiled
def quadratic_forms(rows: Rows, transposed: Rows, middle: Rows) -> np.ndarray:
    """For each row x of zeros and ones, x `middle` xᵀ. Each row of `middle` is read once."""
    ends, columns, _ = rows
    holder_ends, holders, _ = transposed
    middle_ends, middle_columns, middle_values = middle
    forms, dense = np.zeros(len(ends) - 1), np.zeros(len(middle_ends) - 1)
    for term in range(len(dense)):
        for entry in range(middle_ends[term], middle_ends[term + 1]):
            dense[middle_columns[entry]] = middle_values[entry]
        for holder in holders[holder_ends[term] : holder_ends[term + 1]]:
            total = 0.0
            for entry in range(ends[holder], ends[holder + 1]):
                total += dense[columns[entry]]
            forms[holder] += total
        for entry in range(middle_ends[term], middle_ends[term + 1]):
            dense[middle_columns[entry]] = 0
    return forms


@compiled
def spread_rows(queries: Rows, expansion: Rows, spread: np.ndarray) -> None:
    """`spread` becomes `queries @ expansion`, without the columns that it has no room for."""
    query_ends, query_columns, query_values = queries
    ends, columns, values = expansion
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)
    for lane in range(len(spread)):
        row = spread[lane]
        row[:] = 0
        if lane >= len(query_ends) - 1:
            continue
        for entry in range(query_ends[lane], query_ends[lane + 1]):
            source, weight = query_columns[entry], query_values[entry]
            at = ends[source]
            end = at + np.uint64(np.searchsorted(columns[at : ends[source + 1]], len(row)))
            # Four loads go before four stores, as the processor can't know that the columns differ.
            while at + four <= end:
                a, b, c, d = columns[at], columns[at + one], columns[at + two], columns[at + three]
                row[a], row[b], row[c], row[d] = (
                    row[a] + weight * values[at],
                    row[b] + weight * values[at + one],
                    row[c] + weight * values[at + two],
                    row[d] + weight * values[at + three],
                )
                at += four
            for rest in range(at, end):
                row[columns[rest]] += weight * values[rest]


@compiled
def lay_table(spread: np.ndarray, table: np.ndarray) -> None:
    """The transpose, a cache line of the table at a time."""
    for first in range(0, len(spread), 16):
        for term in range(len(table)):
            for step in range(16):
                lane = np.uint64(first + step)
                table[term, lane] = spread[lane, term]
