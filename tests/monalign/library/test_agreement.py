from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import monalign

RATINGS = {"ana": [1, 2, 4, 5, None, 1], "ben": [1, 3, 4, 4, 2, np.nan], "cleo": [2, 2, 5, 5, 2, pd.NA]}


def test_kappa_by_hand():
    # The table is [[20, 5], [10, 15]]: 0.7 observed, and 0.5 by chance.
    found = monalign.agreement(
        np.repeat([True, False], 25), pd.Series(np.repeat([1, 0, 1, 0], [20, 5, 10, 15]))
    )
    assert (found["items"], found["annotators"]) == (50, 2)
    assert found["kappa"] == pytest.approx(0.4)
    assert found["positive_agreement"] == pytest.approx(40 / 55)
    assert found["pairwise"][0]["observed"] == pytest.approx(0.7)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_alpha_by_its_definition_in_every_layout(level):
    items = [[each for each in item if not pd.isna(each)] for item in zip(*RATINGS.values(), strict=True)][:5]
    every = [rating for item in items for rating in item]

    def distance(one, other):
        between = sum(min(one, other) <= each <= max(one, other) for each in every)
        ordinal = between - (every.count(one) + every.count(other)) / 2
        return {"nominal": one != other, "ordinal": ordinal, "interval": one - other}[level] ** 2

    def spread(ratings):
        return sum(distance(*two) for two in permutations(ratings, 2)) / (len(ratings) - 1)

    wide = pd.DataFrame(RATINGS)
    long = wide.reset_index(names="item").melt("item", var_name="annotator", value_name="label")
    for votes, options in [
        (RATINGS, {}),
        (wide, {}),
        (wide.assign(extra=1), {"annotators": RATINGS.keys()}),
        (long, {}),
        (long.to_dict("list"), {}),
        (long.rename(columns={"annotator": "who"}).to_dict("records"), {"columns": {"annotator": "who"}}),
    ]:
        found = monalign.agreement(votes, level=level, **options)
        assert found["alpha"] == pytest.approx(1 - sum(map(spread, items)) / spread(every))
        assert (found["level"], found["items"], found["left_out"], found["kappa"]) == (level, 5, 1, None)


def test_labels_can_be_given_numbers_or_be_positive():
    ana, ben = ["low", "high", "high", "skip"], ["low", "high", "low", "low"]
    found = monalign.agreement(ana, ben, level="interval", labels={"low": 1, "high": 3, "skip": None})
    assert found["alpha"] == monalign.agreement([1, 3, 3], [1, 3, 1], level="interval")["alpha"]
    assert monalign.agreement(ana, ben, positive=["high"])["positive_agreement"] == pytest.approx(2 / 3)


def test_no_vote_is_lost_without_a_word():
    assert monalign.agreement(["sum", "count", "count"], ["sum", "sum", "count"])["items"] == 3
    assert "These are read as no vote: '-'." in monalign.agreement(["+", "-"], ["+", "+"])["notices"]


def test_an_undefined_figure_says_why():
    found = monalign.agreement([1, 1], [1, 1])
    assert (found["kappa"], found["alpha"]) == (None, None)
    assert found["notices"] == ["Every vote has the same label, so kappa and alpha are undefined."]
