from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.reports.agreement import coefficients
from annotation.reports.agreement.report import measure


def measured(table):
    labels = ["similar", "partial", "not"] if len(table) == 3 else ["similar", "not"]
    summaries = {
        (("a", labels[row]), ("b", labels[column])): count
        for (row, column), count in np.ndenumerate(table)
        if count
    }
    return measure(summaries, labels, ["similar", "partial"])


@pytest.mark.parametrize(
    ("table", "kappa", "error", "positive", "alpha"),
    [
        ([[76, 70], [70, 3202]], 0.499154, 0.036639, 0.520548, 0.499228),
        ([[20, 20], [10, 50]], 0.347826, 0.095008, 0.571429, 0.343956),  # Artstein and Poesio 2008
        ([[13, 0, 0], [0, 20, 7], [0, 4, 56]], 0.796409, 0.058911, 66 / 77, 0.797258),  # Gwet
        ([[0, 5], [2, 118]], -0.023392, 0.012287, 0, -0.024691),
    ],
)
def test_known_tables(table, kappa, error, positive, alpha):
    found = measured(table)
    figures = (found.kappa, found.standard_error, found.positive_agreement, found.alpha)
    assert figures == pytest.approx((kappa, error, positive, alpha), abs=5e-7)
    assert found.kappa_interval == pytest.approx(
        (kappa - 1.959964 * error, kappa + 1.959964 * error), abs=2e-6
    )
    assert found.table == table


def test_three_labels_are_also_reported_as_aligned_or_not():
    assert measured([[13, 1, 2], [3, 20, 7], [0, 4, 56]]).aligned_or_not.table == [[37, 9], [4, 56]]


def test_one_label_throughout_leaves_every_figure_undefined():
    found = measured([[0, 0], [0, 9]])
    assert (found.kappa, found.kappa_interval, found.alpha, found.positive_agreement) == (None,) * 4
    assert found.undefined == {
        "kappa": "one_label",
        "alpha": "one_label",
        "positive_agreement": "no_positive",
    }


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=5), min_size=1, max_size=12))
def test_alpha_equals_its_definition_over_all_pairs_of_votes(items):
    units = [item for item in items if len(item) > 1]
    votes = [label for unit in units for label in unit]
    alpha = coefficients.krippendorff_alpha(Counter(map(tuple, items)))
    if len(set(votes)) < 2:
        assert alpha is None
        return
    observed = sum(x != y and 1 / (len(unit) - 1) for unit in units for x, y in permutations(unit, 2)) / len(
        votes
    )
    expected = np.mean([x != y for x, y in permutations(votes, 2)])
    assert alpha == pytest.approx(1 - observed / expected)


@settings(max_examples=50)
@given(st.lists(st.integers(1, 60), min_size=9, max_size=9))
def test_the_standard_error_equals_the_delta_method_by_finite_differences(counts):
    table = np.reshape(counts, (3, 3)).astype(float)
    steps = 1e-4 * np.eye(9).reshape(9, 3, 3)
    slopes = (
        np.array([coefficients.cohen_kappa(table + s) - coefficients.cohen_kappa(table - s) for s in steps])
        / 2e-4
    )
    error = coefficients.kappa_standard_error(table, coefficients.cohen_kappa(table))
    assert error == pytest.approx(np.sqrt(table.ravel() @ slopes**2), rel=1e-5)


@pytest.mark.parametrize(
    ("table", "interval"),
    [
        ([[3, 0], [0, 197]], (0.524, 1)),
        ([[300, 0], [0, 300]], (0.985, 1)),
        ([[0, 2], [0, 2]], (-0.602, 0.602)),
    ],
)
def test_votes_without_spread_still_give_an_interval(table, interval):
    assert measured(table).kappa_interval == pytest.approx(interval, abs=0.01)
