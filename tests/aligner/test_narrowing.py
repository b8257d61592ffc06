import numpy as np
import pytest

from aligner.candidates import blend
from aligner.narrowing import narrowed, pairs_per_segment
from aligner.pool import build_pool
from tests.aligner.corpus import random_topic


def scores_of(pool):
    found = blend(pool)
    return dict(zip(zip(found.a.tolist(), found.b.tolist(), strict=True), found.score.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_a_narrowed_pool_has_the_best_pairs_with_their_scores_and_counts_the_others(seed):
    whole = build_pool(random_topic(seed, 40)).rounded()
    pool = narrowed(whole, 2.5)
    every, kept = scores_of(whole), scores_of(pool)
    assert kept.items() <= every.items()
    assert sorted(kept.values()) == sorted(every.values())[-100:]
    assert np.array_equal(np.lexsort((pool.b, pool.a)), np.arange(100))
    assert pool.pairs_outside == len(every) - 100


def test_only_a_large_corpus_loses_pairs():
    assert [pairs_per_segment(count) for count in (10_000, 250_000, 10**6, 10**7)] == [500, 20, 5, 5]
    pool = build_pool(random_topic(0, 40))
    assert narrowed(pool, pairs_per_segment(40)) is pool
