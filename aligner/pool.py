"""A topic's pairs with their label-free features: computed once, stored, and read by every refit."""

import io
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from aligner.features import pair_features
from aligner.scope import count_group_pairs, pairing_groups
from aligner.selection import Progress
from aligner.shortlist import every_pair, likely_pairs
from aligner.topics import Topic
from aligner.weights import default_weights
from common.errors import InputError

# A topic with no more pairs than this keeps them all; a larger one gets about this many.
MOST_PAIRS = 1_000_000
LEAST_PER_SEGMENT = 20
# A rounded feature has about this many steps to its usual spread.
_STEPS_TO_A_SCALE = 6


@dataclass(frozen=True, eq=False)
class Pool:
    # Indexes into the topic's segments, sorted by a and then by b.
    a: np.ndarray
    b: np.ndarray
    # A row for each name and a column for each pair, in half precision or as a number of steps.
    features: np.ndarray
    names: np.ndarray
    # For each segment: its document, its side, and its group (see `scope.pairing_groups`).
    documents: np.ndarray
    sides: np.ndarray
    groups: np.ndarray
    # Where the features are rounded, the size of each one's step.
    steps: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))

    def __len__(self) -> int:
        return len(self.a)

    @property
    def pairs_outside(self) -> int:
        """The pairs in scope that a bounded pool leaves out. Only an audit can reach them."""
        return count_group_pairs(self.groups) - len(self)

    def rows_of(self, names: Sequence[str]) -> list[int]:
        rows = {name: row for row, name in enumerate(self.names.tolist())}
        if unknown := [name for name in names if name not in rows]:
            raise InputError(
                f"The weights need a feature, {unknown[0]}, that these candidates lack; "
                "rank again, or use weights fitted with this version."
            )
        return [rows[name] for name in names]

    def weighted_sum(self, coefficients: Mapping[str, float]) -> np.ndarray:
        """For each pair. Summed feature by feature, so that equal features give exactly equal sums."""
        total = np.zeros(len(self), np.float32)
        if not len(self):  # It has no features either.
            return total
        for row, coefficient in zip(self.rows_of(list(coefficients)), coefficients.values(), strict=True):
            total += self.features[row] * (np.float32(coefficient) * self._steps[row])
        return total

    def values(self, places: np.ndarray, names: Sequence[str]) -> np.ndarray:
        """A row for each of these pairs and a column for each name."""
        rows = self.rows_of(names)
        return self.features[:, places][rows].T * self._steps[rows]

    @cached_property
    def _steps(self) -> np.ndarray:
        return self.steps if len(self.steps) else np.ones(len(self.names), np.float32)

    def rounded(self) -> Self:
        """With a byte for each feature, most of whose bits never change, so that it compresses well."""
        scales = np.array([default_weights().scales[name] for name in self.names.tolist()])
        largest = np.array([np.abs(row.astype(np.float32)).max() for row in self.features])
        # Powers of two, so that whole numbers stay whole.
        steps = 2 ** np.ceil(np.log2(np.maximum(scales / _STEPS_TO_A_SCALE, largest / 127)), dtype=np.float32)
        counts = np.empty(self.features.shape, np.int8)
        for row, step in enumerate(steps):
            counts[row] = np.rint(self.features[row] / step)
        return replace(self, features=counts, steps=steps)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **{each.name: getattr(self, each.name) for each in fields(self)})
        return zlib.compress(buffer.getbuffer(), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        # The first release stored the zip of arrays as it is.
        arrays_zip = data if data.startswith(b"PK") else zlib.decompress(data)
        with np.load(io.BytesIO(arrays_zip), allow_pickle=False) as arrays:
            return cls(**arrays)


def build_pool(
    topic: Topic,
    scope: str = "cross-document",
    min_words: int = 0,
    progress: Progress | None = None,
    *,
    embeddings: np.ndarray | None = None,
    per_segment: int | None = None,
) -> Pool:
    """`embeddings` adds the semantic features. `per_segment` bounds the pool whatever the topic's size."""
    report = progress or (lambda _: None)
    groups = pairing_groups(topic, scope, min_words)
    a, b = _pairs(topic, groups, per_segment)
    report(0.3)
    columns = {}
    for name, values in pair_features(topic, a, b, embeddings) if len(a) else ():
        columns[name] = values
        report(1 - 0.4 * 0.95 ** len(columns))
    features = np.array(list(columns.values()), np.float16).reshape(len(columns), len(a))
    report(1.0)
    return Pool(a, b, features, np.array(list(columns), str), topic.documents, topic.sides, groups)


def _pairs(topic: Topic, groups: np.ndarray, per_segment: int | None) -> tuple[np.ndarray, np.ndarray]:
    in_scope = count_group_pairs(groups)
    if not in_scope or (per_segment is None and in_scope <= MOST_PAIRS):
        return every_pair(topic, groups)
    return likely_pairs(topic, groups, per_segment or max(MOST_PAIRS // len(topic), LEAST_PER_SEGMENT))
