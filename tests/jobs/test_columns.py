from django.db.models import F

from corpora.models import Segment
from jobs.columns import columns


def test_columns_hold_the_rows_that_a_plain_query_gives(project, lead):
    lead.upload({"a.txt": "One.\n\nTwo.\n\nThree.", "b.txt": "Four."})
    fields = "pk", "document__topic", "start", -F("pk") - 2**60
    rows = list(Segment.objects.order_by("pk").values_list(*fields))
    assert len(rows) == 4
    assert sorted(map(tuple, columns(Segment.objects.all(), *fields).T.tolist())) == rows


def test_no_rows_give_empty_columns(db):
    for rows in (Segment.objects.all(), Segment.objects.none()):
        assert columns(rows, "pk", "start").shape == (2, 0)
