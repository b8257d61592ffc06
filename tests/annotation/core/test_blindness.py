from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import Assignment
from tests.support.people import Person


def everything_fetched_by(person):
    pages = ["project", "documents", "judge", "agreement", "disputes", "api-agreement", "api-votes"]
    if person.member.is_lead:
        pages += ["candidates", "export", "people"]
    fetched = [person.page(name) for name in pages] + [person.page("api-results", show="all")]
    if person.member.is_lead:
        fetched += [content.decode() for content in (*person.archive().values(), person.download("tsv"))]
    return " ".join([*fetched, person.call("api-queue").text])


@pytest.mark.parametrize("role", ["annotator", "lead"])
def test_a_note_shows_to_the_other_only_once_both_have_voted(queued, ann, role):
    other = Person("other", queued, role)
    (pair,) = ann.batch(1)
    ann.vote(pair, "similar", note="zebra")
    assert "zebra" not in everything_fetched_by(other)
    other.vote(pair, "not")
    assert "zebra" in everything_fetched_by(other)


def test_an_open_pair_shows_neither_score_nor_origin(queued, ann):
    assert set(ann.reserve()["pairs"][0]) == {"id", "a", "b", "sequence"}


def test_a_reply_does_not_say_whether_the_pair_is_complete(queued, ann, ben):
    (pair,) = ann.batch(1)
    first, second = (person.vote(pair, "not", sequence=1) | {"uuid": ""} for person in (ann, ben))
    assert first == second


@pytest.mark.parametrize("results", ["agreement", "api-agreement", "api-results"])
def test_results_make_votes_on_complete_pairs_final(queued, ann, ben, results):
    ann.judge(["similar"])
    complete, waiting = ben.judge(["not", "not"])
    ben.page(results)
    for label in (None, "similar"):
        refusal = ben.send_vote(complete, label)
        assert refusal.status_code == 409
        assert "in the results" in refusal.json()["error"]["message"]
    ben.vote(waiting, None)
    ann.vote(complete, "not")


def test_an_export_makes_votes_final(queued, ann):
    both = Person("both", queued, "lead")
    (pair,) = ann.judge(["similar"])
    both.judge(["not"])
    both.download("tsv")
    assert both.send_vote(pair, None).status_code == 409


def test_the_overview_neither_tells_an_outcome_nor_makes_a_vote_final(queued, ann, ben):
    (pair,) = ann.judge(["similar"])
    ben.judge(["not"])
    assert ben.get("project").context["outcomes"] == {
        "complete": 0,
        "aligned": 0,
        "rejected": 0,
        "disputed": 0,
    }
    ben.vote(pair, "similar")
    ben.page("agreement")
    assert ben.get("project").context["outcomes"]["aligned"] == 1


def test_a_vote_stays_final_when_the_other_takes_theirs_back(queued, ann, ben):
    (pair,) = ann.judge(["similar"])
    ben.judge(["not"])
    ben.page("agreement")
    ann.vote(pair, None)
    assert ben.send_vote(pair, "similar").status_code == 409
    assert ben.agreement()["items"] == 0


def test_whoever_has_seen_a_vote_is_never_given_that_pair(queued, ann, ben, cat):
    (pair,) = ann.judge(["similar"])
    ben.judge(["not"])
    cat.page("agreement")
    ann.vote(pair, None)
    Assignment.objects.reserved().update(expires_at=timezone.now() - timedelta(seconds=1))
    batch = cat.reserve()
    assert pair not in batch["held"]
    assert batch["progress"]["left"] == 29
    assert cat.vote(pair, "not")["surplus"] is True
    assert Person("dan", queued, "annotator").batch(1) == [pair]


def test_a_verdict_makes_the_votes_final(queued, lead, ann, ben):
    (pair,) = ann.judge(["similar"])
    ben.judge(["not"])
    lead.decide(pair, "similar")
    assert "verdict" in ben.send_vote(pair, "similar").json()["error"]["message"]
