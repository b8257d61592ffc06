"""The goal, its budget, and the queue that teaches."""

import pytest

from annotation.candidates.automatic import teaching
from annotation.candidates.automatic.goal import Budget, budget_of
from annotation.candidates.pace import PAPER_SECONDS_PER_VOTE
from annotation.candidates.ranking import refits
from annotation.models import TEACHING
from jobs.running import run_ready_jobs
from tests.support.own_models import model_of
from tests.support.people import Person, unzipped


def hours_for(pairs):
    return pairs * 2 * PAPER_SECONDS_PER_VOTE / 3600


def next_steps(person):
    return [step["action"] for step in person.get("api-overview").json()["steps"]]


@pytest.mark.parametrize(
    ("goal", "pairs", "kept"),
    [("large", 750, 250), ("large", 101, 50), ("large", 0, 0), ("verified", 750, 0)],
)
def test_a_large_corpus_keeps_pairs_back_for_the_check(project, goal, pairs, kept):
    project.goal, project.goal_hours = goal, hours_for(pairs)
    assert budget_of(project) == Budget(pairs, kept, pairs - kept, 0)


@pytest.mark.postgres
def test_the_overview_leads_from_the_goal_to_a_measured_corpus(rewrites, lead, ann, ben):
    page = lead.submit("goal", goal="large", hours=hours_for(8))
    assert "Of those, 4 teach the aligner, and 4" in page
    assert "4 pairs</strong> are in the queue" in page
    (copy,) = rewrites.pairs.complete()
    assert (copy.settled_by, copy.a.text) == ("identical", copy.b.text)
    assert [pair.method for pair in rewrites.pairs.open()] == [f"{TEACHING}0"] * 4
    labels = ["similar", "not", "not", "not"]
    given = dict(zip(ann.judge(labels), labels, strict=True))
    for pair in ben.batch():
        ben.vote(pair, given[pair])
    assert next_steps(lead) == ["Align the rest"]
    rows = "".join(f"{pair.a.name},{pair.b.name},{pair.pk}\n" for pair in rewrites.pairs.all())
    model_of(lead, f"a,b,score\n{rows}")
    sheet = lead.archive()["DATASHEET.md"].decode()
    assert "4 pairs by active learning: those whose labels" in sheet
    assert "The aligner chose 4 of them as doubtful" in sheet
    assert "learnt from 4 settled pairs" in lead.submit("automatic")
    lead.submit("automatic-threshold", threshold=0.02)
    assert next_steps(lead) == ["Measure the precision"]
    lead.select(count=1)
    for person in (ann, ben):
        person.judge(["not"])
    assert next_steps(lead) == ["Align again"]
    lead.submit("precision", size=2)
    for person in (ann, ben):
        person.judge(["similar"] * len(person.batch()))
    assert next_steps(lead) == ["Measure the recall"]
    assert "2 were right" in lead.page("automatic")


def test_the_queue_learns_from_open_votes_and_keeps_its_length(rewrites, lead, ann, monkeypatch):
    monkeypatch.setattr(refits, "_VOTES_IN_A_ROUND", 5)
    lead.submit("goal", goal="large", hours=hours_for(20))
    voted = ann.judge(["similar", "not", "not", "unsure", "not"])
    ann.batch(1)
    run_ready_jobs()
    waiting = rewrites.pairs.open()
    assert waiting.count() == 10
    assert set(waiting.unbegun().values_list("method", flat=True)) == {f"{TEACHING}4"}
    assert waiting.filter(pk__in=voted, method=f"{TEACHING}0").count() == 5
    assert not any(pair.a.text == pair.b.text for pair in waiting)


def test_a_round_of_many_topics_looks_through_some(rewrites, lead, monkeypatch):
    monkeypatch.setattr(teaching, "_TOPICS_IN_A_ROUND", 1)
    given, ask = [], teaching.ask
    monkeypatch.setattr(teaching, "ask", lambda *arguments: given.append(arguments[-1]) or ask(*arguments))
    lead.submit("goal", goal="large", hours=hours_for(2))
    assert sorted(given[0]) == [-1, 0]


def test_setting_the_goal_again_counts_the_work_done(rewrites, lead, ann):
    lead.rank("svsm", "cross-side")
    lead.select(count=4)
    begun = ann.judge(["not", "not"])
    for pairs in (10, 6):
        assert lead.call("api-goal", goal="large", hours=hours_for(pairs)).status_code == 202
        run_ready_jobs()
        assert lead.get("api-goal").json()["budget"]["queued"] == pairs // 2
    assert rewrites.pairs.filter(pk__in=begun).count() == 2
    assert [each.method for each in rewrites.rankings.order_by("pk")] == ["svsm", "adaptive"]


def test_to_verify_all_the_likeliest_pairs_are_queued(rewrites, lead):
    lead.submit("goal", goal="verified", hours="")
    assert (rewrites.rankings.current().method, rewrites.pairs.count()) == ("adaptive", 0)
    lead.submit("goal", goal="verified", hours=hours_for(3))
    assert [pair.method[:9] for pair in rewrites.pairs.open()] == ["adaptive-"] * 3


def test_a_goal_that_can_not_be_planned_is_not_stored(project, lead):
    for body in ({}, {"hours": -1}, {"hours": "nan"}, {"hours": 1}, {"goal": "much", "hours": 1}):
        assert lead.call("api-goal", **{"goal": "large"} | body).status_code == 400
    assert lead.get("api-goal").json() == {"goal": None, "hours": None, "budget": None, "job": None}


def test_a_slow_team_is_told_before_it_spends_the_checks_hours(rewrites, lead, ann, ben):
    lead.submit("goal", goal="large", hours=hours_for(20))
    assert next_steps(lead) == ["Watch the agreement"]
    assert (
        "we chose 10 for judging by active learning"
        in unzipped(lead.download("methods"))["methods.md"].decode()
    )
    lead.call("api-votes-needed", votes=3)
    Person("cat", rewrites, "annotator")
    assert next_steps(lead) == ["Set the goal again"]
