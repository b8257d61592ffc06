import pytest

from corpora.archiving import set_archived
from corpora.models import Project
from jobs.running import run_ready_jobs
from tests.support.people import Person
from tests.support.scripts import Script

TABLE = """id,topic,side,date,licence,desk,text
wall,storm,first,2025-11-10,CC BY,north,"The sea wall broke.

Boats were sinking."
ferry,storm,second,2025-11-12,,south,The ferry sank near the wall.
vote,poll,first,,,,The town voted.
"""


@pytest.fixture
def api(lead):
    return Script(lead)


def test_a_project_is_made_listed_and_changed(api, ann):
    made = api("POST", "/projects/", name="Flut", language="de", with_partial=True, annotates=False)
    assert made["membership"] == {"role": "lead", "annotates": False}
    assert "Choose partial" in made["guidelines"]
    assert api.listed("/projects/", "name") == ["Flut", "Storm"]
    assert api.listed("/projects/?language=de", "id") == [made["id"]]
    assert Script(ann).listed("/projects/", "name") == ["Storm"]
    assert Script(Person("root", admin=True)).listed("/projects/", "membership") == [None, None]
    changed = api("PATCH", f"/projects/{made['id']}/", unit="sentence")
    assert changed == made | {"unit": "sentence"}
    assert Script(ann).refused("PATCH", "", name="Mine") == (403, "permission_denied")


def test_settings_that_the_page_fixes_are_refused(api, queued):
    for change in ({"language": "de"}, {"unit": "sentence"}, {"with_partial": True}):
        assert api.refused("PATCH", "", name="Lost", **change) == (409, "fixed")
    assert Project.objects.get().name == "Storm"
    assert api("PATCH", "", name="Flood", language="en")["name"] == "Flood"


def test_inviting_joining_changing_and_removing(api, project, lead):
    invitation, newcomer = api("POST", "invitations/"), Script(Person("dan", project))
    assert newcomer.refused("GET", "") == (404, "not_found")
    assert newcomer("GET", f"/join/{invitation['token']}/")["project_name"] == "Storm"
    assert newcomer("POST", f"/join/{invitation['token']}/")["membership"]["role"] == "annotator"
    (dan,) = api.listed("members/?role=annotator", "id")
    assert api.refused("PATCH", f"members/{lead.member.pk}/", role="annotator") == (409, "last_lead")
    assert newcomer.refused("PATCH", f"members/{dan}/", role="lead") == (403, "permission_denied")
    assert api("PATCH", f"members/{dan}/", role="lead")["annotates"] is True
    assert api("PATCH", f"members/{dan}/", annotates=False)["role"] == "lead"
    api("DELETE", f"members/{dan}/")
    assert newcomer.refused("POST", f"/join/{invitation['token']}/") == (404, "not_found")
    second = api("POST", "invitations/", role="lead")
    assert api.listed("invitations/", "link") == [second["link"]]
    api("DELETE", f"invitations/{second['id']}/")
    assert api.listed("invitations/", "link") == []


def test_people_can_be_shut_out_of_an_archived_project_but_not_let_in(api, project, ann):
    invitation, member = api("POST", "invitations/"), f"members/{ann.member.pk}/"
    set_archived(project=project, archived=True)
    assert api.refused("POST", "invitations/") == (409, "archived")
    assert api.refused("PATCH", member, role="lead") == (409, "archived")
    api("DELETE", member)
    api("DELETE", f"invitations/{invitation['id']}/")
    assert (api.listed("members/", "role"), api.listed("invitations/", "id")) == (["lead"], [])


def test_documents_and_segments_are_found_by_each_filter(api, lead):
    lead.upload({"news.csv": TABLE})
    lead.preview({"waiting.txt": "Not yet confirmed."})
    (storm,) = api("GET", "topics/?name=storm")["results"]
    assert storm["documents"] == 2
    for query, names in {
        "": ["wall", "ferry", "vote"],
        f"topic={storm['id']}&side=first": ["wall"],
        "date_from=2025-11-11": ["ferry"],
        "date_to=2025-11-11": ["wall"],
        "q=cc+by": ["wall"],
        "name=vote": ["vote"],
        "search=walls": ["wall", "ferry"],
        "search=walls&side=second": ["ferry"],
        "restricted=true": [],
    }.items():
        assert api.listed(f"documents/?{query}", "name") == names, query
    assert api.listed("segments/?search=sink", "text") == ["Boats were sinking."]
    assert api("GET", f"segments/?topic={storm['id']}")["count"] == 3

    wall = api("GET", f"documents/{api.listed('documents/', 'id')[0]}/")
    assert (wall["extra"], wall["segments"], wall["topic_name"]) == ({"desk": "north"}, 2, "storm")
    segments = api("GET", f"segments/?document={wall['id']}")["results"]
    assert [wall["text"][each["start"] : each["end"]] for each in segments] == [
        "The sea wall broke.",
        "Boats were sinking.",
    ]


def test_only_a_lead_marks_a_document(api, queued, ann):
    first = queued.documents.earliest("pk").pk
    assert Script(ann).refused("PATCH", f"documents/{first}/", restricted=True) == (403, "permission_denied")
    assert api("PATCH", f"documents/{first}/", restricted=True)["restricted"] is True
    assert api.listed("documents/?restricted=true", "id") == [first]
    assert api("GET", "documents/?restricted=false")["count"] == 3


@pytest.mark.parametrize("as_admin", [False, True])
def test_a_job_is_cancelled_and_tried_again(api, queued, as_admin):
    job = api.send("POST", "rankings/").json()["job"]
    api, jobs = (Script(Person("root", admin=True)), "/jobs/") if as_admin else (api, "jobs/")
    assert api.listed(f"{jobs}?active=true", "id") == [job]
    assert api.refused("POST", f"{jobs}{job}/retry/") == (409, "not_failed")
    assert api("POST", f"{jobs}{job}/cancel/")["state"] == "cancelled"
    assert api.refused("POST", f"{jobs}{job}/cancel/") == (409, "job_ended")
    assert api.listed(f"{jobs}?state=cancelled&kind=rank", "id") == [job]
    assert api("POST", f"{jobs}{job}/retry/")["state"] == "queued"
    run_ready_jobs()
    assert api("GET", f"{jobs}{job}/")["state"] == "done"
