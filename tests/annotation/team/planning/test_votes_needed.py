import json
from collections import Counter
from itertools import product

import pytest
from django.db.models import F

from annotation.candidates.pace import pace_of
from annotation.core.rule import Rule
from tests.support.judged import assert_slots_add_up
from workspace.transfer.checking import check_project


def ask_for(lead, votes, **more):
    response = lead.call("api-votes-needed", votes=votes, **more)
    assert response.status_code == 200, response.text
    assert_slots_add_up(lead.project)


def needs(project):
    return Counter(project.pairs.values_list("votes_needed", flat=True))


def test_a_person_alone_finishes_and_is_told_why_there_is_no_kappa(queued, lead, ann):
    both = pace_of(queued)["seconds_per_pair"]
    ask_for(lead, 1)
    assert pace_of(queued)["seconds_per_pair"] == both / 2
    ann.judge(["similar"] * 4 + ["not"] * 26)
    assert (queued.pairs.aligned().count(), queued.pairs.open().count()) == (4, 0)
    assert "Every pair has its vote" in ann.reserve()["empty"]["message"]
    measured = lead.agreement()
    assert (measured["single"], measured["waiting"], measured["undefined"]["kappa"]) == (
        30,
        0,
        "single_votes",
    )
    assert "Each complete pair has one vote" in lead.page("agreement")
    archive = lead.archive()
    assert json.loads(archive["datasheet.json"])["pairs_by_votes"] == {"1": 30}
    assert b"1 vote on 30 pairs" in archive["DATASHEET.md"]


def test_the_share_is_the_same_for_pairs_queued_before_and_after(queued, lead, ann, ben):
    ask_for(lead, 1, double_percent=40)
    lead.select(count=30)
    rule = Rule(1, 40)
    stored = list(queued.pairs.values_list("a", "b", "votes_needed"))
    assert [needed for _a, _b, needed in stored] == [rule.for_pair(a, b) for a, b, _needed in stored]
    assert not queued.pairs.annotate(wanted=rule.in_sql()).exclude(wanted=F("votes_needed")).exists()
    doubled = needs(queued)[2]
    assert 0 < doubled < 60
    ann.judge(["not"] * 60)
    assert len(ben.judge(["not"] * doubled)) == doubled and ben.batch() == []
    measured = lead.agreement()
    assert (measured["items"], measured["single"], measured["waiting"]) == (doubled, 60 - doubled, 0)


@pytest.mark.parametrize("start", [1, 10**6, 2**40])
def test_the_share_is_even_along_rows_columns_and_diagonals_and_grows_by_adding(start):
    tenth, fifth = Rule(1, 10), Rule(1, 20)
    square = [(start + i, start + 200 + j) for i, j in product(range(100), repeat=2)]
    lines = [
        [(start + n * i, start + 20_000 + n * j) for n in range(10_000)] for i, j in ((0, 1), (1, 0), (1, 1))
    ]
    for pairs in (square, *lines):
        drawn = {pair for pair in pairs if fifth.for_pair(*pair) == 2}
        # Four standard deviations of a binomial with n = 10,000 and p = 0.2.
        assert abs(len(drawn) - 2000) < 160
        assert {pair for pair in pairs if tenth.for_pair(*pair) == 2} < drawn


def test_lowering_keeps_every_vote_and_does_what_it_said(queued, lead, ann, ben):
    disputed, voted, reserved = ann.batch(3)
    ann.vote(disputed, "similar")
    ann.vote(voted, "similar")
    assert set(ben.batch(3)) == {disputed, voted, reserved}
    ben.vote(disputed, "not")
    effect = lead.get("api-votes-needed", votes=1).json()["effect"]
    assert effect == {"unbegun": 27, "raised": 0, "lowered": 2, "completed": 1, "short": 0}
    assert needs(queued) == {2: 30}
    ask_for(lead, 1)
    assert dict(queued.pairs.complete().values_list("pk", "outcome")) == {
        disputed: "disputed",
        voted: "similar",
    }
    assert ben.vote(voted, "not")["surplus"] is True
    assert ann.vote(reserved, "not")["surplus"] is False
    assert_slots_add_up(queued)


def test_raising_reopens_complete_pairs_only_if_asked_and_for_those_who_have_not_seen_them(
    queued, lead, ann, ben, cat
):
    ask_for(lead, 1)
    plain, decided = ann.judge(["similar", "similar"])
    lead.decide(decided, "not")
    ben.agreement()
    cat.page("project")
    ask_for(lead, 2)
    assert needs(queued) == {1: 2, 2: 28}
    assert lead.get("api-votes-needed", votes=2).json()["effect"]["short"] == 1
    ask_for(lead, 2, ask_again=True)
    assert list(queued.pairs.complete().values_list("pk", flat=True)) == [decided]
    assert plain in cat.batch(1)
    assert plain not in ben.batch()


def test_three_votes_come_from_three_people(queued, lead, ann, ben, cat):
    (pair,) = ann.judge(["similar"])
    ask_for(lead, 3)
    assert ben.judge(["similar"]) == [pair] and not queued.pairs.complete().exists()
    assert (cat.judge(["similar"]), ann.reserve(1)["progress"]) == ([pair], {"judged": 1, "left": 29})
    assert queued.pairs.aligned().get().pk == pair


@pytest.mark.parametrize("body", [{"votes": 0}, {"votes": 10}, {"votes": 2, "double_percent": 5}, {}])
def test_a_rule_that_makes_no_sense_changes_nothing(project, lead, body):
    assert lead.call("api-votes-needed", **body).status_code == 400
    assert "Fill in the number" in lead.submit("votes-needed", kind="share")
    assert Rule.of(project) == Rule(2)


def test_a_pair_completed_by_its_second_slot_can_be_moved_to_another_server(queued, lead, ann, ben):
    assert ann.batch(1) == ben.judge(["similar"])
    ask_for(lead, 1)
    assert queued.pairs.aligned().get().assignments.get().slot == 1
    check_project(queued)
