import json
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import beta, chi2, nbinom

from aligner.pool import Pool
from aligner.pools import Pairs, Pools, Ranking
from aligner.recall_check.automatic import Findings, corpus_f1, corpus_recall
from aligner.recall_check.drawing import draw_check
from aligner.recall_check.estimates import estimate_missed
from aligner.recall_check.forecasts import forecast, offer_sizes
from aligner.recall_check.plan import plan_check
from aligner.recall_check.sampling import LONGEST_LIST, inclusion_chances, systematic_sample
from aligner.scope import in_scope, pairing_groups
from aligner.shortlist import every_pair
from common.errors import InputError
from tests.aligner.corpus import random_topic, triples


def pool_of(topic, scope="cross-document", min_words=0, pooled=1.0):
    """Without features, and bounded by chance."""
    groups = pairing_groups(topic, scope, min_words)
    a, b = every_pair(topic, groups)
    kept = np.random.default_rng(0).random(len(a)) < pooled
    return Pool(a[kept], b[kept], np.empty((0, 0)), np.empty(0), topic.documents, topic.sides, groups)


class World:
    """Random topics, with random chances and some pairs decided, in the pools or outside."""

    def __init__(
        self, sizes, seed=0, scope="cross-document", automatic=0, min_words=0, pooled=1.0, known=None
    ):
        random = np.random.default_rng(seed)
        topics = [random_topic(seed + number, size) for number, size in enumerate(sizes)]
        self.pools = Pools([pool_of(topic, scope, min_words, pooled) for topic in topics])
        self.pairs = [
            (number, a, b)
            for number, pool in enumerate(self.pools.each)
            for a, b in combinations(range(len(pool.groups)), 2)
            if in_scope(pool.groups[a], pool.groups[b])
        ]
        mixed = [self.pairs[each] for each in random.permutation(len(self.pairs))]
        tenth = len(mixed) // 10
        self.decided, self.open = mixed[:tenth], mixed[tenth:]
        self.aligned, self.automatic = self.decided[::2][:known], self.open[:automatic]
        listed = self.pools.pairs(self.pools.a, self.pools.b)
        chances = Ranking(listed.topic, listed.a, listed.b, random.random(len(listed)) ** 20)
        self.plan = plan_check(
            self.pools, chances, *map(Pairs.of, (self.decided, self.aligned, self.automatic))
        )


def shown(check):
    return [
        ((passage.topic, *sorted((passage.index, candidate))), weight)
        for passage in check.passages
        for candidate, weight in zip(passage.candidates, passage.weights, strict=True)
    ]


def design(allowance, unshown=10**9):
    return {"unshown": unshown, "allowance": allowance, "corpus_allowance": allowance}


@pytest.fixture(scope="module")
def bounded():
    return World([110, 12], pooled=0.2, automatic=30)


@pytest.mark.parametrize("size", [1, 3, 6, 7, 50])
def test_a_sample_has_its_size_and_its_chances(size):
    shares, random = np.array([100, 40, 3, 2, 0, 1, 1, 0.5]), np.random.default_rng(0)
    chances = inclusion_chances(shares, size)
    samples = [systematic_sample(chances, random) for _ in range(1000)]
    assert {len(set(each)) for each in samples} == {min(size, 7)}
    assert np.bincount(np.concatenate(samples), minlength=8) / 1000 == pytest.approx(chances, abs=0.05)
    uncertain = (chances < 1) & (shares > 0)
    assert len(set((chances[uncertain] / shares[uncertain]).round(9))) <= 1


@pytest.mark.parametrize("scope", ["cross-document", "cross-side", "all"])
@pytest.mark.parametrize("seed", range(3))
def test_lists_are_in_scope_in_order_and_share_no_pair(scope, seed):
    world = World([90, 15, 1], seed, scope, min_words=seed, pooled=0.3 if seed else 1)
    check = draw_check(world.plan, 25, seed)
    pairs, decided = dict(shown(check)), set(world.decided)
    assert len(pairs) == len(shown(check)) and set(pairs) <= set(world.pairs)
    assert all(weight == 0 if pair in decided else weight >= 1 for pair, weight in pairs.items())
    assert all(each.candidates == sorted(each.candidates) for each in check.passages)
    assert all(0 < len(each.candidates) <= LONGEST_LIST for each in check.passages)
    assert check.design["unshown"] == len(set(world.open) - set(pairs))
    assert json.loads(json.dumps(check.design, allow_nan=False)) == check.design
    assert check == draw_check(world.plan, 25, seed) != draw_check(world.plan, 25, seed + 1)


def test_a_weight_is_one_over_how_often_the_pair_is_shown(bounded):
    draws, sums = 150, Counter()
    for seed in range(draws):
        sums.update(dict(shown(draw_check(bounded.plan, 15, seed))))
    pooled = set(triples(bounded.pools.pairs(bounded.pools.a, bounded.pools.b)))
    outside = [
        pair for pair in bounded.open if pair not in pooled and (pair[0], pair[2], pair[1]) not in pooled
    ]
    inside = set(bounded.open) - set(outside)
    assert len(outside) > len(inside) and all(sums[pair] for pair in bounded.open)
    for pairs, error in (outside, 0.02), (inside, 0.03), (bounded.automatic, 0.08):
        assert np.mean([sums[pair] for pair in pairs]) / draws == pytest.approx(1, abs=error)


def test_a_long_list_holds_the_known_alignments(bounded):
    first = draw_check(bounded.plan, 1, 0).passages[0]
    known = {a + b - first.index for topic, a, b in bounded.aligned if topic == 0 and first.index in (a, b)}
    assert len(first.candidates) == LONGEST_LIST and known and known <= set(first.candidates)


def test_a_check_of_all_passages_is_exact():
    world = World([30, 20], pooled=0.3)
    check = draw_check(world.plan, 1000, 0)
    assert dict(shown(check)) == dict.fromkeys(world.decided, 0) | dict.fromkeys(world.open, 1)
    recall = estimate_missed(check.design, 17, [[1, 0, 1], [], [1]]).recall(18)
    assert (recall.low, recall.value, recall.high, recall.exact) == (0.9, 0.9, 0.9, True)
    nothing = estimate_missed(check.design, 17, []).recall()
    assert (nothing.low, nothing.bound_only) == (1, False)
    whole = forecast(world.plan, 1000, 5)
    assert (whole.size, whole.candidates) == (50, len(world.pairs))
    assert (whole.best_bound, whole.expected_bound) == pytest.approx((1, 1))


def test_nothing_is_drawn_or_offered_once_all_is_decided():
    pools = Pools([pool_of(random_topic(0))])
    every = pools.pairs(pools.a, pools.b)
    plan = plan_check(pools, Ranking.none(), every, every[:5])
    assert offer_sizes(plan, 0).suggested is None
    with pytest.raises(InputError, match="nothing left"):
        draw_check(plan, 10, 0)


@pytest.mark.parametrize("hits", [0, 1, 5, 40])
def test_equal_weights_give_the_exact_poisson_limits(hits):
    missed = estimate_missed(design(9_999), 0, [[10_000]] * hits)
    assert missed.value == 10_000 * hits and missed.bound_only == (hits == 0)
    assert missed.high / 10_000 == pytest.approx(chi2.ppf(0.95, 2 * hits + 2) / 2, rel=1e-3)
    assert missed.low / 10_000 == pytest.approx(chi2.ppf(0.05, 2 * hits) / 2 if hits else 0, rel=2e-3)


@pytest.mark.parametrize("weight", [1.1, 2, 5])
@pytest.mark.parametrize("hits", [0, 3, 30])
def test_a_large_share_of_the_pairs_gives_the_exact_binomial_limit(weight, hits):
    most = estimate_missed(design(weight - 1), 0, [[weight]] * hits).high - hits
    assert 0 <= most - nbinom.ppf(0.95, hits + 1, 1 / weight) <= 1


def test_hits_on_one_passage_prove_less_than_scattered_ones():
    together, apart = (estimate_missed(design(9), 500, hits) for hits in ([[10] * 4], [[10]] * 4))
    assert together.value == apart.value == 40
    assert together.low < apart.low < apart.high < together.high
    assert apart.recall().low == 504 / (500 + apart.high)


def test_no_more_are_missed_than_there_are_pairs():
    assert estimate_missed(design(50, unshown=3), 10, [[40]]).high == 4


def test_the_recall_of_a_corpus_counts_only_the_right_links():
    links, missed = [[100]] * 50, [[100]] * 10
    findings = Findings(1000, 5000, links, [[100]] * 40 + [[]] * 10, missed)
    recall, most = corpus_recall(design(99), findings), estimate_missed(design(99), 0, missed).high
    fewest = 1000 + 5000 * beta.ppf(0.05, 40, 11)
    assert recall.value == pytest.approx(5000 / 6000)
    assert recall.low == pytest.approx(fewest / (fewest + most))
    f1 = corpus_f1(design(99), findings, 0.8, (0.74, 0.85))
    assert f1.value == pytest.approx(2 * 5000 / (6000 + 6000))
    assert f1.low < 2 / (6000 / 4700 + 1 / recall.low) < 2 / (6000 / 5250 + 1 / recall.high) < f1.high


def test_links_that_no_list_showed_prove_nothing():
    recall = corpus_recall(design(9), Findings(100, 900, [[]], [[]], [[10]]))
    assert recall.bound_only and recall.low == estimate_missed(design(9), 100, [[10]]).recall(100).low


def test_a_forecast_tells_what_checks_show_and_prove():
    plan = World([110, 40]).plan
    checks, told = [draw_check(plan, 30, seed) for seed in range(20)], forecast(plan, 30, 40)
    assert told.candidates == pytest.approx(np.mean([len(shown(each)) for each in checks]), rel=0.03)
    assert (
        told.expected_bound
        < told.best_bound
        == estimate_missed(checks[0].design, plan.known, []).recall().low
    )


def test_sizes_that_prove_nothing_are_not_offered():
    plan = World([110, 12], known=40).plan
    offer = offer_sizes(plan, 4, [1, 20, 60, 500, 900])
    assert [each.size for each in offer.forecasts] == [20, 60, 122]
    assert offer.suggested in (20, 60)
    assert offer_sizes(plan, 4, [1]).suggested is None
