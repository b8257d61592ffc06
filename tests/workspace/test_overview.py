import pytest
from django.urls import reverse

from tests.support.people import Person
from tests.support.rewrites import STORM_LINKS, Two, upload_rewrites
from tests.support.sample import reports


def test_the_overview_leads_from_an_empty_project_to_the_export(project, lead):
    def next_pages(person=lead):
        return [step.page for step in person.get("project").context["steps"]]

    assert next_pages() == ["documents"]
    lead.upload(reports(2))
    assert next_pages() == ["candidates", "people"]
    lead.rank()
    lead.select(count=1)
    ann, ben = (Person(name, project, "annotator") for name in ("ann", "ben"))
    assert (next_pages(), next_pages(ann)) == (["agreement"], ["judge"])
    (pair,) = ann.judge(["similar"])
    ben.judge(["not"])
    assert next_pages() == ["disputes"]
    lead.decide(pair, "similar")
    assert next_pages() == ["export"]


def steps_of(person):
    return [step["page"] for step in person.get("api-overview").json()["steps"]]


@pytest.mark.parametrize("links", [STORM_LINKS, {}])
def test_the_overview_follows_work_side_by_side_and_tells_of_no_link(project, lead, ann, links):
    judging_lead = Person("liv", project, "lead")
    upload_rewrites(lead)
    assert lead.get("api-overview").json()["side_by_side"] is None
    for person in (ann, judging_lead):
        Two().submit(person, links)
    shown = ann.get("api-overview").json()["side_by_side"]
    assert (shown["document_pairs"], shown["complete"], shown["not_begun"]) == (2, 1, 1)
    assert [(each["name"], each["submitted"]) for each in shown["people"]] == [("ann", 1), ("liv", 1)]
    assert (steps_of(lead), steps_of(ann)) == (["comparisons"], ["next-comparison"])
    for person in (lead, judging_lead):
        page = person.page("project")
        assert "1 document pair has yet to be finished" in page
        assert ">Done<" not in page and "judged by you" not in page
    assert "1 of 2 document pairs" in ann.client.get(reverse("projects")).text

    judging_lead.agreement()
    for person in (ann, judging_lead):
        Two("library").submit(person, {})
    assert [steps_of(person) for person in (lead, judging_lead, ann)] == [
        ["export"],
        ["disputes"],
        ["agreement"],
    ]


def test_an_empty_queue_is_not_done_while_documents_wait(project, lead, ann, ben):
    upload_rewrites(lead)
    lead.rank(scope="cross-side")
    lead.select(count=1)
    for person in (ann, ben):
        person.judge(["not"])
    assert ">Done<" in lead.page("project")
    for person in (ann, ben):
        Two().submit(person, {})
    assert steps_of(lead) == ["comparisons", "export"]
    assert ">Done<" not in lead.page("project")


def test_deleting_a_document_does_not_hide_that_the_work_is_done(queued, lead, ann, ben):
    for person in (ann, ben):
        person.judge(["not"] * 30)
    lead.submit("delete-document", queued.documents.first().pk, judgments=60)
    assert steps_of(lead) == ["export", "candidates"]
    assert "have not been ranked" not in lead.page("project")
