"""The pairs of a pool that get a close look, chosen by a fixed rule."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from aligner.keys import find, pair_keys
from aligner.layout import Layout
from aligner.pool import Pool
from aligner.scoring import row_blocks

# Each segment keeps this many of its pairs whatever their likeness, and up to the second figure if alike.
_LEAST_EACH, _MOST_EACH = 6, 60
_ALIKE = -1.5
_OUTSIDE_EACH = 2
_LIKENESS = {"root_characters": 14.0, "root_terms": 4.0, "topic_mean": -18.0, "document_rivals": -0.5}
_OFFSET = -3.5
_SURROUNDINGS = {
    "diagonal_score_low": 4.0,
    "diagonal_score_high": 3.0,
    "beside_score_high": 3.0,
    "beside_share_high": 1.5,
    "likely_on_course": 1.0,
    "likely_between_tightly": 1.5,
}


def rough_logits(pool: Pool) -> np.ndarray:
    """Log-odds from how far a pair's likeness stands above its rivals'."""
    return pool.weighted_sum(_LIKENESS) + np.float32(_OFFSET)


def contenders(pool: Pool, outside: Iterable[np.ndarray] = ()) -> np.ndarray:
    """For each pair of the pool, whether it is one. `outside` has other models' scores, or NaN."""
    promise = rough_logits(pool) + pool.weighted_sum(_SURROUNDINGS)
    rank = best_rank(pool.a, pool.b, promise)
    chosen = (rank < _LEAST_EACH) | ((promise > _ALIKE) & (rank < _MOST_EACH))
    for scores in outside:
        scored = np.flatnonzero(~np.isnan(scores))
        chosen[scored[best_rank(pool.a[scored], pool.b[scored], scores[scored]) < _OUTSIDE_EACH]] = True
    return chosen


def best_rank(a: np.ndarray, b: np.ndarray, score: np.ndarray) -> np.ndarray:
    """From 0: each pair's place among its segments' pairs, at the end where it stands higher."""
    order = np.argsort(-score, kind="stable")
    ends = np.column_stack([a[order], b[order]]).ravel()
    counts = np.bincount(ends)
    # numpy sorts small integers in linear time.
    by_segment = np.argsort(ends.astype(np.min_scalar_type(len(counts))), kind="stable")
    places = np.empty(len(ends), np.int64)
    places[by_segment] = np.arange(len(ends)) - np.repeat(np.cumsum(counts) - counts, counts)
    rank = np.empty(len(a), np.int64)
    rank[order] = np.minimum(places[::2], places[1::2])
    return rank


class Sets:
    """Items that share a key, for sums and maxima over the others of an item's set."""

    def __init__(self, keys: np.ndarray) -> None:
        self.index = np.unique(keys, return_inverse=True)[1].reshape(keys.shape)

    def total(self, values: np.ndarray) -> np.ndarray:
        spread = np.broadcast_to(values, self.index.shape)
        return np.bincount(self.index.ravel(), spread.ravel())[self.index]

    def others(self, values: np.ndarray) -> np.ndarray:
        return self.total(values) - values

    def best_other(self, values: np.ndarray) -> np.ndarray:
        """0 where there is no other, so no value may be negative."""
        spread = np.broadcast_to(values, self.index.shape)
        best = self._best(spread)
        is_best = spread == best
        return np.where(is_best & (self.total(is_best) == 1), self._best(spread * ~is_best), best)

    def _best(self, values: np.ndarray) -> np.ndarray:
        best = np.zeros(self.index.max() + 1, values.dtype)
        np.maximum.at(best, self.index.ravel(), values.ravel())
        return best[self.index]


class Grid:
    """Pairs sorted by a and then by b, and how they lie to each other.

    An array with two rows holds what is seen from a, and what is seen from b.
    """

    def __init__(self, documents: np.ndarray, a: np.ndarray, b: np.ndarray) -> None:
        self.layout, self.a, self.b = Layout(documents), a, b
        self.keys, self.ends = pair_keys(a, b), np.stack([a, b])
        document = self.layout.document[self.ends]
        self.in_topic = Sets(self.ends)
        self.in_document = Sets(pair_keys(self.ends, document[::-1]))
        self.of_documents = Sets(pair_keys(*document))
        self._neighbours: dict[tuple[int, int], np.ndarray] = {}

    def __len__(self) -> int:
        return len(self.a)

    def at(self, values: np.ndarray, step_a: int, step_b: int) -> np.ndarray:
        """The values of the pairs some segments further on, or 0."""
        if (step_a, step_b) not in self._neighbours:
            to_a, to_b, inside = self.layout.shifted(self.a, self.b, step_a, step_b)
            places = np.where(inside, find(self.keys, pair_keys(to_a, to_b)), -1)
            self._neighbours[step_a, step_b] = places.astype(np.int32)
        return np.append(values, 0)[self._neighbours[step_a, step_b]]

    def products(self, of_a: sparse.csr_array, of_b: sparse.csr_array) -> Iterator[sparse.csr_array]:
        """For each pair, a's row times b's, entry by entry; a block of pairs at a time."""
        for pairs in row_blocks(np.arange(len(self)), (of_a.nnz + of_b.nnz) // len(self.layout)):
            yield of_a[self.a[pairs]].multiply(of_b[self.b[pairs]])

    def dots(self, of_a: sparse.csr_array, of_b: sparse.csr_array) -> np.ndarray:
        return np.concatenate([block.sum(axis=1) for block in self.products(of_a, of_b)])

    def beside(self, values: np.ndarray, own: int, other: int) -> np.ndarray:
        """`at`, from each end: so many steps in that end's own document, and so many in the other."""
        return np.stack([self.at(values, own, other), self.at(values, other, own)])
