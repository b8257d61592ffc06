"""Which document each of very many segments is in. `corpora.indexing.segment_documents` gives it.

A document's segments mostly have ids that follow each other, so it is held as runs: three rows, of each
run's first id, its last id and its document's id.
"""

from dataclasses import dataclass

import numpy as np

from common.columns import MISSING


def runs_of(segment_ids: np.ndarray, documents: np.ndarray) -> np.ndarray:
    order = np.argsort(segment_ids, kind="stable")
    ids, documents = segment_ids[order], documents[order]
    is_first = np.ones(len(ids), bool)
    is_first[1:] = (np.diff(ids) != 1) | (np.diff(documents) != 0)
    return np.stack([ids[is_first], ids[np.roll(is_first, -1)], documents[is_first]])


@dataclass(frozen=True, eq=False)
class SegmentDocuments:
    # In the order of ids, and with the retired segments.
    runs: np.ndarray
    retired: np.ndarray

    @property
    def ids(self) -> np.ndarray:
        """Of the current segments, ascending."""
        firsts, lasts, _documents = self.runs
        sizes = lasts - firsts + 1
        ids = np.repeat(lasts + 1 - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        return ids[~np.isin(ids, self.retired)]

    def of(self, segment_ids: np.ndarray) -> np.ndarray:
        """The documents' ids in the same shape, with `MISSING` for a segment that has gone."""
        # An id before the first run gets the place -1, and so an empty run.
        run = np.searchsorted(self.runs[0], segment_ids, "right") - 1
        lasts, documents = (np.append(row, MISSING) for row in self.runs[1:])
        return np.where(
            (segment_ids <= lasts[run]) & ~np.isin(segment_ids, self.retired), documents[run], MISSING
        )
