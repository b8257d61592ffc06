import io

import pytest

from annotation.candidates.imports.importing import start_import
from annotation.models import Pair
from jobs.running import run_ready_jobs
from tests.support.judged import assert_slots_add_up
from tests.support.own_models import two_reports
from tests.support.people import Person


def gold(project, rows):
    upload = start_import(project=project, kind="gold", file=("gold.csv", io.BytesIO(b"a,b,label\n" + rows)))
    run_ready_jobs()
    return upload.pk


@pytest.fixture
def imported(project, lead):
    two_reports(lead)
    return gold(project, b"x:1,y:1,yes\nx:2,y:2,yes\nx:3,y:3,no\n")


def test_they_go_only_to_those_who_never_saw_their_labels(imported, project, lead, ann, ben, cat):
    importer = Person("importer", project, "lead")
    cat.agreement()
    assert lead.decide(Pair.objects.get(a__name="x:3").pk, "not").status_code == 201
    askable = lead.get("api-ask-the-team").json()
    assert (askable["pairs"], askable["by_annotator"]) == (2, {"ann": 2, "ben": 2, "cat": 0, "importer": 2})
    assert "Pairs put to the team: 2." in importer.submit("ask-the-team", knows_labels="true", count="")
    assert (cat.batch(), importer.batch(), project.pairs.complete().count()) == ([], [], 1)
    for person in (ann, ben):
        assert len(person.judge(["not", "not"])) == 2
    assert set(Pair.objects.values_list("outcome", "settled_by")) == {
        ("not", "votes"),
        ("not", "adjudicated"),
    }
    assert lead.call("api-ask-the-team").json()["error"]["code"] == "nothing_to_ask"


def test_a_sample_of_one_import_stays_the_teams_when_it_is_undone(imported, project, lead, ann):
    gold(project, b"x:4,y:4,yes\n")
    assert "fewer may be asked" in lead.page("ask-the-team", upload=imported)
    assert lead.call("api-ask-the-team", upload=imported, count=2).json() == {"pairs": 2}
    (begun,) = ann.judge(["similar"])
    assert lead.get("api-undo-import", imported).json()["taken"] == 1
    lead.call("api-undo-import", imported)
    assert dict(Pair.objects.values_list("pk", "votes_needed")) == {
        begun: 2,
        Pair.objects.get(a__name="x:4").pk: 0,
    }
    assert_slots_add_up(project)
