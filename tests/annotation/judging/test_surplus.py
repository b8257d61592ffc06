"""A vote that doesn't count is explained by its true cause."""

from django.utils import timezone

from annotation.core.reservations import expose
from annotation.models import Annotator, Assignment, Pair
from annotation.team.planning.setting_aside import set_votes_aside
from annotation.team.resegmenting.changes import exclude_segment
from corpora.models import Project


def cause_of_late_vote(person, pair):
    """The reply, the list of surplus votes and the history all give it."""
    why = person.vote(pair, "not")["why_surplus"]
    for route in ("api-surplus", "api-history"):
        assert person.get(route).json()["results"][0]["why_surplus"] == why
    return why["code"]


def test_others_took_the_pair(queued, ann, ben, cat):
    (pair,) = cat.batch(1)
    Assignment.objects.update(expires_at=timezone.now())
    ann.batch(1)
    assert ben.vote(*ben.batch(1), "not")["why_surplus"] is None
    assert cause_of_late_vote(cat, pair) == "no_slot"


def test_its_passage_was_resegmented(queued, lead, ann):
    (pair,) = ann.batch(1)
    exclude_segment(member=lead.member, segment=Pair.objects.get(pk=pair).a)
    assert cause_of_late_vote(ann, pair) == "retired"


def test_its_round_was_closed(queued, lead, ann, ben, cat):
    started = lead.call("api-rounds", size=2).json()["id"]
    complete, taken_since = cat.batch(2)
    ann.judge(["not", "not"]), ben.judge(["not"])
    lead.submit("close-round", started)
    assert ben.judge(["not"]) == [taken_since]
    assert cause_of_late_vote(cat, complete) == "round_closed"
    assert "Its calibration round had been closed." in cat.page("history")
    assert cause_of_late_vote(cat, taken_since) == "no_slot"


def test_its_author_was_set_aside_or_saw_the_votes(queued, lead, ann):
    voted, seen = ann.batch(2)
    ann.vote(voted, "similar")
    author = Annotator.objects.of(ann.member)
    set_votes_aside(lead=lead.member, annotator=author, only_quick=False, reason="A trial run", votes=1)
    expose(author, [seen])
    assert [cause_of_late_vote(ann, pair) for pair in (voted, seen)] == ["set_aside", "exposed"]


def test_the_project_was_archived_though_it_is_restored_since(queued, ann):
    Project.objects.update(archived_at=timezone.now())
    assert cause_of_late_vote(ann, queued.pairs.first().pk) == "archived"
    Project.objects.update(archived_at=None)
    assert "The project had been archived." in ann.page("history")
