"""How many alignments were missed: a stratified random sample of the pairs that nobody has been asked."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from common.errors import InputError

# Every export imports this module, and few need scipy, which is slow to load.
if TYPE_CHECKING:
    from aligner.pools import Pairs, Pools

ALPHA = 0.05
_MOST_RANK_STRATA = 4
_FIRST_STRATUM = 500
_GROWTH = 4
# A smaller sample of a stratum says too little to be worth its share of the error rate.
_LEAST_SAMPLE = 25


@dataclass(frozen=True)
class Stratum:
    # How many unasked pairs it holds, and how many of them the audit judges.
    size: int
    sampled: int
    # The rank of its best pair among the unasked, from 0; None for the pairs outside the ranking.
    start: int | None


@dataclass(frozen=True)
class AuditResult:
    # Alignments known: those found before the audit, and by it.
    found: int
    # The estimate of the alignments still not found, and its 95% interval.
    missed: float
    missed_interval: tuple[int, int]
    recall: float | None
    # With 95% confidence, no more than this many are still not found.
    most_missed: int
    # With 95% confidence, recall is at least this. None when nothing was found and nothing can be left.
    recall_bound: float | None


def plan_audit(ranked: int, outside: int, budget: int) -> list[Stratum]:
    """Strata over `ranked` unasked pairs and `outside` unranked ones, sharing `budget` pairs to judge."""
    if ranked + outside == 0:
        raise InputError("Every pair has been asked, so there is nothing left to audit.")
    if budget < 2 and budget < ranked + outside:
        raise InputError("An audit needs 2 pairs or more.")
    most = min(_MOST_RANK_STRATA, max(1, budget // _LEAST_SAMPLE - bool(outside)))
    edges = [0, *_rank_edges(ranked, most), ranked] if ranked else [0]
    starts: list[int | None] = [*edges[:-1], *([None] if outside else [])]
    sizes = [*np.diff(edges).tolist(), *([outside] if outside else [])]
    # Neyman's allocation, for alignments that thin out as one over the rank.
    shares = [math.sqrt(size) for size in sizes]
    if ranked and outside:
        shares[-1] = min(shares[-1], sum(shares[:-1]))
    return [Stratum(*each) for each in zip(sizes, _allocate(budget, sizes, shares), starts, strict=True)]


def _rank_edges(ranked: int, most: int) -> list[int]:
    """Strata that grow by one factor, since alignments crowd at the top of the ranking."""
    if ranked < _FIRST_STRATUM * _GROWTH:
        return []
    count = min(most, 1 + int(math.log(ranked / _FIRST_STRATUM, _GROWTH)))
    first = max(_FIRST_STRATUM, ranked / 200)
    return [round(first * (ranked / first) ** (index / (count - 1))) for index in range(count - 1)]


def _allocate(budget: int, sizes: list[int], shares: list[float]) -> list[int]:
    """In proportion to the shares, with at least one from each stratum and no more than it holds."""
    room, wanted = np.array(sizes), np.array(shares)
    sampled = np.ones(len(sizes), np.int64)
    while (left := min(budget, room.sum()) - sampled.sum()) > 0:
        open_shares = np.where(sampled < room, wanted, 0)
        more = np.floor(left * open_shares / open_shares.sum()).astype(np.int64)
        if not more.any():
            more[open_shares.argmax()] = 1
        sampled = np.minimum(sampled + more, room)
    return sampled.tolist()


def draw_audit(
    strata: Sequence[Stratum], ranking: "Pairs", pools: "Pools | None", asked: "Pairs", seed: int
) -> list["Pairs"]:
    """Each stratum's sample. `ranking` holds every ranked pair not in `asked`, best first.

    `pools` and `asked` are needed only for a stratum of pairs outside the ranking.
    """
    random, samples = np.random.default_rng(seed), []
    for stratum in strata:
        if stratum.start is not None:
            samples.append(ranking[sample_ranks(stratum, random)])
        elif pools is not None:
            samples.append(pools.sample_outside(stratum.sampled, asked, random))
        else:
            raise ValueError("Pairs outside the ranking are drawn from the pools.")
    return samples


def sample_ranks(stratum: Stratum, random: np.random.Generator) -> np.ndarray:
    return (stratum.start or 0) + random.choice(stratum.size, stratum.sampled, replace=False)


def audit_result(strata: Sequence[Stratum], hits: Sequence[int], found_before: int) -> AuditResult:
    """`hits` is the number of alignments among each stratum's sampled pairs, once all are settled."""
    counts = list(zip(strata, hits, strict=True))
    if any(not 0 <= count <= stratum.sampled for stratum, count in counts):
        raise ValueError("A stratum can't have more hits than sampled pairs.")
    found = found_before + sum(hits)
    estimates = [(stratum.size - stratum.sampled) * count / stratum.sampled for stratum, count in counts]
    missed = sum(estimates)
    # The bound is guaranteed: the strata share the error rate, which those judged in full don't need.
    uncertain = max(sum(stratum.sampled < stratum.size for stratum in strata), 1)
    most = found_before + sum(most_positives(stratum, count, ALPHA / uncertain) for stratum, count in counts)
    return AuditResult(
        found=found,
        missed=missed,
        missed_interval=_interval(counts, estimates),
        recall=found / (found + missed) if found else None,
        most_missed=most - found,
        recall_bound=found / most if most else None,
    )


def _interval(counts: list[tuple[Stratum, int]], estimates: list[float]) -> tuple[int, int]:
    """The distances from the strata's estimates to their exact limits, added in quadrature.

    That is an approximation, so it starts from stricter limits; the plain sum of the 95% limits caps it.
    """

    def limits(limit: Callable[[Stratum, int, float], int], alpha: float) -> list[int]:
        return [limit(stratum, hits, alpha) - hits for stratum, hits in counts]

    low = math.floor(sum(estimates) - math.dist(estimates, limits(fewest_positives, ALPHA / 4)))
    high = math.ceil(sum(estimates) + math.dist(estimates, limits(most_positives, ALPHA / 4)))
    lowest, highest = sum(limits(fewest_positives, ALPHA / 2)), sum(limits(most_positives, ALPHA / 2))
    return max(low, lowest), min(high, highest)


def best_possible_bound(strata: Sequence[Stratum], found_before: int) -> float | None:
    """The recall that this audit shows if it finds nothing, to be stated before it starts."""
    return audit_result(strata, [0] * len(strata), found_before).recall_bound


def most_positives(stratum: Stratum, hits: int, alpha: float) -> int:
    """The largest K for which a sample has `hits` or fewer with a probability above alpha."""
    low, high = hits, stratum.size - stratum.sampled + hits
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if _at_most(hits, stratum, middle) > alpha else (low, middle - 1)
    return low


def fewest_positives(stratum: Stratum, hits: int, alpha: float) -> int:
    return stratum.size - most_positives(stratum, stratum.sampled - hits, alpha)


def _at_most(hits: int, stratum: Stratum, positives: int) -> float:
    """The hypergeometric distribution function. scipy.stats has one, but takes a second to import."""
    size, sampled = stratum.size, stratum.sampled
    drawn = np.arange(max(0, sampled - (size - positives)), hits + 1)
    ways = _log_choose(positives, drawn) + _log_choose(size - positives, sampled - drawn)
    return float(np.exp(ways - _log_choose(size, sampled)).sum())


def _log_choose(total: int, chosen: np.ndarray | int) -> np.ndarray:
    from scipy.special import betaln

    return -math.log1p(total) - betaln(total - chosen + 1, chosen + 1)
