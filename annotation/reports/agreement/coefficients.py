"""Agreement coefficients. Each is None where its formula divides by zero."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Mapping

import numpy as np

_Z_95 = 1.959963984540054

# The labels that one item got, in any order, and how many items got just those.
LabelSets = Mapping[tuple[Hashable, ...], int]
Ratings = Mapping[tuple[float, ...], int]


def observed_agreement(table: np.ndarray) -> float:
    return float(np.trace(table) / table.sum())


def chance_agreement(table: np.ndarray) -> float:
    return float(table.sum(axis=1) @ table.sum(axis=0) / table.sum() ** 2)


def cohen_kappa(table: np.ndarray) -> float | None:
    """(Po - Pe) / (1 - Pe), from a square table of counts with one annotator's labels as rows."""
    if table.sum() == 0 or table.diagonal().max() == table.sum():
        return None
    chance = chance_agreement(table)
    return (observed_agreement(table) - chance) / (1 - chance)


def kappa_standard_error(table: np.ndarray, kappa: float) -> float:
    """From the large-sample variance of Fleiss, Cohen and Everitt (1969)."""
    shares, chance = table / table.sum(), chance_agreement(table)
    margins = shares.sum(axis=0)[:, None] + shares.sum(axis=1)[None, :]
    spread = (shares * (np.eye(len(table)) - margins * (1 - kappa)) ** 2).sum()
    variance = (spread - (kappa - chance * (1 - kappa)) ** 2) / (table.sum() * (1 - chance) ** 2)
    return math.sqrt(max(variance, 0))


def has_no_width(standard_error: float) -> bool:
    """At three decimals. The variance vanishes where two never differ, or one gives one label throughout."""
    return _Z_95 * standard_error < 0.0005


def kappa_interval(table: np.ndarray, kappa: float, standard_error: float) -> tuple[float, float]:
    """One that would have no width comes from the table with z² items spread evenly over its cells.

    That is the remedy for a proportion of 0 or 1, whose variance vanishes too.
    """
    middle = kappa
    if has_no_width(standard_error):
        padded = table + _Z_95**2 / table.size
        middle = cohen_kappa(padded) or 0.0
        standard_error = kappa_standard_error(padded, middle)
    low, high = middle - _Z_95 * standard_error, middle + _Z_95 * standard_error
    return max(min(low, kappa), -1.0), min(max(high, kappa), 1.0)


def positive_agreement(items: LabelSets, positive: Collection[Hashable]) -> float | None:
    """Given one positive vote, the chance that another on that item is too: 2a / (2a + b + c) for two."""
    shared = possible = 0
    for labels, count in items.items():
        positives = sum(label in positive for label in labels)
        shared += count * positives * (positives - 1)
        possible += count * positives * (len(labels) - 1)
    return shared / possible if possible else None


def krippendorff_alpha(items: LabelSets) -> float | None:
    """For nominal labels. An item with one vote has nothing to agree with, and is left out."""
    totals: Counter[Hashable] = Counter()
    observed = 0.0
    for labels, count in items.items():
        if len(labels) > 1:
            uses = Counter(labels)
            observed += count * _unlike_pairs(uses) / (len(labels) - 1)
            totals.update({label: used * count for label, used in uses.items()})
    expected = _unlike_pairs(totals)
    return 1 - (totals.total() - 1) * observed / expected if expected else None


def interval_alpha(items: Ratings) -> float | None:
    """Krippendorff's alpha, where two ratings differ by the square of their distance."""
    pairable = {ratings: count for ratings, count in items.items() if len(ratings) > 1}
    totals = _uses(pairable)
    if len(totals) < 2:
        return None
    observed = sum(
        count * _squared_distances(Counter(each)) / (len(each) - 1) for each, count in pairable.items()
    )
    return 1 - (totals.total() - 1) * observed / _squared_distances(totals)


def ordinal_alpha(items: Ratings) -> float | None:
    """His ordinal distance of two ratings is the distance of their mean ranks among all that are compared."""
    pairable = {ratings: count for ratings, count in items.items() if len(ratings) > 1}
    ranks, below = {}, 0
    for rating, used in sorted(_uses(pairable).items()):
        ranks[rating], below = below + used / 2, below + used
    return interval_alpha({tuple(ranks[each] for each in given): count for given, count in pairable.items()})


def _uses(items: Ratings) -> Counter[float]:
    totals = Counter[float]()
    for ratings, count in items.items():
        for rating in ratings:
            totals[rating] += count
    return totals


def _squared_distances(uses: Counter[float]) -> float:
    """Summed over all ordered pairs."""
    mean = sum(rating * used for rating, used in uses.items()) / uses.total()
    return 2 * uses.total() * sum(used * (rating - mean) ** 2 for rating, used in uses.items())


def _unlike_pairs(uses: Counter[Hashable]) -> int:
    return uses.total() ** 2 - sum(used**2 for used in uses.values())
