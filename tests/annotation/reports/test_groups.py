"""Groups on their page and in the API, whether each is complete, and queueing what they may lack."""

from annotation.models import COMPLETING, OpenedPredictions, Pair
from annotation.reports.groups.splits import split_of
from tests.support.automatic import make_version
from tests.support.corpus import ids_of, judge, upload_segments
from tests.support.people import Person
from tests.support.rewrites import Two, upload_rewrites

ORIGINAL = [
    "The ferry to Varne stayed in the harbour.",
    "Fishing boats sank during the night, and the lighthouse lost its copper roof.",
    "The mayor promised money for repairs.",
]
REWRITE = [
    "The ferry to Varne stayed in harbour.",
    "Fishing boats sank during the night.",
    "The lighthouse lost its copper roof.",
    "The mayor promised money for the repairs.",
]
LINKS = dict.fromkeys(("o1 s1", "o2 s2", "o3 s4"), "similar")


def judged(lead, people, labels=LINKS, sides=("original", "simple")):
    upload_segments(lead, {("storm", sides[0], "o"): ORIGINAL, ("storm", sides[1], "s"): REWRITE})
    return judge(people, labels)


def groups(person, **query):
    reply = person.get("api-groups", **query)
    assert reply.status_code == 200, reply.text
    return {
        " ".join(each["name"] for end in "ab" for each in group[end]["segments"]): group
        for group in reply.json()["results"]
    }


def completeness(person, **query):
    return {name: group["complete"] for name, group in groups(person, **query).items()}


def test_one_action_asks_for_the_sentence_that_a_split_lacks(project, lead, ann, ben):
    judged(lead, [ann, ben], sides=("", ""))
    assert completeness(lead) == {"o1 s1": True, "o2 s2": False, "o3 s4": True}
    assert "Queue the likely missing links" in lead.page("groups")
    page = lead.submit("missing-links")
    assert "1 pair is now first in the queue" in page
    assert "Queue the likely missing links" not in page
    assert lead.call("api-missing-links").json() == {"queued": 0}
    pair = Pair.objects.get(method=COMPLETING)
    assert (pair.a.name, pair.b.name) == ("o2", "s3")
    ann.judge(["similar"])
    assert completeness(lead, complete="false") == {"o2 s2": False}
    ben.judge(["similar"])
    assert completeness(lead) == {"o1 s1": True, "o2 s2 s3": True, "o3 s4": True}
    assert lead.get("api-group-counts").json()["types"] == {"1:1": 2, "1:n": 1, "n:1": 0, "n:m": 0}
    assert "1 were queued as likely to be missing" in lead.archive()["DATASHEET.md"].decode()


def test_a_dispute_leaves_a_group_incomplete_and_a_rejection_does_not(project, lead, ann, ben):
    pairs = judged(lead, [ann, ben], LINKS | {"o2 s3": ("similar", "not")})
    group = groups(lead)["o2 s2"]
    assert (group["complete"], group["unjudged"], group["disputed"]) == (False, 0, 1)
    assert lead.call("api-missing-links").json() == {"queued": 0}
    lead.decide(pairs["o2 s3"], "not")
    assert completeness(lead)["o2 s2"]


def test_documents_submitted_side_by_side_lack_nothing(project, lead, ann, ben):
    upload_rewrites(lead, {"storm": (ORIGINAL, REWRITE)})
    two = Two()
    for person in (ann, ben):
        two.submit(person, {(1, 1): "similar"})
    assert list(completeness(lead).values()) == [True]


def test_the_first_side_comes_first_and_one_document_makes_no_group(project, lead, ann, ben):
    judged(lead, [ann, ben], {"o2 s2": "similar", "o2 s3": "similar", "s1 s4": "similar"})
    project.sides = ["simple", "original"]
    project.save()
    assert {name: group["type"] for name, group in groups(lead).items()} == {"s2 s3 o2": "n:1"}


def test_a_lead_who_judges_is_warned_before_automatic_links(project, lead, ann, ben):
    judged(lead, [ann, ben], {"o1 s1": "similar", "o2 s2": "similar"})
    chances = {"o2 s3": 0.8, "o3 s4": 0.9, "o3 s1": 0.3}
    make_version(project, {ids_of(project, ends): chance for ends, chance in chances.items()})
    judging = Person("judging", project, "lead")
    assert completeness(judging) == {"o1 s1": False, "o2 s2": False}
    assert groups(judging)["o2 s2"]["missing"] is None
    assert "lighthouse lost its copper roof. <a" in judging.page("groups")
    assert "The mayor" not in judging.page("groups")
    assert judging.get("api-groups", made_by="automatic").json()["error"]["code"] == "predictions_unopened"
    assert "The mayor" not in judging.page("groups", automatic="true")
    assert not OpenedPredictions.objects.exists()
    found = groups(judging, automatic="true", confirm="true")
    assert {name: (group["made_by"], group["probability"]) for name, group in found.items()} == {
        "o1 s1": ("verified", 1),
        "o2 s2 s3": ("automatic", 0.8),
        "o3 s4": ("automatic", 0.9),
    }
    assert OpenedPredictions.objects.count() == 1
    to_queue = judging.get("api-group-counts", automatic="true").json()["to_queue"]
    assert judging.call("api-missing-links").json() == {"queued": to_queue}


def test_filters_narrow_the_list_and_the_action(project, lead, ann, ben):
    judged(lead, [ann, ben])
    elsewhere = "held-out" if split_of("storm") == "train" else "train"
    assert len(groups(lead, split=split_of("storm"), document=project.documents.first().pk)) == 3
    assert groups(lead, split=elsewhere) == groups(lead, type="n:m") == groups(lead, topic=10**9) == {}
    assert lead.call("api-missing-links", split=elsewhere).json() == {"queued": 0}
    assert lead.get("api-groups", type="2:2").status_code == 400
    assert "not a valid choice" in lead.page("groups", type="2:2")
