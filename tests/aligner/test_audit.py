import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import hypergeom

from aligner.adaptive import rank_unasked
from aligner.audit import (
    Stratum,
    audit_result,
    best_possible_bound,
    draw_audit,
    fewest_positives,
    most_positives,
    plan_audit,
    sample_ranks,
)
from aligner.pool import build_pool
from aligner.pools import Labels, Pools
from common.errors import InputError
from tests.aligner.corpus import retold_topic, triples


def test_a_simple_random_sample_gives_the_worked_bound():
    assert most_positives(Stratum(25_432, 400, 0), 0, 0.05) == 188
    assert best_possible_bound([Stratum(25_432, 400, 0)], 134) == pytest.approx(0.416, abs=5e-4)


@settings(max_examples=60)
@given(st.lists(st.integers(1, 200), min_size=3, max_size=3).map(sorted))
def test_the_limits_equal_a_scan_of_scipys_distribution(numbers):
    hits, sampled, size = numbers[0] - 1, *numbers[1:]
    every, stratum, alpha = np.arange(size + 1), Stratum(size, sampled, 0), 0.02499
    assert (
        most_positives(stratum, hits, alpha) == every[hypergeom.cdf(hits, size, every, sampled) > alpha].max()
    )
    assert (
        fewest_positives(stratum, hits, alpha)
        == every[hypergeom.sf(hits - 1, size, every, sampled) > alpha].min()
    )


@given(st.integers(0, 10**7), st.sampled_from([0, 1, 50, 4 * 10**9]), st.integers(2, 10**5))
def test_a_plan_covers_every_pair_and_spends_its_budget(ranked, outside, budget):
    ranked += not outside
    strata = plan_audit(ranked, outside, budget)
    by_rank = [stratum for stratum in strata if stratum.start is not None]
    assert [0, *(stratum.start + stratum.size for stratum in by_rank)] == [
        *(each.start for each in by_rank),
        ranked,
    ]
    assert sum(stratum.size for stratum in strata) == ranked + outside
    assert sum(stratum.sampled for stratum in strata) == min(budget, ranked + outside)
    assert all(1 <= stratum.sampled <= stratum.size for stratum in strata)
    assert 0 < best_possible_bound(strata, 10) <= 1


def test_the_estimate_scales_each_stratums_hits_to_its_unjudged_pairs():
    result = audit_result([Stratum(500, 100, 0), Stratum(10_100, 100, 500)], [5, 1], found_before=200)
    assert (result.found, result.missed, result.recall) == (206, 20 + 100, pytest.approx(206 / 326))
    assert result.missed_interval[0] < 120 < result.missed_interval[1]
    most = [
        np.flatnonzero(hypergeom.cdf(hits, size, np.arange(size), 100) > 0.05 / 2).max()
        for size, hits in ((500, 5), (10_100, 1))
    ]
    assert result.recall_bound == pytest.approx(206 / (200 + sum(most)))


def test_no_hit_leaves_doubt_and_a_census_leaves_none():
    assert audit_result([Stratum(5000, 100, 0)], [0], 50).missed_interval[1] > 100
    census = audit_result(plan_audit(30, 0, 100), [4], 50)
    assert (census.missed, census.missed_interval, census.recall_bound) == (0, (0, 0), 1)
    nothing = audit_result(plan_audit(30, 0, 100), [0], 0)
    assert nothing.recall is nothing.recall_bound is None


@pytest.mark.parametrize("steepness", [0, 0.7, 1.2])
def test_the_interval_and_the_bound_hold_over_repeated_audits(steepness):
    random = np.random.default_rng(1)
    rates = (np.arange(20_000) + 50.0) ** -steepness
    truth, strata = random.random(20_000) < 300 * rates / rates.sum(), plan_audit(20_000, 0, 600)
    covered, bounded, totals = [], [], []
    for _ in range(200):
        hits = [int(truth[sample_ranks(stratum, random)].sum()) for stratum in strata]
        result = audit_result(strata, hits, 500)
        low, high = result.missed_interval
        covered.append(low <= truth.sum() - sum(hits) <= high)
        bounded.append(result.recall_bound <= result.found / (500 + truth.sum()))
        totals.append(result.missed + sum(hits))
        assert high - low <= sum(
            most_positives(*each, 0.025) - fewest_positives(*each, 0.025)
            for each in zip(strata, hits, strict=True)
        )
    assert min(np.mean(covered), np.mean(bounded)) >= 0.93
    assert np.mean(totals) == pytest.approx(truth.sum(), rel=0.1)


def test_a_draw_is_seeded_and_reaches_beyond_the_pool():
    pools = Pools([build_pool(retold_topic(0)[0], per_segment=3)])
    every = rank_unasked(pools.each, Labels.none())
    asked, ranking = every[:20], every[20:]
    strata = plan_audit(len(ranking), pools.count_outside(asked), 60)
    draws = [list(map(triples, draw_audit(strata, ranking, pools, asked, seed))) for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]
    inside, outside = map(set, draws[0])
    assert inside < set(triples(ranking)) and not outside & set(triples(every))
    assert [len(inside), len(outside)] == [stratum.sampled for stratum in strata]


@pytest.mark.parametrize("arguments", [(0, 0, 100), (100, 0, 0), (100, 100, 1)])
def test_an_impossible_audit_is_refused(arguments):
    with pytest.raises(InputError):
        plan_audit(*arguments)
