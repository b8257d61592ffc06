import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from aligner.reading_order import reading_order


def test_the_best_pair_leads_and_its_passages_are_kept():
    a, b = np.array([(0, 10), (1, 11), (0, 12), (2, 11), (3, 12)]).T
    assert reading_order(a, b).tolist() == [0, 2, 4, 1, 3]


def test_the_same_number_in_another_topic_or_on_the_other_side_is_no_kept_passage():
    assert reading_order([0, 1, 0], [5, 6, 7], topic=[0, 0, 1]).tolist() == [0, 1, 2]
    assert reading_order([0, 1, 5], [5, 6, 7]).tolist() == [0, 1, 2]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(6, 11)), unique=True), st.integers(1, 12))
def test_no_pair_leaves_its_window(pairs, window):
    order = reading_order([a for a, _ in pairs], [b for _, b in pairs], window=window)
    assert sorted(order) == list(range(len(pairs)))
    assert (order // window == np.arange(len(pairs)) // window).all()
