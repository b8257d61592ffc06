"""Which documents align with which."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from annotation.models import PairQuerySet
from annotation.models.pairs import IS_ALIGNED
from common.columns import columns
from common.transactions import snapshot
from corpora.indexing import segment_documents
from corpora.models import Project


@dataclass(frozen=True)
class Tie:
    """Two documents, by id, with the complete pairs between them."""

    one: int
    other: int
    alignments: int
    judged: int


class Ties:
    """The closest first. Two documents with no complete pair are not listed: nothing is known of them.

    A large project has tens of thousands, so they stay an array, and only a page becomes objects.
    """

    def __init__(self, project: Project, results: PairQuerySet) -> None:
        with snapshot():
            rows = columns(results, "a", "b", IS_ALIGNED)
            ends = segment_documents(project).of(rows[:2])
        one, other = ends.min(axis=0), ends.max(axis=0)
        keys = one * (other.max(initial=0) + 1) + other
        _keys, first, tie, judged = np.unique(
            keys, return_index=True, return_inverse=True, return_counts=True
        )
        aligned = np.bincount(tie[rows[2] == 1], minlength=len(judged))
        self._rows = np.column_stack([one[first], other[first], aligned, judged])[
            np.lexsort((-judged, -aligned))
        ]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, page: slice) -> list[Tie]:
        return [Tie(*row) for row in self._rows[page].tolist()]

    def among(self, documents: Collection[int]) -> list[Tie]:
        inside = np.isin(self._rows[:, :2], list(documents)).all(axis=1)
        return [Tie(*row) for row in self._rows[inside].tolist()]

    def best_tied(self, count: int) -> list[int]:
        """The documents with the most alignments, and among equals those with the closest tie."""
        one, other, aligned, _judged = self._rows.T
        documents, first, place = np.unique(self._rows[:, :2].ravel(), return_index=True, return_inverse=True)
        # Alignments within a document count for it once.
        totals = np.bincount(place, np.column_stack([aligned, aligned * (one != other)]).ravel())
        return documents[np.lexsort((first, -totals))[:count]].tolist()
