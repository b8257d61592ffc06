from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Pair
from annotation.team.calibration.rounds import start_round
from corpora.models import Project
from tests.support.judged import annotator_of, assert_slots_add_up, pair_of, topics_of_two_documents
from tests.support.people import Person
from tests.support.replay import replayed


@pytest.fixture
@replayed
def topics(project, lead):
    """Three topics, by name, with four pairs each."""
    lead.upload(topics_of_two_documents(["alder", "birch", "cedar"]))
    for topic in project.topics.all():
        one, other = (document.segments.all() for document in topic.documents.all())
        for a in one:
            for b in other:
                pair_of(a, b)
    # Best first, the topics alternate.
    for place, pk in enumerate(project.pairs.order_by("position").values_list("pk", flat=True)):
        Pair.objects.filter(pk=pk).update(position=place % 4 * 3 + place // 4)
    return dict(project.topics.values_list("name", "pk"))


def names_of(pair_ids):
    names = dict(Pair.objects.values_list("pk", "topic__name"))
    return [names[pk] for pk in pair_ids]


def give(lead, topic, *people):
    topic_assignment = {"topic": topic, "annotators": [annotator_of(person).pk for person in people]}
    return lead.call("api-topic-plan", give=[topic_assignment])


@pytest.mark.parametrize("in_turn", [False, True])
def test_the_queue_its_progress_and_its_end_follow_the_topics(topics, lead, ann, ben, cat, in_turn):
    lead.call("api-topic-plan", in_turn=in_turn)
    give(lead, topics["alder"], ann, ben)
    give(lead, topics["birch"], ben, cat)
    assert [person.reserve(1)["progress"]["left"] for person in (ann, ben)] == [8, 12]
    assert Counter(names_of(ann.judge(["not"] * 8))) == {"alder": 4, "cedar": 4}
    end = ann.reserve()
    assert (end["progress"]["left"], end["empty"]["code"]) == (0, "topics_finished")
    give(lead, topics["birch"])
    assert set(names_of(ann.batch())) == {"birch"}


def test_topics_are_finished_in_the_leads_order(topics, lead, ann, ben):
    assert len(set(names_of(ann.judge(["not"] * 3)))) == 3
    lead.call("api-topic-plan", in_turn=True, first=[topics["cedar"], topics["birch"]])
    assert names_of(ben.batch()) == ["cedar"] * 4 + ["birch"] * 4 + ["alder"] * 4
    assert names_of(ann.batch(4)) == ["cedar"] * 3 + ["birch"]


def test_pairs_held_in_a_topic_that_goes_to_others_are_freed(topics, project, lead, ann, ben, cat):
    held = ann.batch()
    give(lead, topics["alder"], ben, cat)
    assert "alder" not in names_of(ann.batch())
    assert_slots_add_up(project)
    late = held[names_of(held).index("alder")]
    assert ann.vote(late, "not")["surplus"] is False


def test_sharing_out_gives_everyone_as_much(topics, lead, ann, ben, cat):
    ids = [annotator_of(person).pk for person in (ann, ben, cat)]
    lead.call("api-topic-plan", share_among=ids)
    rows = lead.get("api-topic-plan").json()["results"]
    assert [len(row["annotators"]) for row in rows] == [2, 2, 2]
    assert Counter(pk for row in rows for pk in row["annotators"]) == dict.fromkeys(ids, 2)
    assert lead.call("api-topic-plan", share_among=ids[:1]).status_code == 400
    assert "everyone&#x27;s again" in lead.submit("topics", do="clear")
    assert len(ann.batch()) == 12


def test_a_topic_whose_people_cannot_finish_it_is_pointed_out(topics, lead, ann, ben, cat):
    give(lead, topics["alder"], ann, ben)
    assert "fewer people" not in lead.page("project")
    lead.submit("remove-member", ben.member.pk)
    assert "1 topic is given to fewer people" in lead.page("project")
    assert lead.page("topics").count("Too few to finish it") == 1


def test_only_this_projects_topics_and_judges_are_taken(topics, lead, ann):
    stranger = Person("stranger", Project.objects.create(name="Elsewhere"), "annotator")
    foreign = stranger.project.topics.create(name="foreign").pk
    answers = [
        give(lead, topics["alder"], stranger),
        give(lead, topics["alder"], lead),
        give(lead, foreign, ann),
    ]
    answers.append(lead.call("api-topic-plan", first=[foreign]))
    assert [answer.status_code for answer in answers] == [400] * 4
    assert "could not be read" in lead.submit("topics", topic="x")
    assert len(ann.batch()) == 12


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans small tables by their size.")
@pytest.mark.parametrize("in_turn", [False, True])
def test_reserving_reads_an_index_in_its_order(topics, lead, ann, ben, cat, in_turn):
    give(lead, topics["alder"], ben, cat)
    lead.call("api-topic-plan", in_turn=in_turn)
    with CaptureQueriesContext(connection) as queries:
        ann.batch(5)
    choosing = [query["sql"] for query in queries if '"position" ASC' in query["sql"]]
    assert choosing
    for sql in choosing:
        plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall())
        assert f"INDEX {'queue_by_topic' if in_turn else 'queue'} (" in plan and "TEMP B-TREE" not in plan


def test_a_calibration_round_reaches_everyone_whatever_their_topics(topics, project, lead, ann, ben, cat):
    for topic in topics.values():
        give(lead, topic, ann, ben)
    in_round = set(start_round(project=project, size=3).pairs.values_list("pk", flat=True))
    batch = cat.reserve()
    assert (set(batch["held"]), batch["progress"]["left"]) == (in_round, 3)
    assert [person["left"] for person in lead.get("api-status").json()["people"]] == [12, 12, 3]
