import threading
import uuid
from collections import Counter
from datetime import timedelta

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.models import F
from django.utils import timezone

from annotation.models import Annotator, Assignment, Pair, Vote
from tests.support.people import Person, rows_of


def expire(person):
    held = Assignment.objects.reserved().filter(annotator__user=person.user)
    held.update(expires_at=timezone.now() - timedelta(seconds=1))


def counted():
    return sorted(Assignment.objects.voted().values_list("annotator__name", "vote__label"))


def test_pairs_come_best_first_with_shared_stems_marked(queued, ann):
    batch = ann.reserve(30)
    assert batch["held"][0] == queued.pairs.order_by("-score", "rank")[0].pk
    first = batch["pairs"][0]
    marked = [{first[end]["text"][i:j].lower()[:3] for i, j in first[end]["shared"]} for end in "ab"]
    assert marked[0] == marked[1] != set()
    assert "the" not in {first["a"]["text"][i:j].lower() for i, j in first["a"]["shared"]}


def test_the_same_vote_sent_twice_is_one_vote(queued, ann):
    vote = {"uuid": str(uuid.uuid4()), "sequence": 5, "duration_ms": 1234}
    (pair,) = ann.batch(1)
    replies = [ann.send_vote(pair, "similar", **vote) for _ in range(2)]
    assert [reply.status_code for reply in replies] == [201, 200]
    assert replies[0].json() == replies[1].json()
    assert Vote.objects.get().duration_ms == 1234
    assert ann.send_vote(pair, "not", **vote).json()["error"]["code"] == "uuid_in_use"


def test_the_highest_sequence_counts_in_whatever_order_votes_arrive(queued, ann):
    (pair,) = ann.batch(1)
    for sequence, label in ((3, "not"), (1, "similar"), (2, None)):
        ann.vote(pair, label, sequence=sequence)
    assert counted() == [("ann", "not")]


def test_after_undo_the_last_vote_counts_and_the_history_has_both(queued, lead, ann, ben):
    (pair,) = ann.judge(["similar"])
    assert ann.get("api-votes").json()["results"][0]["pair"]["id"] == pair
    ann.vote(pair, None)
    assert ann.batch(1) == [pair]
    ann.vote(pair, "not")
    ben.judge(["not"])
    history = [
        (row["annotator"], row["label"], row["status"]) for row in rows_of(lead.archive()["votes.tsv"])
    ]
    assert history == [
        ("ann", "similar", "superseded"),
        ("ann", "", "retraction"),
        ("ann", "not", "counted"),
        ("ben", "not", "counted"),
    ]


@pytest.mark.django_db(transaction=True)
def test_three_annotators_at_once_cast_exactly_sixty_votes(queued, ann, ben, cat):
    start, failures = threading.Barrier(3), []

    def work(person):
        try:
            start.wait()
            while pairs := person.batch(3):
                for pair in pairs:
                    person.vote(pair, "not")
        except Exception as error:
            failures.append(error)
        finally:
            connection.close()

    threads = [threading.Thread(target=work, args=(person,)) for person in (ann, ben, cat)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert not failures
    assert Vote.objects.count() == 60
    assert set(Counter(Vote.objects.values_list("pair", flat=True)).values()) == {2}
    assert len(set(Vote.objects.values_list("pair", "author"))) == 60
    assert queued.pairs.complete().count() == 30


def test_two_finish_when_the_third_never_comes_back(queued, ann, ben, cat):
    cat.batch(10)
    ann.judge(["not"] * 30)
    ben.judge(["not"] * 20)
    assert ben.reserve()["empty"]["code"] == "held_by_others"
    assert "the last 10 pairs" in ben.reserve()["empty"]["message"]
    expire(cat)
    assert ben.reserve()["progress"] == {"judged": 20, "left": 10}
    ben.judge(["not"] * 10)
    assert queued.pairs.complete().count() == 30
    assert ann.reserve()["progress"] == {"judged": 30, "left": 0}


def test_a_late_vote_takes_a_free_slot_or_is_kept_as_surplus(queued, lead, ann, ben, cat):
    taken, free = cat.batch(2)
    expire(cat)
    ann.judge(["not"])
    ben.judge(["not"])
    assert cat.vote(taken, "similar")["surplus"] is True
    assert cat.vote(free, "similar")["surplus"] is False
    assert counted() == [("ann", "not"), ("ben", "not"), ("cat", "similar")]
    assert lead.agreement()["annotators"] == ["ann", "ben"]
    statuses = {row["annotator"]: row["status"] for row in rows_of(lead.archive()["votes.tsv"])}
    assert statuses == {"ann": "counted", "ben": "counted", "cat": "surplus"}


def test_pairs_that_another_has_begun_come_first(queued, ann, ben, cat):
    begun = ann.batch(5)
    assert ben.batch(3) == begun[:3]
    assert cat.batch(3)[:2] == begun[3:]


def test_a_pair_put_off_comes_back_and_is_no_vote(queued, ann):
    first, *_ = ann.batch(5)
    assert ann.call("api-put-off", pair=first).status_code == 204
    assert first not in ann.judge(["not"] * 29)
    assert ann.batch() == [first]
    assert not Vote.objects.filter(pair=first).exists()


def test_a_pair_put_off_comes_back_in_time_in_a_long_queue(queued, ann):
    (first,) = ann.batch(1)
    ann.call("api-put-off", pair=first)
    Assignment.objects.update(put_off_at=timezone.now() - timedelta(hours=1))
    assert ann.batch(3)[0] == first


def test_an_empty_queue_says_why(project, lead, ann):
    assert ann.reserve()["empty"]["code"] == "no_pairs"
    lead.upload({"a.txt": "Storm hits coast.\n\nVote held.", "b.txt": "Storm floods coast."})
    lead.rank()
    lead.client.post(lead.url("select"), {"by": "count", "count": 1})
    assert ann.reserve()["empty"]["code"] == "preparing"
    lead.select(count=1)
    ann.judge(["not"])
    assert "the overview shows the next step" in ann.reserve()["empty"]["message"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"label": "partial"}, "this project has similar, not, unsure"),
        ({"pair": 10**9}, "no such pair"),
        ({"pair": 10**30}, "pair:"),
        ({"note": "x" * 5001}, "note:"),
        ({"note": "a\0b"}, "note:"),
        ({"uuid": "7"}, "uuid:"),
    ],
)
def test_a_bad_vote_names_its_cause_and_stores_nothing(queued, ann, fields, cause):
    reply = ann.send_vote(**{"pair": ann.batch(1)[0], "label": "not"} | fields)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]["message"]
    assert not Vote.objects.exists()


def test_a_vote_is_never_saved_under_another_account(queued, ann, ben):
    reply = ben.send_vote(ann.batch(1)[0], "not", user=ann.user.pk)
    assert (reply.status_code, reply.json()["error"]["code"]) == (403, "other_user")
    assert not Vote.objects.exists()


def test_a_lead_who_does_not_annotate_gets_no_pairs(queued, lead):
    assert lead.call("api-queue").status_code == 403
    assert lead.get("judge").status_code == 403


def test_votes_outlive_the_membership_and_the_account(queued, project, lead, ann, ben):
    ann.judge(["similar", "not"])
    ben.judge(["similar", "not"])
    lead.submit("remove-member", ann.member.pk)
    ben.user.delete()
    assert ann.call("api-queue").status_code == 404
    assert lead.agreement()["kappa"] == 1
    Person("ben", project, "annotator").judge(["not"])
    assert sorted(
        Annotator.objects.filter(votes__isnull=False).values_list("name", flat=True).distinct()
    ) == [
        "ann",
        "ben",
        "ben+",
    ]


def test_votes_are_append_only(queued, ann):
    ann.judge(["not"])
    with pytest.raises(TypeError):
        Vote.objects.update(label="similar")
    with pytest.raises(TypeError):
        Vote.objects.get().save()
    with pytest.raises(IntegrityError):
        queued.documents.all().delete()


def test_the_database_itself_keeps_pairs_and_slots_exact(queued, ann, ben, cat):
    pair = Pair.objects.get(pk=ann.batch(1)[0])
    ben.batch(1)
    first, third = Annotator.objects.of(ann.member), Annotator.objects.of(cat.member)
    copy = {"project": queued, "topic": pair.topic, "position": 0}
    breaches = [
        lambda: Pair.objects.create(a=pair.a, b=pair.b, **copy),
        lambda: Pair.objects.create(a=pair.b, b=pair.a, **copy),
        lambda: Pair.objects.filter(pk=pair.pk).update(free_slots=F("free_slots") - 1),
        lambda: pair.assignments.create(annotator=third, slot=0, expires_at=timezone.now()),
        lambda: pair.assignments.create(annotator=first, slot=2, expires_at=timezone.now()),
    ]
    for breach in breaches:
        with pytest.raises(IntegrityError), transaction.atomic():
            breach()


def test_a_vote_that_lands_while_pairs_are_reserved_is_not_both_held_and_judged(queued, ann, monkeypatch):
    pair = ann.batch()[0]
    monkeypatch.setattr("annotation.judging.api.refit_when_due", lambda _project: ann.vote(pair, "not"))
    reply = ann.reserve(20)
    assert reply["progress"] == {"judged": 1, "left": 29}
    assert pair not in reply["held"]
