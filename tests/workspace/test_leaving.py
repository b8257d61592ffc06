"""People who are demoted, removed or deactivated."""

import pytest
from django.test import Client
from django.urls import reverse

from annotation.models import Assignment
from corpora.archiving import set_archived
from tests.support.judged import annotator_of
from tests.support.people import PASSWORD, Person


def deactivate(person):
    address = reverse("admin:accounts_user_change", args=[person.user.pk])
    root = Person(f"admin-for-{person.name}", admin=True)
    assert root.client.post(address, {"username": person.name}).status_code == 302


WAYS = {
    "removed": lambda lead, person: lead.submit("remove-member", person.member.pk),
    "deactivated": lambda lead, person: deactivate(person),
    "only leading": lambda lead, person: lead.submit("change-member", person.member.pk, role="lead"),
}


def invitation(lead, role):
    return lead.call("api-invitations", role=role).json()["token"]


def join(person, token):
    return person.client.post(reverse("api-join", args=[token])).status_code


def join_with_a_new_account(token):
    fields = {"username": "again", "password1": PASSWORD, "password2": PASSWORD}
    return Client().post(reverse("join", args=[token]), fields).status_code


def test_no_earlier_link_undoes_a_demotion(project, lead, ann):
    other = Person("other", project, "lead")
    own, for_annotators = invitation(other, "lead"), invitation(lead, "annotator")
    lead.submit("change-member", ann.member.pk, role="annotator")
    assert len(lead.get("api-invitations").json()["results"]) == 2
    assert "no longer a lead" in lead.submit("change-member", other.member.pk, role="annotator")
    assert (join(other, own), join_with_a_new_account(own), join(other, for_annotators)) == (404, 404, 200)
    assert other.get("people").status_code == 403
    assert join(other, invitation(lead, "lead")) == other.get("people").status_code == 200


@pytest.mark.parametrize("way", ["removed", "deactivated"])
def test_no_earlier_link_lets_back_in_someone_who_left(project, lead, ann, way):
    tokens = [invitation(lead, role) for role in ("annotator", "lead")]
    WAYS[way](lead, ann)
    assert [join_with_a_new_account(token) for token in tokens] == [404, 404]
    assert 200 not in [join(ann, token) for token in tokens]
    assert join_with_a_new_account(invitation(lead, "annotator")) == 302


@pytest.mark.parametrize("way", WAYS)
def test_whoever_stops_judging_holds_nothing_and_is_not_waited_for(queued, lead, ann, ben, cat, way):
    ann.judge(["not"] * 30)
    assert len(ben.batch()) == 30
    WAYS[way](lead, ben)
    people = lead.get("api-status").json()["people"]
    assert [(each["name"], each["left"], each["waits_on"]) for each in people] == [
        ("ann", 0, {"cat": 30}),
        ("cat", 30, {}),
    ]
    assert "Nobody here can" not in lead.page("project")
    given = {"topic": queued.topics.get().pk, "annotators": [annotator_of(ben).pk]}
    assert lead.call("api-topic-plan", give=[given]).status_code == 400
    WAYS[way](lead, cat)
    (alone,) = lead.get("api-status").json()["people"]
    assert (alone["waits_on"], alone["waits_on_someone_new"]) == ({}, 30)
    page = lead.page("project")
    assert "someone new, 30 pairs" in page and "needs more people" in page and ">nobody<" not in page


def test_a_deactivated_account_is_marked_and_is_no_remaining_lead(project, lead):
    deactivate(Person("other", project, "lead"))
    assert lead.page("people").count(">Deactivated<") == 1
    assert [each["active"] for each in lead.get("api-members").json()["results"]] == [True, False]
    assert "needs a lead" in lead.submit("remove-member", lead.member.pk)


def test_an_archived_project_frees_their_pairs_once_it_is_restored(queued, lead, ann):
    ann.batch(3)
    set_archived(project=queued, archived=True)
    lead.submit("remove-member", ann.member.pk)
    assert Assignment.objects.count() == 3
    set_archived(project=queued, archived=False)
    assert not Assignment.objects.exists()
