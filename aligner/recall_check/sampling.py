"""Samples of a fixed size, without replacement, in which some things are likelier than others."""

import numpy as np

# Of a passage with more candidates, a sample is shown.
LONGEST_LIST = 60


def inclusion_chances(shares: np.ndarray, size: int) -> np.ndarray:
    """In proportion to the shares but never above 1, and adding up to `size` if that many have a share."""
    if size >= np.count_nonzero(shares):
        return (shares > 0).astype(np.float64)
    largest = np.sort(shares)[::-1]
    # The factor that is right if the first few are certain; the first that keeps the next one below 1 holds.
    factors = (size - np.arange(size)) / np.cumsum(largest[::-1])[::-1][:size]
    return np.minimum(shares * factors[np.argmax(factors * largest[:size] <= 1)], 1)


def systematic_sample(chances: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Indexes in random order, each there with its chance (Madow's method, on a shuffled list)."""
    order = random.permutation(len(chances))
    steps = np.floor(np.cumsum(chances[order], dtype=np.float64) + random.random())
    return random.permutation(order[np.diff(steps, prepend=0) > 0])


def either(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The chance of one or both of two independent events. It is exactly 1 if either is certain."""
    return 1 - (1 - one) * (1 - other)
