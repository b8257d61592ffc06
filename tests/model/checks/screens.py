"""Every screen tells the model's story. None of these looks leaves a trace."""

from copy import deepcopy

import pytest

from tests.model.operations import check_batch
from tests.model.reference import figures, side_by_side
from tests.model.reference.pairs import DISPUTED, POSITIVE
from tests.model.reference.project import count_outcomes
from tests.model.site import LEAD, LEADS, ends_of, rolled_back


def check_screens(team):
    for check in (results, agreement, overview, status, links, precision):
        check(team)
    for person in sorted(team.model.judges):
        for check in (queue, history, own_overview, own_work, blind_table):
            check(team, person)


def precision(team):
    if team.check_id is None:
        return
    report = team.site.get(LEAD, "api-precision-check", team.check_id)["report"]
    present = [pair for pair in team.model.sampled_links if not pair.retired]
    assert report["waiting"] == sum(not pair.is_complete for pair in present)
    if found := report["precision"]:
        assert found["sampled"] == len(team.model.sampled_links)
        assert found["right"] + found["not_blind"] == sum(pair.outcome in POSITIVE for pair in present)


def results(team):
    shown = {
        ends_of(row): (
            (row["outcome"], row["settled_by"]),
            {vote["annotator"]: (vote["label"], vote["note"]) for vote in row["votes"]},
            {each["annotator"].removesuffix(" (imported)"): each["label"] for each in row["imported"]},
        )
        for row in team.site.rows(LEAD, "api-results", show="all")
    }
    assert shown == {
        pair.ends: (
            pair.result,
            {person: (vote.label, vote.note) for person, vote in pair.votes.items()},
            pair.imported_votes | ({"gold": pair.gold} if pair.gold else {}),
        )
        for pair in team.model.results()
    }


def agreement(team):
    check_agreement(team.model, team.site.get(LEAD, "api-agreement"))


def check_agreement(model, shown):
    expected = figures.agreement(model)
    tables = {tuple(two["annotators"]): two["table"] for two in shown["pairwise"]}
    assert {name: (shown | {"tables": tables})[name] for name in expected} == expected
    for two in shown["pairwise"]:
        assert two["kappa"] == pytest.approx(figures.kappa(two["table"]))


def overview(team):
    shown, model = team.site.get(LEAD, "api-overview"), team.model
    assert (shown["pairs"], shown["complete"]) == (len(model.current()), len(model.results()))
    assert shown["outcomes"] == count_outcomes(model.results())
    assert (shown["side_by_side"] is None) == (not model.submissions)
    if progress := shown["side_by_side"]:
        assert progress["document_pairs"] == len(model.documents)
        assert progress["complete"] == sum(bool(model.first_finishers(topic)) for topic in model.documents)
        assert progress["not_begun"] == sum(not model.finishers(topic) for topic in model.documents)


def status(team):
    shown, model = team.site.get(LEAD, "api-status"), team.model
    left = {person: model.progress_of(person)["left"] for person in model.judges}
    assert {each["name"]: each["left"] for each in shown["people"]} == left
    assert shown["votes_to_go"] == sum(
        pair.needed - len(pair.votes) for pair in model.current() if not pair.verdict
    )


def links(team):
    for topic, ids in team.site.document_ids.items():
        drawn = [pair for pair in team.model.current(topic) if pair.outcome in (*POSITIVE, DISPUTED)]
        shown = team.site.get(LEAD, "api-links", *ids)["links"]
        assert _by_ends(team, shown, "label") == {pair.ends: pair.outcome for pair in drawn}


def queue(team, person):
    """All that the person could be given."""
    with rolled_back():
        check_batch(deepcopy(team.model), person, 200, team.site.post(person, "api-queue", count=200))


def history(team, person):
    shown = {
        ends_of(row["pair"]): (row["label"], row["state"]) for row in team.site.rows(person, "api-history")
    }
    for ends, pair in team.model.pairs.items():
        words = [
            vote for vote in pair.sent if vote.author == person and vote.way == "queue" and not vote.overtaken
        ]
        counted = pair.votes.get(person)
        if counted and counted.way == "queue":
            assert shown.pop(ends, None) == (counted.label, _state(pair, counted)), ends
        # A submission's vote is never listed, and hides the word before it.
        elif words and (ends in shown or (pair.topic, person) not in team.model.submissions):
            assert shown.pop(ends, None) in [(vote.label, _state(pair, vote)) for vote in _last(words)], ends
    assert not shown


def _last(words):
    """A vote that was set aside may stand before the surplus ones that followed it."""
    return [words[-1], *(vote for vote in words if vote.set_aside)]


def _state(pair, vote):
    states = {
        "retired": pair.retired,
        "set_aside": vote.set_aside,
        "surplus": vote.surplus,
        "final": vote.author in pair.exposed | pair.barred,
    }
    return next((state for state, holds in states.items() if holds), "revisable")


def own_overview(team, person):
    shown, model = team.site.get(person, "api-overview"), team.model
    assert shown["outcomes"] == count_outcomes([pair for pair in model.results() if person in pair.known_to])
    assert (shown["own"] or {"left": 0})["left"] == model.progress_of(person)["left"]


def own_work(team, person):
    for topic, ids in team.site.document_ids.items():
        shown = team.site.get(person, "api-comparison", *ids)["work"]
        in_queue = side_by_side.voted_on(team.model, person, topic, "queue")
        assert _by_ends(team, shown["votes"], "label") == {
            pair.ends: pair.labels[person] for pair in in_queue
        }
        assert _by_ends(team, shown["votes"], "final") == {
            pair.ends: pair.is_final_for(person) for pair in in_queue
        }
        assert shown["state"] == side_by_side.state_of(team.model, person, topic)
        assert _by_ends(team, shown["links"], "label") == side_by_side.links_of(team.model, person, topic)


def blind_table(team, person):
    """A lead who judges sees a pair's votes, score and origin only once they have fetched its result."""
    for row in team.site.rows(person, "api-pairs") if person in LEADS else ():
        pair = team.model.pairs[ends_of(row)]
        if person in pair.known_to:
            assert (row["outcome"], row["settled_by"]) == pair.result
        else:
            assert pair.origin != "linked", "It is a pair only because somebody linked it."
            assert {row[name] for name in ("id", "origin", "score", "outcome", "votes")} == {None}


def _by_ends(team, rows, key):
    names = {segment.pk: name for name, segment in team.segments.items()}
    known = set(team.model.every_ends())
    ends = [(names[row["a"]], names[row["b"]]) for row in rows]
    return {each if each in known else each[::-1]: row[key] for each, row in zip(ends, rows, strict=True)}
