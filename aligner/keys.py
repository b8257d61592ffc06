"""Two indexes as one integer, so that pairs can be sorted and looked up as a plain array."""

import numpy as np


def pair_keys(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """One integer for each pair, which sorts by a and then by b."""
    return np.asarray(a, np.int64) << 32 | np.asarray(b, np.int64)


def pairs_of(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)


def find(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's index in `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(np.shape(keys), -1)
    places = np.minimum(np.searchsorted(sorted_keys, keys), len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == keys, places, -1)
