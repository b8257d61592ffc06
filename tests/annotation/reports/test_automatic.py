"""An automatic alignment's figures, and who sees its single links."""

import json

import pytest
from django.utils import timezone

from annotation.candidates.automatic.sending import send_to_people
from annotation.models import OpenedPredictions
from corpora.models import Goal
from tests.support.automatic import make_version
from tests.support.people import Person, rows_of
from tests.support.replay import replayed
from tests.support.rewrites import Two, upload_rewrites

CHANCES = {(0, 0): 0.9, (2, 1): 0.8, (2, 2): 0.7, (1, 3): 0.1, (3, 3): 0.6}


@pytest.fixture
@replayed
def storm(project, lead):
    upload_rewrites(lead)
    two = Two()
    make_version(project, {(two.first[a], two.second[b]): chance for (a, b), chance in CHANCES.items()})
    return two


def settle(storm, place, label, *people):
    send_to_people(project=people[0].project, ends=[(storm.first[place[0]], storm.second[place[1]])])
    for person in people:
        person.judge([label])


def drawn(storm, person, **query):
    links = person.get("api-automatic-links", *reversed(storm.documents), **query).json()["links"]
    return {(storm.first.index(each["a"]), storm.second.index(each["b"])): each for each in links}


def test_the_figures_are_those_of_a_count_by_hand(storm, lead, ann, ben):
    for place, label in {(0, 0): "similar", (2, 1): "similar", (3, 3): "not"}.items():
        settle(storm, place, label, ann, ben)
    figures = lead.get("api-automatic").json()["figures"]
    groups = {each["source"]: (each["links"], *each["groups"].values()) for each in figures["sources"]}
    assert (groups["people"], groups["automatic"]) == ((2, 1, 0, 0, 0), (1, 0, 1, 0, 0))
    assert figures["effect"] == pytest.approx(
        {"threshold": 0.5, "links": 1, "expected_precision": 0.7, "expected_recall": 2.7 / 2.8}
    )
    assert [(band["low"], band["links"]) for band in figures["bands"]] == [
        (0.97, 0),
        (0.9, 0),
        (0.7, 1),
        (0.5, 0),
    ]
    assert figures["choices"][-1]["expected_precision"] is None
    assert "3 links in all" in lead.page("automatic")
    sources = {place: each["source"] for place, each in drawn(storm, lead).items()}
    assert sources == {(0, 0): "people", (1, 3): "possible", (2, 1): "people", (2, 2): "automatic"}


def test_a_lead_who_judges_sees_aggregates_until_they_heed_the_warning(storm, project):
    liv = Person("liv", project, "lead")
    assert "finish the checks of precision and recall first" in liv.page("automatic")
    listed = [liv.page("automatic-list", q=name) for name in ("", "LIBRARY-re")]
    assert [(page.count(">storm-original<"), page.count(">library-original<")) for page in listed] == [
        (1, 1),
        (0, 1),
    ]
    warned = liv.page("automatic-documents", *storm.documents)
    assert "Measure the precision first" in warned and "sea wall" not in warned
    assert liv.get("api-automatic-links", *storm.documents).json()["error"]["code"] == "predictions_unopened"
    assert not OpenedPredictions.objects.exists()
    assert "sea wall" in liv.submit("automatic-documents", *storm.documents)
    assert list(OpenedPredictions.objects.values_list("topic__name", flat=True)) == ["storm"]
    assert liv.get("api-automatic-links", *Two("library").documents).status_code == 409


def test_the_drawing_tells_a_judge_nothing_of_open_pairs(storm, project, lead, ann):
    liv = Person("liv", project, "lead")
    before = drawn(storm, liv, confirm="true")
    storm.propose(ann, 0, 0)
    assert drawn(storm, liv) == before
    assert drawn(storm, lead)[0, 0]["queued"]
    assert OpenedPredictions.objects.count() == 2


def test_a_project_aligned_without_a_ranking_is_led_to_its_check(storm, project, lead, ann, ben):
    def pages():
        return [step["page"] for step in lead.get("api-overview").json()["steps"]]

    assert pages() == ["precision"]
    project.goal = Goal.VERIFIED
    project.save()
    assert pages() == ["candidates"]


def test_an_alignment_without_links_leaves_the_ranking_to_do(project, lead, ann, ben):
    upload_rewrites(lead)
    two = Two()
    make_version(project, {(two.first[0], two.second[0]): 0.1})
    assert [step["page"] for step in lead.get("api-overview").json()["steps"]] == ["candidates"]


def test_an_archived_project_shows_its_alignment_and_keeps_it(storm, project, lead):
    liv = Person("liv", project, "lead")
    project.archived_at = timezone.now()
    project.save()
    assert "sea wall" in liv.submit("automatic-documents", *storm.documents)
    assert lead.call("api-automatic").status_code == 409
    assert lead.call("api-automatic-versions", threshold=0.9).status_code == 409


def test_the_datasheet_counts_the_automatic_links_that_its_archive_holds(storm, lead, ann, ben):
    settle(storm, (0, 0), "similar", ann, ben)
    assert b"This export holds none of them" in lead.archive()["DATASHEET.md"]
    files = lead.archive(automatic="all")
    assert (
        json.loads(files["datasheet.json"])["automatic"]["links"] == len(rows_of(files["automatic.tsv"])) == 3
    )
    assert b"- automatic: 3 links; groups: 1 of type 1:1, 1 of type 1:n" in files["DATASHEET.md"]
    assert b"1 had been suggested by the model" in files["DATASHEET.md"]
