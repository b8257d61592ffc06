import numpy as np
from django.db.models import F
from hypothesis import given
from hypothesis import strategies as st

from common.columns import MISSING, as_subquery, columns, looked_up
from corpora.models import Segment


def test_columns_hold_the_rows_that_a_plain_query_gives(project, lead):
    lead.upload({"a.txt": "One.\n\nTwo.\n\nThree.", "b.txt": "Four."})
    fields = "pk", "document__topic", "start", -F("pk") - 2**60
    rows = list(Segment.objects.order_by("pk").values_list(*fields))
    assert len(rows) == 4
    assert sorted(map(tuple, columns(Segment.objects.all(), *fields).T.tolist())) == rows


def test_ids_as_a_subquery_filter_as_their_list_does(project, lead):
    lead.upload({"a.txt": "One.\n\nTwo.\n\nThree."})
    first, _second, third = Segment.objects.order_by("pk")
    for ids, found in (([], []), ([third.pk, 2**62, first.pk], [first, third])):
        assert list(Segment.objects.filter(pk__in=as_subquery(ids)).order_by("pk")) == found


def test_no_rows_give_empty_columns(db):
    for rows in (Segment.objects.all(), Segment.objects.none()):
        assert columns(rows, "pk", "start").shape == (2, 0)


@given(st.dictionaries(st.integers(0, 9), st.integers(0, 2**62)), st.lists(st.integers(0, 10)))
def test_looking_up_is_as_in_a_dictionary(table, wanted):
    arrays = (np.fromiter(each, np.int64) for each in (wanted, table, table.values()))
    assert looked_up(*arrays).tolist() == [table.get(key, MISSING) for key in wanted]


def test_looking_up_close_ids_gives_the_first_of_equal_keys():
    keys, values = np.array([7, 5, 7, 8]), np.array([1, 2, 3, 4])
    found = looked_up(np.array([[4, 5, 6], [7, 8, 9]]), keys, values)
    assert found.tolist() == [[MISSING, 2, MISSING], [1, 4, MISSING]]
