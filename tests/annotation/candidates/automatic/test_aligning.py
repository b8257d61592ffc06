"""Aligning the rest, its versions, and how it fares with the other features."""

import numpy as np
import pytest

from annotation.candidates.automatic import aligning
from annotation.candidates.automatic.links import predictions
from annotation.candidates.automatic.sending import send_to_people
from annotation.candidates.automatic.versions import current_version
from annotation.models import PREDICTION, AutomaticRun, Pair
from annotation.team.resegmenting.changes import split_segment
from corpora.models import Segment
from jobs.control import cancel, retry
from jobs.models import Job
from jobs.running import run_next_job, run_ready_jobs
from tests.support.automatic import make_version
from tests.support.rewrites import Two, upload_rewrites
from tests.support.transfer import bring_in, file_of, tables_of, take

pytestmark = pytest.mark.postgres


def predicted(project):
    """By the segments' names, less what the complete pairs decide."""
    names = dict(project.segments.values_list("pk", "name"))
    found = predictions(current_version(project), project.pairs.complete())
    return {(names[a], names[b]): chance for _topic, rows in found for a, b, chance in rows.tolist()}


def stored(project):
    topics = current_version(project).run.topics.all()
    return {row[:2] for each in topics for row in np.frombuffer(each.data, PREDICTION).tolist()}


def put(project, ends, *votes):
    send_to_people(project=project, ends=[ends])
    for person, label in votes:
        person.judge([label])
    return Pair.objects.get(a=ends[0], b=ends[1])


def test_predictions_are_no_queue_rows_and_identical_texts_are_no_predictions(rewrites, lead):
    lead.submit("automatic")
    assert predicted(rewrites)["storm-original-0", "storm-rewrite-0"] > 0.5
    (copy,) = rewrites.pairs.all()
    assert copy.settled_by == "identical"
    assert copy.ends not in stored(rewrites)


def test_parts_give_what_one_job_gives(rewrites, lead, ann, ben, monkeypatch):
    library = Two("library")
    put(rewrites, (library.first[1], library.second[1]), (ann, "similar"), (ben, "similar"))
    lead.submit("automatic")
    whole = predicted(rewrites)
    monkeypatch.setattr(aligning, "SEGMENTS_IN_A_PART", 1)
    lead.submit("automatic")
    assert Job.objects.filter(kind="align-topics", state="done").count() == 2
    assert (current_version(rewrites).number, predicted(rewrites)) == (2, whole)
    assert AutomaticRun.objects.count() == 1


def test_it_learns_from_settled_pairs_alone(rewrites, lead, ann, ben):
    lead.submit("automatic")
    before, storm = predicted(rewrites), Two()
    disputed = put(rewrites, (storm.first[1], storm.second[3]), (ann, "similar"), (ben, "not"))
    waiting = put(rewrites, (storm.first[0], storm.second[0]), (ann, "not"))
    lead.submit("automatic")
    assert (current_version(rewrites).run.labels, predicted(rewrites)) == (0, before)
    ben.judge(["not"])
    assert before.keys() - predicted(rewrites).keys() == {("storm-original-0", "storm-rewrite-0")}
    lead.decide(waiting.pk, "similar")
    lead.submit("automatic")
    assert current_version(rewrites).run.labels == 1
    assert waiting.ends not in stored(rewrites)
    lead.decide(disputed.pk, "not")
    assert lead.get("api-automatic").json()["changes"]["pairs"] == 1


def test_what_all_left_unlinked_side_by_side_overrules_and_teaches(rewrites, lead, ann, ben):
    lead.submit("automatic")
    Two("library").submit(ann, {(1, 1): "similar"})
    assert ("library-original-0", "library-rewrite-0") in predicted(rewrites)
    Two("library").submit(ben, {(1, 1): "similar"})
    assert all(a.startswith("storm") for a, _b in predicted(rewrites))
    lead.submit("automatic")
    assert current_version(rewrites).run.labels == 4


def test_a_cancelled_job_leaves_the_version_and_can_be_tried_again(rewrites, lead, monkeypatch):
    lead.submit("automatic")
    before = predicted(rewrites)
    monkeypatch.setattr(aligning, "SEGMENTS_IN_A_PART", 1)
    job = Job.objects.get(pk=lead.call("api-automatic").json()["job"])
    assert lead.call("api-automatic").json()["error"]["code"] == "busy"
    assert run_next_job() and run_next_job()
    cancel(job)
    run_ready_jobs()
    assert (current_version(rewrites).number, predicted(rewrites)) == (1, before)
    assert "Try again" in lead.page("automatic")
    retry(job)
    run_ready_jobs()
    assert (current_version(rewrites).number, predicted(rewrites)) == (2, before)


def test_a_frozen_version_is_kept_and_one_click_away(rewrites, lead):
    lead.submit("automatic")
    lead.submit("automatic-freeze", 1)
    lead.submit("automatic-threshold", threshold=0.9)
    assert "Go back to version 1" in lead.submit("automatic")
    kept = lead.get("api-automatic-versions").json()["results"]
    assert [(each["number"], each["threshold"] == 0.9) for each in kept] == [(3, True), (1, False)]
    assert "has just changed" in lead.submit("automatic-return", 2)
    assert "Go back to version 3" in lead.submit("automatic-return", 1)
    assert lead.call("api-automatic-versions", threshold=0).status_code == 400


def test_changed_documents_lose_their_links_until_it_aligns_again(rewrites, lead):
    lead.submit("automatic")
    assert lead.get("api-automatic").json()["changes"] == {"segments": False, "pairs": 0}
    split_segment(member=lead.member, segment=Segment.objects.get(name="storm-original-0"), at=[14])
    lead.submit("delete-document", Two("library").documents[1], judgments=0)
    assert all(a.startswith("storm") and a != "storm-original-0" for a, _b in predicted(rewrites))
    upload_rewrites(lead, {"zoo": (["The old zoo gets two young pandas."], ["The zoo gets two pandas."])})
    assert "Align again to include them" in lead.page("automatic")
    assert "Align again to include them" not in lead.submit("automatic")
    assert ("zoo-original-0", "zoo-rewrite-0") in predicted(rewrites)


def test_a_project_file_carries_the_versions(rewrites, lead):
    lead.submit("goal", goal="large", hours=0)
    lead.submit("automatic")
    before, figures = predicted(rewrites), lead.get("api-automatic").json()
    content = take(lead)
    damaged = {label: rows for label, rows in tables_of(content).items() if rows}
    damaged["annotation.AutomaticRun"][0]["model"]["other_models"] = 7
    assert "AutomaticRun" in bring_in(lead, file_of(damaged)) and lead.project is None
    bring_in(lead, content)
    assert (predicted(lead.project), lead.project.goal) == (before, "large")
    assert lead.get("api-automatic").json() == figures | {"job": None}


def test_a_link_that_is_sent_to_people_comes_first_and_is_overruled(rewrites, lead, ann, ben):
    lead.submit("goal", goal="verified", hours=0.02)
    storm = Two()
    a, b = storm.first[3], storm.second[3]
    make_version(rewrites, {(a, b): 0.8})
    assert lead.call("api-send-to-people", pairs=[{"a": b, "b": a}]).status_code == 204
    for person in (ann, ben):
        assert person.judge(["not"]) == [Pair.objects.get(a=a, b=b).pk]
    assert predicted(rewrites) == {}
    for other in (a, Two("library").first[0], 10**6):
        assert lead.call("api-send-to-people", pairs=[{"a": a, "b": other}]).status_code == 400
