"""What the labels so far say about a pair that has none yet."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.linalg import block_diag

from aligner.features import Columns, both_ends
from aligner.keys import find, pair_keys
from aligner.layout import Anchors, Layout

# Steps along the two documents; each counts backwards too.
_ACCEPTED_STEPS = {
    "accepted_diagonal": [(1, 1)],
    "accepted_along_a": [(1, 0)],
    "accepted_along_b": [(0, 1)],
    "accepted_against": [(1, -1)],
    "accepted_two_steps": [(1, 2), (2, 1), (2, 2)],
    "accepted_two_beside": [(2, 0), (0, 2)],
    "accepted_further": [(1, 3), (3, 1), (2, 3), (3, 2), (3, 3), (2, 4), (4, 2), (3, 4), (4, 3), (4, 4)],
}
_REJECTED_STEPS = {"rejected_diagonal": [(1, 1)], "rejected_beside": [(1, 0), (0, 1)]}


class _Tally:
    """Rows of sums by key, where most keys have none."""

    def __init__(self, keys: np.ndarray, values: np.ndarray) -> None:
        self._keys, places = np.unique(keys, return_inverse=True)
        # The last column stays 0, for the keys that `find` doesn't find.
        self._sums = np.array([np.bincount(places, row, len(self._keys) + 1) for row in values], np.float32)

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        places = np.repeat(find(self._keys, keys[starts]), np.diff(starts, append=len(keys)))
        return self._sums.take(places, axis=1)


class Evidence:
    """Segments are numbered through all topics. Tallies have two rows: acceptances and rejections."""

    def __init__(
        self, layout: Layout, topic_of: np.ndarray, a: np.ndarray, b: np.ndarray, label: np.ndarray
    ) -> None:
        self._layout, self._topic_of = layout, topic_of
        self._anchors = Anchors(layout, a[label > 0.5], b[label > 0.5])
        votes = np.stack([label, 1 - label])
        own, other, twice = np.concatenate([a, b]), np.concatenate([b, a]), np.tile(votes, 2)
        self._by_segment = np.array([np.bincount(own, row, len(layout)) for row in twice], np.float32)
        self._by_segment_and_document = _Tally(pair_keys(own, layout.document[other]), twice)
        self._by_documents = _Tally(pair_keys(layout.document[a], layout.document[b]), votes)
        self._by_topic = _Tally(topic_of[a], votes)
        self._around = _aligned_neighbours(layout, self._by_segment[0])
        echoes = [*_steps(layout, a, b, label), *_paths(len(layout), a, b, label)]
        self._echo_names = [name for name, _, _ in echoes]
        self._echoes = _Tally(
            np.concatenate([keys for _, keys, _ in echoes]), block_diag(*(values for _, _, values in echoes))
        )

    def features(self, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        """Names that start with `signed_` change sign when a and b are swapped."""
        layout = self._layout
        columns = dict(zip(self._echo_names, np.log1p(self._echoes[pair_keys(a, b)]), strict=True))
        along_a, along_b = columns.pop("accepted_along_a"), columns.pop("accepted_along_b")
        columns |= self._anchors.features(a, b)
        here_a = self._by_segment_and_document[pair_keys(a, layout.document[b])]
        here_b = self._by_segment_and_document[pair_keys(b, layout.document[a])]
        columns.update(self._segments(a, b, here_a, here_b))
        columns.update(self._yields(a, b))
        taken_a, taken_b = np.minimum(here_a[0], 1), np.minimum(here_b[0], 1)
        free = (1 - taken_a) * (1 - taken_b)
        return columns | {
            "accepted_beside": along_a + along_b,
            "signed_accepted_beside": along_a - along_b,
            "taken_low": np.minimum(taken_a, taken_b),
            "taken_high": np.maximum(taken_a, taken_b),
            "signed_taken": taken_a - taken_b,
            "taken_and_beside": along_b * taken_b + along_a * taken_a,
            "signed_taken_and_beside": along_b * taken_b - along_a * taken_a,
            "free_and_between": free * columns["between_tightly"],
            "free_and_diagonal": free * columns["accepted_diagonal"],
            "covered_and_outside": columns["documents_covered"] * columns["outside"],
            "covered_and_off_course": columns["documents_covered"] * columns["off_course"],
        }

    def _segments(self, a: np.ndarray, b: np.ndarray, here_a: np.ndarray, here_b: np.ndarray) -> Columns:
        """Each segment's record: `here` against the other's document, and against all documents."""
        here = np.stack([here_a, here_b], axis=1)
        accepted, rejected = self._by_segment.take(np.stack([a, b]), axis=1)
        yield from both_ends("partners_here", *np.log1p(here[0]))
        yield from both_ends("partners_elsewhere", *np.log1p(accepted - here[0]))
        yield from both_ends("rejections", *np.log1p(rejected))
        yield from both_ends("fruitless", *(np.log1p(rejected) * (accepted < 0.5)))
        yield from both_ends("segment_yield", *np.log((10 * accepted + 3) / (accepted + rejected + 3)))
        yield "rejections_here", np.log1p(here[1]).sum(axis=0)
        yield "aligned_around", self._around[a] + self._around[b]

    def _yields(self, a: np.ndarray, b: np.ndarray) -> Columns:
        layout = self._layout
        document_pair = self._by_documents[pair_keys(layout.document[a], layout.document[b])]
        for name, (accepted, rejected) in (
            ("documents", document_pair),
            ("topic", self._by_topic[self._topic_of[a]]),
        ):
            yield f"{name}_yield", np.log(4 * (accepted + 1) / (accepted + rejected + 4))
        yield "documents_covered", np.sqrt(document_pair[0] / np.sqrt(layout.size[a] * layout.size[b]))


def _aligned_neighbours(layout: Layout, partners: np.ndarray) -> np.ndarray:
    """For each segment, how many of the two next to it have a partner."""
    aligned, index = np.minimum(partners, 1), np.arange(len(layout))
    return np.roll(aligned, 1) * (index > layout.first) + np.roll(aligned, -1) * (index < layout.last)


def _steps(
    layout: Layout, a: np.ndarray, b: np.ndarray, label: np.ndarray
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """The pairs a few segments away from the labelled ones, with the labels' weights."""
    for table, weight in ((_ACCEPTED_STEPS, label), (_REJECTED_STEPS, 1 - label)):
        some = np.flatnonzero(weight)
        for name, steps in table.items():
            both_ways = np.concatenate([steps, np.negative(steps)])
            to_a, to_b, inside = layout.shifted(a[some], b[some], both_ways[:, :1], both_ways[:, 1:])
            yield name, pair_keys(to_a[inside], to_b[inside]), (weight[some] * inside)[inside]


def _paths(
    size: int, a: np.ndarray, b: np.ndarray, label: np.ndarray
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """The pairs that labelled pairs connect: through one third segment, or through two."""

    def graph(weight: np.ndarray) -> sparse.csr_array:
        half = sparse.csr_array((weight, (a, b)), shape=(size, size))
        return half + half.T

    accepted = graph(label)
    triangles, broken = accepted @ accepted, accepted @ graph(1 - label)
    for name, paths in (
        ("triangle", triangles),
        ("broken_triangle", broken + broken.T),
        ("square", triangles @ accepted),
    ):
        entries = paths.tocoo()
        yield name, pair_keys(entries.row, entries.col), entries.data
