"""Which pairs of a topic get features: all of them, or a bounded number for each segment."""

import numpy as np
from scipy import sparse

from aligner.keys import pair_keys, pairs_of
from aligner.layout import Layout
from aligner.scope import UNPAIRED, in_scope, oriented
from aligner.scoring import presence, row_blocks
from aligner.selection import places_within
from aligner.similarity import tf_idf
from aligner.topics import Topic

# The search visits about this many entries of the inverted index in all, and no fewer than the second
# figure for each segment.
_POSTINGS = 150_000_000
_LEAST_POSTINGS_EACH = 1000
_NEIGHBOURS = ((1, 1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0))


def every_pair(topic: Topic, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ones, others = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    # The largest group needs no rows of its own, so one short text against many others stays cheap.
    in_largest = groups == np.bincount(groups[groups != UNPAIRED], minlength=1).argmax()
    for rows in row_blocks(np.flatnonzero((groups != UNPAIRED) & ~in_largest), len(groups)):
        unseen = (rows[:, None] < np.arange(len(groups))) | in_largest
        row, column = np.nonzero(in_scope(groups[rows, None], groups) & unseen)
        ones.append(rows[row])
        others.append(column)
    return _sorted_pairs(topic, np.concatenate(ones), np.concatenate(others))


def likely_pairs(topic: Topic, groups: np.ndarray, per_segment: int) -> tuple[np.ndarray, np.ndarray]:
    """At most `per_segment` pairs from each segment: its best by rare terms, and the pairs beside those."""
    extended = per_segment // (2 * len(_NEIGHBOURS) - 2)
    one, other, score = _best_matches(topic, groups, per_segment - extended * len(_NEIGHBOURS))
    best = places_within(one, other, score) < extended
    layout, ones, others = Layout(topic.documents), [one], [other]
    for step in _NEIGHBOURS:
        to_one, to_other, inside = layout.shifted(one[best], other[best], *step)
        ones.append(to_one[inside])
        others.append(to_other[inside])
    one, other = np.concatenate(ones), np.concatenate(others)
    allowed = in_scope(groups[one], groups[other])
    return _sorted_pairs(topic, one[allowed], other[allowed])


def _sorted_pairs(topic: Topic, one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    keys = np.sort(pair_keys(*oriented(topic.sides, one, other)))
    return pairs_of(keys[np.diff(keys, prepend=-1) > 0])


def _best_matches(topic: Topic, groups: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    # Imported here, so that a topic small enough to keep every pair never starts numba.
    from aligner.pool_kernel import best_matches

    vectors = tf_idf(topic.term_counts)
    postings = max(_POSTINGS // len(topic), _LEAST_POSTINGS_EACH)
    return best_matches(_rarest_terms(vectors, postings), vectors, groups, min(count, len(topic)))


def _rarest_terms(vectors: sparse.csr_array, postings: int) -> sparse.csr_array:
    """Each row's rarest terms, until together they occur in `postings` segments."""
    frequency = presence(vectors).sum(axis=0).astype(np.int64)[vectors.indices]
    rows = np.repeat(np.arange(vectors.shape[0], dtype=np.int32), np.diff(vectors.indptr))
    order = np.lexsort((frequency, rows))
    spent = np.cumsum(frequency[order]) - frequency[order]
    kept = order[spent - spent[vectors.indptr[rows]] < postings]
    return sparse.csr_array((vectors.data[kept], (rows[kept], vectors.indices[kept])), shape=vectors.shape)
