"""A very large project ranks only a sample of its topics to teach the aligner."""

import pytest

from annotation.candidates.ranking import sampling
from jobs.running import run_ready_jobs
from tests.support.rewrites import TEXTS, upload_rewrites

TOPICS = 8


@pytest.fixture
def sampled(project, lead, monkeypatch):
    monkeypatch.setattr(sampling, "_LEAST_TOPICS", 2)
    monkeypatch.setattr(sampling, "_LEAST_SEGMENTS", 0)
    monkeypatch.setattr(sampling, "_SEGMENTS_FOR_A_PAIR", 1)
    upload_rewrites(lead, {f"storm{number}": TEXTS["storm"] for number in range(TOPICS)})
    set_goal(lead, "large", 0.1)
    return project


def set_goal(lead, goal, hours):
    assert lead.call("api-goal", goal=goal, hours=hours).status_code == 202
    run_ready_jobs()


def ranked_topics(project):
    return set(project.rankings.current().topics.values_list("topic", flat=True))


@pytest.mark.postgres
def test_the_sample_teaches_and_every_topic_is_aligned(sampled, lead, ann, ben):
    assert (len(ranked_topics(sampled)), sampled.rankings.current().topics_left_out) == (2, TOPICS - 2)
    assert set() < set(sampled.pairs.values_list("topic", flat=True)) <= ranked_topics(sampled)
    for person in (ann, ben):
        person.judge(["not"] * len(person.batch()))
    lead.call("api-automatic")
    run_ready_jobs()
    assert sampled.automatic_runs.get().topics.count() == TOPICS
    assert f"left out {TOPICS - 2} others" in lead.archive()["DATASHEET.md"].decode()


def test_what_needs_every_topic_asks_for_a_whole_ranking(sampled, lead):
    for reply in (lead.call("api-recall-checks", size=5), lead.get("api-pairs-to-score")):
        assert "Only a sample of the topics" in reply.json()["error"]["message"]
    assert lead.call("api-screenings").status_code == 202
    run_ready_jobs()
    assert len(ranked_topics(sampled)) == TOPICS


def test_the_page_of_recall_ranks_every_topic_with_one_click(sampled, lead):
    queued = set(sampled.pairs.open().values_list("pk", flat=True))
    assert f"The other {TOPICS - 2} are aligned" in lead.page("candidates")
    assert lead.url("rank-for-check") in lead.page("recall")
    assert lead.url("rank-for-check") not in lead.submit("rank-for-check")
    assert len(ranked_topics(sampled)) == TOPICS
    assert sampled.pairs.open().count() == len(queued)


@pytest.mark.parametrize(("goal", "hours"), [("verified", 0.1), ("large", 1)])
def test_another_goal_or_many_more_hours_rank_every_topic(sampled, lead, goal, hours):
    set_goal(lead, goal, hours)
    assert (len(ranked_topics(sampled)), sampled.rankings.current().topics_left_out) == (TOPICS, 0)


def test_topics_that_have_pairs_come_first(sampled):
    begun = set(sampled.pairs.values_list("topic", flat=True))
    topics = sampled.topics.values_list("pk", flat=True)
    last_by_digest = {pk: "z" if pk in begun else "a" for pk in topics}
    assert (
        begun <= set(sampling.sample_of(sampled, last_by_digest, dict.fromkeys(topics, 10), 1)) < set(topics)
    )
