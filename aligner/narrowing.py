"""Making a very large corpus's pools small enough for a check of recall, which holds them all at once.

The queue keeps the whole pools, as it can't reach a pair outside them. A check can.
"""

from dataclasses import replace

import numpy as np

from aligner.candidates import blend
from aligner.pool import Pool
from aligner.weights import Weights

# Of all topics together. A check of recall takes about 250 bytes of memory for each.
MOST_PAIRS_IN_ALL = 5_000_000
LEAST_KEPT_PER_SEGMENT = 5


def pairs_per_segment(segments: int) -> float:
    """How many pairs a topic may keep for each of its segments, in a corpus of so many."""
    return max(MOST_PAIRS_IN_ALL / max(segments, 1), LEAST_KEPT_PER_SEGMENT)


def narrowed(pool: Pool, per_segment: float, weights: Weights | None = None) -> Pool:
    """Its likeliest pairs by blend. They keep the features that they had among all their rivals."""
    count = round(per_segment * len(pool.groups))
    if len(pool) <= count:
        return pool
    kept = np.sort(np.argsort(-blend(pool, weights).score, kind="stable")[:count])
    return replace(pool, a=pool.a[kept], b=pool.b[kept], features=pool.features[:, kept])
