"""A prepared query gives what the same queryset gives."""

from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.db.models import F, Model
from django.forms.models import model_to_dict
from django.utils import timezone

from annotation.models import Pair, Vote
from common.inserts import insert
from common.prepared import prepared
from corpora.models import Project, Segment

QUERIES = {
    "a list of ids": (
        lambda ids: Pair.objects.with_passages().filter(pk__in=ids).order_by("-pk"),
        lambda vote: [[vote.pair_id], [vote.pair_id + 1, vote.pair_id, 0], []],
    ),
    "a related row that may be missing": (
        lambda pk: Pair.objects.filter(pk=pk).select_related("calibration", "selection"),
        lambda vote: [vote.pair_id],
    ),
    "all but a list of ids": (
        lambda ids: Pair.objects.exclude(pk__in=ids).order_by("pk").values_list("pk", flat=True),
        lambda vote: [[vote.pair_id], []],
    ),
    "an instance's columns": (
        lambda vote: Vote.objects.filter(author=vote.author_id, pk__gte=vote.pk).order_by("pk"),
        lambda vote: [vote, Vote.objects.latest("pk")],
    ),
    "a UUID": (lambda key: Vote.objects.filter(uuid=key), lambda vote: [vote.uuid]),
    "a time": (
        lambda since: (
            Vote.objects.filter(created_at__gt=since).order_by("pk").values_list("created_at", "tags")
        ),
        lambda vote: [vote.created_at, timezone.now() + timedelta(days=1)],
    ),
    "text that looks like SQL": (
        lambda note: Vote.objects.filter(note=note).exclude(label__contains="%s").values_list("note"),
        lambda vote: [vote.note, "%", "' OR ''='"],
    ),
    "a per cent sign in the SQL": (
        lambda odd: Segment.objects.alias(odd=F("pk") % 2).filter(odd=odd).order_by("pk").only("name"),
        lambda vote: [0, 1],
    ),
}


@pytest.fixture
def vote(queued, ann):
    first, *others = ann.hand(3)
    ann.vote(first, "similar", note="100% {sure}, isn't it %s?")
    for pair in others:
        ann.vote(pair, "not")
    return Vote.objects.earliest("pk")


def loaded(row):
    if not isinstance(row, Model):
        return row
    columns = {name: value for name, value in vars(row).items() if name != "_state"}
    return columns, row._state.db, {name: loaded(each) for name, each in row._state.fields_cache.items()}


def test_each_kind_of_argument_finds_the_same_rows(vote):
    for name, (build, arguments) in QUERIES.items():
        query = prepared(build)
        assert build(arguments(vote)[0]).exists(), name
        for argument in arguments(vote):
            ready, plain = query(argument), [loaded(row) for row in build(argument)]
            assert [loaded(row) for row in ready.rows()] == plain, name
            assert [loaded(row) for row in ready.rows(2)] == plain[:2], name
            assert loaded(ready.first()) == next(iter(plain), None), name
            assert (ready.exists(), ready.count(), ready.count(2)) == (
                bool(plain),
                len(plain),
                len(plain[:2]),
            )


def test_the_queryset_is_built_once_for_each_choice(vote):
    built = []

    @prepared
    def votes(author_id, *, label):
        built.append(label)
        return Vote.objects.filter(author=author_id, label=label)

    counts = [votes(pk, label=label).count() for pk in (vote.author_id, 0) for label in ("not", "similar")]
    assert (counts, built) == ([2, 1, 0, 0], ["not", "similar"])


def test_an_update_changes_its_rows_alone_and_takes_new_values_each_time(queued):
    some, now = prepared(lambda ids: Pair.objects.filter(pk__in=ids)), timezone.now()
    one, two = queued.pairs.order_by("pk").values_list("pk", flat=True)[:2]
    some([one, two]).update(free_slots=F("free_slots") - 1, completed_at=now, ballot="%s")
    some([two]).update(free_slots=F("free_slots") - 1, completed_at=None, ballot="")
    some([]).update(free_slots=F("free_slots") - 1, completed_at=now, ballot="none")
    stored = queued.pairs.order_by("pk").values_list("free_slots", "completed_at", "ballot")
    assert list(stored) == [(1, now, "%s"), (0, None, ""), *[(2, None, "")] * 28]


@pytest.mark.parametrize("returning", [True, False] if connection.vendor == "sqlite" else [True])
def test_an_inserted_row_reads_back_as_it_was_given(vote, monkeypatch, returning):
    monkeypatch.setattr(connection.features, "can_return_columns_from_insert", returning)
    new = Vote(pair=vote.pair, author=vote.author, sequence=2**40, note="ü %s", tags=["a", "b"])
    insert(new)
    assert model_to_dict(Vote.objects.latest("pk")) == model_to_dict(new)
    with pytest.raises(TypeError, match="append-only"):
        new.save()


def test_a_query_outlives_a_rollback_and_a_new_connection(transactional_db):
    names = prepared(lambda name: Project.objects.filter(name=name).values_list("name", flat=True))
    Project.objects.create(name="Storm")
    with suppress(ZeroDivisionError), transaction.atomic():
        assert names("Storm").rows() == ["Storm"]
        raise ZeroDivisionError
    assert names("Storm").rows() == ["Storm"]
    connection.close()
    assert names("Storm").rows() == ["Storm"]
