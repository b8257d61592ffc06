import math

import numpy as np
import pytest

from aligner.pool import build_pool
from aligner.pools import Pairs, Pools, Ranking
from aligner.running_estimate import WEIGHTS, estimate_left
from tests.aligner.corpus import random_topic, triples


def project_of(seed, found=12):
    pools = Pools([build_pool(random_topic(seed + number, 25)) for number in range(2)])
    random = np.random.default_rng(seed)
    every = pools.pairs(pools.a, pools.b)[random.permutation(len(pools))]
    rest = every[found:]
    return (
        pools,
        Ranking(rest.topic, rest.a, rest.b, np.sort(random.random(len(rest)) ** 40)[::-1]),
        every[:found],
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_estimate_is_the_documented_formula(seed):
    pools, chances, aligned = project_of(seed)
    best = {}
    for (topic, *ends), chance in zip(triples(chances), chances.score, strict=True):
        for end in ends:
            best.setdefault((topic, end), ((topic, *ends), chance))
    promise = sum(chance**1.5 for _pair, chance in set(best.values()))
    covered = len({(topic, end) for topic, *ends in triples(aligned) for end in ends})
    left = 12 * (promise / 12) ** WEIGHTS[0] * (50 / covered) ** WEIGHTS[1] * math.exp(WEIGHTS[2])
    estimate = estimate_left(pools, chances, aligned)
    assert estimate.recall == pytest.approx(12 / (12 + left))

    for target, pairs in estimate.pairs_to.items():
        share = chances.score[:10].mean() / left
        recall_after = [1 - left * math.exp(-share * n) / (12 + left) for n in (pairs - 1, pairs)]
        assert recall_after[0] < target / 100 <= recall_after[1]


def test_nothing_is_estimated_without_an_alignment_and_nothing_is_left_without_a_pair():
    pools, chances, aligned = project_of(0)
    assert estimate_left(pools, chances, Pairs.none()) is None
    done = estimate_left(pools, Ranking.none(), aligned)
    assert (done.recall, done.pairs_to) == (1, {90: 0, 95: 0})
    last = estimate_left(pools, chances[:2], aligned)
    assert last.left <= 2 and max(last.pairs_to.values()) <= 2
