"""Arranging pairs as few long lists, each of one passage's candidates."""

from collections.abc import Iterator

import numpy as np


def candidate_lists(
    a: np.ndarray, b: np.ndarray, longest: int, scores: np.ndarray | None = None
) -> Iterator[tuple[int, np.ndarray, float]]:
    """Each list's passage, its candidates and its best score. Every pair is in one list.

    Segments are numbered in reading order. Lists and their candidates follow it, or else `scores`.
    """
    if not len(a):
        return
    # A passage is read once for its whole list, so a pair goes to the end that has more of them.
    counts, (early, late) = np.bincount(np.concatenate([a, b])), np.sort([a, b], axis=0)
    passage = np.where(counts[late] > counts[early], late, early)
    candidate, scores = early + late - passage, np.zeros(len(a)) if scores is None else scores
    order = np.lexsort((candidate, -scores, passage))
    for own in np.split(order, np.flatnonzero(np.diff(passage[order])) + 1):
        for part in np.array_split(own, -(-len(own) // longest)):
            yield int(passage[part[0]]), candidate[part], float(scores[part[0]])
