from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binomtest, chisquare, hypergeom

from aligner.precision import Lottery, precision_interval


@pytest.mark.parametrize(("sampled", "right"), [(200, 171), (20, 0), (20, 20), (10, 3)])
def test_among_very_many_links_the_interval_is_clopper_and_pearsons(sampled, right):
    expected = binomtest(right, sampled).proportion_ci(method="exact")
    assert precision_interval(10**7, sampled, right) == pytest.approx(tuple(expected), abs=1e-5)


@pytest.mark.parametrize(("links", "sampled"), [(40, 7), (60, 30), (25, 24)])
def test_the_interval_holds_whatever_the_true_precision(links, sampled):
    lows, highs = np.array([precision_interval(links, sampled, right) for right in range(sampled + 1)]).T
    for true in range(links + 1):
        chances = hypergeom.pmf(np.arange(sampled + 1), links, true, sampled)
        assert chances[(lows <= true / links) & (true / links <= highs)].sum() >= 0.95


def test_a_sample_of_every_link_leaves_no_doubt():
    assert precision_interval(40, 40, 30) == (0.75, 0.75)


def drawn(size, random):
    lottery = Lottery(size, random)
    for rows in np.split(np.arange(5).reshape(5, 1), [1, 1, 4]):
        lottery.enter(rows)
    assert lottery.entered == 5
    return tuple(sorted(number for (number,) in lottery.winners))


def test_every_sample_is_as_likely_however_the_rows_are_parted():
    random = np.random.default_rng(1)
    samples = Counter(drawn(2, random) for _ in range(1000))
    assert set(samples) == set(combinations(range(5), 2))
    assert chisquare(list(samples.values())).pvalue > 0.01
    assert drawn(9, random) == (0, 1, 2, 3, 4)
