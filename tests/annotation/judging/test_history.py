import uuid

from django.utils import timezone

from annotation.models import Annotator, Assignment
from annotation.team.planning.setting_aside import set_votes_aside


def history(person, **query):
    return person.get("api-history", **query).json()["results"]


def test_it_holds_ones_own_last_votes_and_searches_them(queued, ann, ben):
    first, second = ann.judge(["similar", "not"])
    ann.vote(first, "unsure", note="ÉCLAIR (100%)")
    ben.vote(first, "not", note="zebra")
    assert [(each["pair"]["id"], each["label"]) for each in history(ann)] == [
        (first, "unsure"),
        (second, "not"),
    ]
    assert [each["label"] for each in history(ann)[0]["earlier"]] == ["similar"]
    assert [len(history(ann, q=q)) for q in ("(100%) éclair", "zebra", ".*")] == [1, 0, 0]
    assert history(ann, label="not") == history(ann, before=history(ann)[0]["id"]) == history(ann)[1:]
    assert history(ann, noted=True) == history(ann)[:1]
    assert "zebra" not in ann.page("history")


def test_it_does_not_tell_that_a_pair_is_complete_or_decided(queued, lead, ann, ben):
    (pair,) = ann.judge(["similar"])
    before = history(ann)
    ben.judge(["not"])
    lead.decide(pair, "not")
    assert history(ann) == before
    ann.page("agreement")
    assert history(ann)[0]["state"] == "final"
    assert "Revise" not in ann.page("history")


def test_a_revision_counts_and_follows_the_rules(queued, ann, ben):
    (pair,) = ann.judge(["similar"])
    ben.judge(["not"])
    ann.page("history")
    sequence = history(ann)[0]["sequence"]

    def revise(label, sequence):
        return ann.submit("revise-vote", pair, label=label, uuid=uuid.uuid4(), sequence=sequence)

    assert "Your vote is now “Not similar”" in revise("not", sequence + 2)
    assert "that vote stands" in revise("unsure", sequence + 1)
    assert ann.get("api-results", show="all").json()["results"][0]["outcome"] == "not"
    assert "This vote is final" in revise("similar", sequence + 3)


def test_a_surplus_vote_is_shown_as_one(queued, ann, ben, cat):
    (pair,) = cat.batch(1)
    Assignment.objects.reserved().update(expires_at=timezone.now())
    ann.judge(["not"])
    ben.judge(["not"])
    cat.vote(pair, "similar")
    assert [each["state"] for each in history(cat, label="surplus")] == ["surplus"]


def test_a_vote_that_was_set_aside_says_so(queued, lead, ann):
    ann.judge(["similar"])
    annotator = Annotator.objects.of(ann.member)
    set_votes_aside(lead=lead.member, annotator=annotator, only_quick=False, reason="A trial run", votes=1)
    assert history(ann)[0]["state"] == "set_aside"
