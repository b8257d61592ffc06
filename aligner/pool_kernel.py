"""The compiled inner loops of building a large topic's pool. Importing this starts numba."""

import numpy as np
from scipy import sparse

from aligner.cores import in_threads
from aligner.kernel import Rows, compiled, rows_as_stored
from aligner.scan import offer
from aligner.scope import UNPAIRED

_SEGMENTS_AT_ONCE = 1000
_PAIRS_AT_ONCE = 50_000


def best_matches(
    queries: sparse.csr_array, vectors: sparse.csr_array, groups: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each segment, the `count` in scope whose vectors best match its query; ties by the earlier."""
    query_rows, index = _rows_of(queries), _rows_of(vectors.T.tocsr())
    scores, partners = np.zeros((len(groups), count)), np.zeros((len(groups), count), np.int32)

    def match(start: int) -> None:
        part = slice(start, start + _SEGMENTS_AT_ONCE)
        _match(start, query_rows, index, groups, scores[part], partners[part])

    list(in_threads(match, range(0, len(groups), _SEGMENTS_AT_ONCE)))
    row, place = np.nonzero(scores)
    return row, partners[row, place], scores[row, place]


def pair_products(vectors: sparse.csr_array, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The dot product of each pair's two rows. It is quickest when the pairs are sorted by `a`."""
    rows, products = _rows_of(vectors), np.zeros(len(a), np.float32)
    a, b = a.astype(np.int32, copy=False), b.astype(np.int32, copy=False)

    def multiply(start: int) -> None:
        part = slice(start, start + _PAIRS_AT_ONCE)
        _multiply(rows, vectors.shape[1], a[part], b[part], products[part])

    list(in_threads(multiply, range(0, len(a), _PAIRS_AT_ONCE)))
    return products


def _rows_of(matrix: sparse.csr_array) -> Rows:
    """Single precision is enough for features, and their columns need no order."""
    return rows_as_stored(matrix, np.float32)


@compiled
def _match(
    start: int, queries: Rows, index: Rows, groups: np.ndarray, scores: np.ndarray, partners: np.ndarray
) -> None:
    query_ends, terms, query_weights = queries
    ends, holders, weights = index
    sums, met = np.zeros(len(groups), np.float32), np.empty(len(groups) + 1, np.uint32)
    for row in range(len(scores)):
        own, count = start + row, 0
        if groups[own] == UNPAIRED:
            continue
        for entry in range(query_ends[own], query_ends[own + 1]):
            for posting in range(ends[terms[entry]], ends[terms[entry] + 1]):
                other = holders[posting]
                # Weights are positive, so only a segment met for the first time has a sum of 0.
                met[count] = other
                count += sums[other] == 0
                sums[other] += query_weights[entry] * weights[posting]
        for other in met[:count]:
            if sums[other] >= scores[row, 0] and groups[other] != groups[own] and groups[other] != UNPAIRED:
                offer(scores, partners, row, np.float64(sums[other]), int(other))
            sums[other] = 0


@compiled
def _multiply(rows: Rows, width: int, a: np.ndarray, b: np.ndarray, products: np.ndarray) -> None:
    ends, columns, values = rows
    dense = np.zeros(width, np.float32)
    for pair in range(len(a)):
        if pair == 0 or a[pair] != a[pair - 1]:
            for entry in range(ends[a[pair]], ends[a[pair] + 1]):
                dense[columns[entry]] = values[entry]
        total = 0.0
        for entry in range(ends[b[pair]], ends[b[pair] + 1]):
            total += values[entry] * dense[columns[entry]]
        products[pair] = total
        if pair + 1 < len(a) and a[pair + 1] != a[pair]:
            for entry in range(ends[a[pair]], ends[a[pair] + 1]):
                dense[columns[entry]] = 0
