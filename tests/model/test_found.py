"""The shortest sequences that showed a fault. Each is also held against the reference model."""

import pytest

from tests.model.checks.exports import check_exports
from tests.model.checks.rules import Rules
from tests.model.checks.screens import check_screens
from tests.model.operations import Team
from tests.model.site import LEAD, code_of, ends_of

FIRE = ("old/fire:1", "new/fire:1")


@pytest.fixture
def team(site):
    return Team(site)


def check_everything(team):
    Rules(team).check()
    check_screens(team)
    check_exports(team)


def results_of(team):
    """By pair, its outcome and its voters."""
    rows = team.site.rows(LEAD, "api-results", show="all")
    return {ends_of(row): (row["outcome"], [vote["annotator"] for vote in row["votes"]]) for row in rows}


def start_round_without_cat(team):
    team.leave("cat")
    team.import_table("pairs", "afresh", {FIRE: {"": ""}})
    team.start_round(1)
    team.come_back("cat")


def test_a_newcomers_submission_takes_no_participants_place_in_a_round(team):
    start_round_without_cat(team)
    team.vote("ann", *team.fetch("ann", 1), "similar")
    team.finish("cat", "fire", {FIRE: "similar"})
    assert results_of(team) == {}
    team.vote("ben", *team.fetch("ben", 1), "not")
    assert results_of(team) == {FIRE: ("disputed", ["ann", "ben"])}
    check_everything(team)


def test_a_pair_that_leaves_a_closed_round_gets_the_newcomers_submission(team):
    start_round_without_cat(team)
    team.finish("cat", "fire", {FIRE: "similar"})
    team.close_round()
    team.vote("ann", *team.fetch("ann", 1), "similar")
    assert results_of(team) == {FIRE: ("similar", ["ann", "cat"])}
    assert team.site.get(LEAD, "api-agreement")["items"] == 1
    check_everything(team)


def test_an_undo_that_an_archived_project_cannot_follow_is_refused(team):
    team.select(1)
    (ends,) = team.fetch("ann", 1)
    team.vote("ann", ends, "similar")
    team.set_archived(True)
    assert code_of(team.vote("ann", ends, None)) == "archived"
    assert team.vote("ann", ends, "not").json()["surplus"]
    team.set_archived(False)
    assert [row["label"] for row in team.site.rows("ann", "api-history")] == ["similar"]
    check_everything(team)


def test_a_pair_that_lost_a_vote_is_not_settled_by_the_other_once_its_verdict_goes(team):
    team.import_table("pairs", "afresh", {FIRE: {"": ""}})
    for person, label in (("ann", "similar"), ("ben", "not")):
        team.vote(person, *team.fetch(person, 1), label)
    team.decide("ben", FIRE, "not", "joint")
    team.decide(LEAD, FIRE, "similar", "adjudicated")
    team.set_aside("ben")
    check_everything(team)
    team.undo_verdict(FIRE, team.model.pairs[FIRE].verdict)
    assert results_of(team) == {}
    team.vote("cat", *team.fetch("cat", 1), "not")
    team.vote("cat", FIRE, "similar")
    check_everything(team)
