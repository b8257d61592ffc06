from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from annotation.reports.statistics.forecast import forecast

NOW = datetime(2026, 3, 2, tzinfo=UTC)
DAY = timedelta(days=1)


def after_a_week(recent, left, remaining, span=7 * DAY):
    return forecast(since=NOW - span, now=NOW, recent=recent, left=left, remaining=remaining)


def test_the_slower_of_two_sets_the_end():
    found = after_a_week([[100] * 7, [10] * 7], [500, 500], 1000)
    assert [(moment - NOW) / DAY for moment in (found.earliest, found.end, found.latest)] == pytest.approx(
        [50] * 3
    )


def test_the_interval_is_students_for_the_daily_rate():
    days = [80, 120, 0, 150, 90, 110, 150]
    low, high = stats.t.interval(0.8, 6, loc=100, scale=stats.sem(days))
    found = after_a_week([days], [1000], 1000)
    moments = [(moment - NOW) / DAY for moment in (found.earliest, found.end, found.latest)]
    assert moments == pytest.approx([1000 / high, 10, 1000 / low], rel=1e-4)


def test_it_says_why_there_is_no_date():
    assert after_a_week([], [], 10).undefined == after_a_week([[4] * 7], [9], 9).undefined == "few_votes"
    assert after_a_week([[50] * 7, [0] * 7], [100, 100], 200).undefined == "stalled"
    assert after_a_week([[50] * 7], [9000], 9000, span=DAY / 24).undefined == "one_sitting"
    assert after_a_week([[5] * 7], [2_000_000], 2_000_000).undefined == "far_off"
    assert after_a_week([[700, 0, 0, 0, 0, 0, 0]], [100], 100).latest is None
    assert after_a_week([[50] * 7], [350], 350, span=DAY / 24).end == NOW + DAY / 24


@settings(max_examples=100)
@given(st.lists(st.tuples(st.integers(5, 300), st.integers(1, 2000)), min_size=1, max_size=6), st.data())
def test_by_the_end_the_votes_given_are_those_that_remain(people, data):
    remaining = data.draw(st.integers(1, sum(left for _rate, left in people)))
    found = after_a_week([[rate] * 7 for rate, _left in people], [left for _rate, left in people], remaining)
    days = (found.end - NOW) / DAY
    assert sum(min(rate * days, left) for rate, left in people) == pytest.approx(remaining)
