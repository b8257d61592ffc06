"""The unjudged pairs that are likely to add a segment to a group. It needs two documents and nothing else.

A group that lacks a sentence shows it: one side says more than the other, and a segment with no partner,
usually the next one, has the words that are left over.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import expit

from aligner import scoring
from aligner.cores import in_threads_if_many
from aligner.groups import connected_parts
from aligner.keys import pair_keys, pairs_of
from aligner.similarity import character_grams

WEIGHTS_PATH = Path(__file__).with_name("missing_links.json")
# Low, as a judgment costs seconds and a group that wrongly passes for complete stays in a test set.
LIKELY = 0.15
_REACH = (-2, -1, 1, 2)
_MOST_ALIKE = 4
# A group with more segments is a line that recurs, and its every neighbour with every member would be many.
_LARGEST_WITH_NEIGHBOURS = 40
_SEGMENTS_AT_ONCE = 2000
_NO_GROUP = -1

Link = tuple[int, int]


@dataclass(frozen=True)
class Judged:
    """Two documents' texts in reading order, and the pairs settled between them, as places in each."""

    texts_a: Sequence[str]
    texts_b: Sequence[str]
    aligned: Collection[Link]
    rejected: Collection[Link] = ()


@cache
def shipped_weights() -> dict[str, float]:
    return json.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))["coefficients"]


def likely_links(cases: Iterable[Judged], weights: Mapping[str, float] | None = None) -> Iterator[list[Link]]:
    """For each two documents, in reading order. Each link joins a group with a segment outside it."""
    cases, weigh = list(cases), partial(_likely_in, weights or shipped_weights())
    pairs = sum(len(case.texts_a) * len(case.texts_b) for case in cases)
    return chain.from_iterable(in_threads_if_many(pairs, weigh, _batches(cases)))


def _likely_in(weights: Mapping[str, float], batch: list[Judged]) -> list[list[Link]]:
    found: list[set[Link]] = [set() for _ in batch]
    links, features = candidates(batch)
    if len(links):
        chances = expit(sum(weights[name] * column for name, column in features.items()))
        for case, a, b in links[chances >= LIKELY].tolist():
            found[case].add((a, b))
    return list(map(sorted, found))


def _batches(cases: Iterable[Judged]) -> Iterator[list[Judged]]:
    """One at a time, short documents would cost ten times as much. No result depends on its batch."""
    batch, size = [], 0
    for case in cases:
        batch.append(case)
        size += len(case.texts_a) + len(case.texts_b)
        if size >= _SEGMENTS_AT_ONCE:
            yield batch
            batch, size = [], 0
    yield batch


def candidates(cases: Sequence[Judged]) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Rows of case, a and b, with a column for each feature. A pair between two groups can come twice."""
    if not any(case.aligned for case in cases):
        return np.empty((0, 3), np.int64), {}
    layout = _Layout(cases)
    member, outsider = layout.unjudged(*np.concatenate([layout.beside(), layout.compare_members()], axis=1))
    if not len(member):
        return np.empty((0, 3), np.int64), {}
    layout.compare_outsiders(outsider)
    a, b = (end - layout.starts[layout.document[end]] for end in np.sort([member, outsider], axis=0))
    return np.array([layout.document[member] // 2, a, b]).T, _features(layout, member, outsider)


class _Layout:
    """The segments are numbered through all documents. A half is a group's segments in one of its two.

    The document beside a document is `document ^ 1`, and a group's other half is `half ^ 1`.
    """

    def __init__(self, cases: Sequence[Judged]) -> None:
        documents = [texts for case in cases for texts in (case.texts_a, case.texts_b)]
        texts, sizes = list(chain(*documents)), list(map(len, documents))
        self.size, self.starts = len(texts), np.cumsum([0, *sizes])
        self.document = np.repeat(np.arange(len(sizes)), sizes)
        self.lengths = np.array([len(text) for text in texts], np.float64)
        self.group = np.full(self.size, _NO_GROUP)
        for number, group in enumerate(connected_parts(self._numbered(case.aligned for case in cases))):
            self.group[[*group.a, *group.b]] = number
        self.members = np.flatnonzero(self.group != _NO_GROUP)
        self.half = 2 * self.group + self.document % 2
        self.halves = _marks(self.half[self.members], self.members, (self.half.max() + 1, self.size))
        a, b = np.array(self._numbered(case.rejected for case in cases), np.int64).reshape(-1, 2).T
        self.rejected = _marks(np.append(a, b), np.append(b, a), (self.size, self.size))
        self.grams, self.weighted, self.vectors = _vectors(texts, self.document // 2)
        ends = (np.flatnonzero(self.document % 2 == end) for end in (0, 1))
        self._transposed = [(segments, self.vectors[segments].T.tocsr()) for segments in ends]
        # A segment's best cosine in the other document. It is worked out only for those in or near a group.
        self.best = np.full(self.size, np.nan)

    def _numbered(self, by_case: Iterable[Collection[Link]]) -> list[Link]:
        starts = self.starts[:-1].reshape(-1, 2).tolist()
        return [
            (a + one, b + other)
            for links, (one, other) in zip(by_case, starts, strict=True)
            for a, b in links
        ]

    def compare_members(self) -> np.ndarray:
        """Notes their best cosines, and gives each member with the segments that are most like it."""
        found = []
        for rows, columns, cosines in self._cosines(self.members):
            self.best[rows] = cosines.max(axis=1).toarray().ravel()
            row, column = _largest(cosines)
            found.append([rows[row], columns[column]])
        return np.concatenate(found, axis=1)

    def compare_outsiders(self, outsiders: np.ndarray) -> None:
        for rows, _columns, cosines in self._cosines(np.setdiff1d(outsiders, self.members)):
            self.best[rows] = cosines.max(axis=1).toarray().ravel()

    def _cosines(self, segments: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, sparse.csr_array]]:
        """In blocks: the rows' segments, the columns' segments, and their cosines."""
        for end, (columns, across) in enumerate(self._transposed):
            facing = segments[self.document[segments] % 2 != end]
            for rows in scoring.row_blocks(facing, np.diff(self.starts).max()):
                yield rows, columns, self.vectors[rows] @ across

    def beside(self) -> np.ndarray:
        """Each member with the neighbours of its group's other half."""
        sizes = np.bincount(self.group[self.members])
        members = self.members[sizes[self.group[self.members]] <= _LARGEST_WITH_NEIGHBOURS]
        rows, partners = self.halves[self.half[members] ^ 1].nonzero()
        return np.array([np.tile(members[rows], len(_REACH)), np.add.outer(_REACH, partners).ravel()])

    def unjudged(self, member: np.ndarray, outsider: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        exists = (outsider >= 0) & (outsider < self.size)
        keys = pair_keys(member[exists], outsider[exists])
        member, outsider = pairs_of(np.setdiff1d(keys, pair_keys(*self.rejected.nonzero())))
        across = self.document[member] ^ 1 == self.document[outsider]
        kept = across & (self.group[member] != self.group[outsider])
        return member[kept], outsider[kept]

    def touches(self, half: np.ndarray, segment: np.ndarray, step: int) -> np.ndarray:
        padded = np.pad(self.half, abs(step), constant_values=2 * _NO_GROUP)
        return padded[segment + step + abs(step)] == half


def _vectors(texts: list[str], cases: np.ndarray) -> tuple[sparse.csr_array, ...]:
    """Each text's character n-grams: as ones, weighted by idf, and as a unit vector of tf-idf.

    Every case has columns of its own, and so its own idf.
    """
    by_gram = character_grams(texts).tocsc()
    # A column's rows are in order, so cutting it where the case changes takes no sorting.
    case, is_cut = cases[by_gram.indices], np.zeros(by_gram.nnz + 1, bool)
    is_cut[1:-1] = case[1:] != case[:-1]
    is_cut[by_gram.indptr] = True
    cuts = np.flatnonzero(is_cut)
    counts = sparse.csc_array((by_gram.data, by_gram.indices, cuts), (len(texts), len(cuts) - 1)).tocsr()
    idf = (np.log(np.bincount(cases)[case[cuts[:-1]]] / np.diff(cuts)) + 0.5)[counts.indices]
    grams, weighted, vectors = (
        sparse.csr_array((values, counts.indices, counts.indptr), (len(texts), max(counts.shape[1], 1)))
        for values in (np.ones(len(idf)), idf, idf * (1 + np.log(counts.data)))
    )
    return grams, weighted, scoring.unit_rows(vectors)


def _largest(cosines: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of each row's few largest, the earliest first among equals."""
    rows = np.repeat(np.arange(cosines.shape[0]), np.diff(cosines.indptr))
    order = np.lexsort((cosines.indices, -cosines.data, rows))
    kept = order[np.arange(len(rows)) - cosines.indptr[rows] < _MOST_ALIKE]
    return rows[kept], cosines.indices[kept]


def _features(layout: _Layout, member: np.ndarray, outsider: np.ndarray) -> dict[str, np.ndarray]:
    own_half, other_half = layout.half[member], layout.half[member] ^ 1
    free = layout.group[outsider] == _NO_GROUP
    follows, precedes = (layout.touches(other_half, outsider, step) for step in (-1, 1))
    beside = follows | precedes
    near = ~beside & (layout.touches(other_half, outsider, -2) | layout.touches(other_half, outsider, 2))
    lengths = layout.halves @ layout.lengths
    surplus = np.log(lengths[own_half] / lengths[other_half]).clip(-2, 2)
    with_it = np.log(lengths[own_half] / (lengths[other_half] + layout.lengths[outsider])).clip(-2, 2)
    cosine = np.sqrt(_products(layout.vectors, member, layout.vectors, outsider))
    sizes = layout.halves.sum(axis=1)
    refusals = (layout.halves @ layout.rejected)[own_half, outsider]
    columns = {
        "intercept": np.ones(len(member)),
        "cosine": cosine,
        "behind_its_best": np.sqrt(layout.best[outsider]) - cosine,
        "behind_the_members_best": np.sqrt(layout.best[member]) - cosine,
        "is_its_best": np.sqrt(layout.best[outsider]) - cosine < 1e-4,
        **_left_over(layout, member, outsider),
        "free": free,
        "follows": follows,
        "precedes": precedes,
        "near": near,
        "free_and_beside": free & beside,
        "surplus": surplus,
        "surplus_beside": surplus * (free & beside),
        "imbalance_with_it": np.abs(with_it),
        "own_half": np.log(sizes[own_half]),
        "other_half": np.log(sizes[other_half]),
        "refused_by_the_group": refusals > 0,
        "length": np.log(layout.lengths[member].clip(20, 300) / 100),
        "its_length": np.log(layout.lengths[outsider].clip(20, 300) / 100),
    }
    return {name: np.asarray(column, np.float64) for name, column in columns.items()}


def _left_over(layout: _Layout, member: np.ndarray, outsider: np.ndarray) -> dict[str, np.ndarray]:
    """What a member says that its group's other half does not, and how much of that the outsider has."""
    covered = scoring.presence(layout.halves @ layout.grams)
    own, row = layout.weighted[layout.members], np.searchsorted(layout.members, member)
    left = own - own.multiply(covered[layout.half[layout.members] ^ 1])
    gain = _products(left, row, layout.grams, outsider)
    weight = np.maximum(layout.weighted.sum(axis=1), 1e-9)
    return {
        "left_over": np.sqrt(left.sum(axis=1)[row] / weight[member]),
        "gain": np.sqrt(gain / weight[member]),
        "its_share_in_the_gain": np.sqrt(gain / weight[outsider]),
    }


def _products(
    one: sparse.csr_array, rows: np.ndarray, other: sparse.csr_array, other_rows: np.ndarray
) -> np.ndarray:
    longest = max(np.diff(one.indptr).max(), np.diff(other.indptr).max())
    blocks = scoring.row_blocks(np.arange(len(rows)), int(longest) or 1)
    return np.concatenate([one[rows[each]].multiply(other[other_rows[each]]).sum(axis=1) for each in blocks])


def _marks(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
