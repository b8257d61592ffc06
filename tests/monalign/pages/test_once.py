import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection
from django.test import Client
from django.urls import reverse

from accounts.forms import NewAccountForm
from accounts.models import ApiToken, User
from corpora.models import Invitation, Project
from corpora.projects import invite
from jobs.running import run_ready_jobs
from monalign.pages import once
from tests.support.people import PASSWORD

NEW_ACCOUNT = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}


def hidden_fields(client, address):
    return dict(re.findall(r'name="(csrfmiddlewaretoken|once)" value="(\w+)"', client.get(address).text))


def twin_of(client):
    """The same browser, which has not yet had an answer."""
    twin = Client(enforce_csrf_checks=True)
    twin.cookies = deepcopy(client.cookies)
    return twin


def test_a_form_that_is_sent_twice_acts_once(queued, lead):
    def send_twice(address, fields):
        hidden = hidden_fields(lead.client, reverse("account"))
        first, second = (twin_of(lead.client).post(address, hidden | fields()) for _ in range(2))
        run_ready_jobs()
        assert (first.status_code, second.status_code, first.url) == (302, 302, second.url)
        assert first.cookies == second.cookies

    new = {"name": "New", "language": "en", "unit": "paragraph", "min_words": 0}
    send_twice(reverse("new-project"), lambda: new)
    send_twice(lead.url("select"), lambda: {"by": "count", "count": 5})
    send_twice(lead.url("upload"), lambda: {"files": SimpleUploadedFile("a.txt", b"Rain fell.")})
    assert (Project.objects.count(), queued.pairs.count(), queued.uploads.count()) == (2, 35, 2)


def test_other_values_a_form_drawn_anew_and_a_script_all_act(lead):
    one, other = (hidden_fields(lead.client, lead.url("people")) for _ in range(2))
    script = {"csrfmiddlewaretoken": one["csrfmiddlewaretoken"]}
    for hidden, role in [
        (one, "lead"),
        (one, "annotator"),
        (other, "lead"),
        (script, "lead"),
        (script, "lead"),
    ]:
        assert twin_of(lead.client).post(lead.url("invite"), hidden | {"role": role}).status_code == 302
    assert Invitation.objects.count() == 5


def test_a_reload_makes_no_second_token_and_stores_no_secret(ann):
    address = reverse("account")
    hidden = hidden_fields(ann.client, address)
    for _ in range(2):
        assert "This field is required" in ann.client.post(address, hidden).text
    first, second = (ann.client.post(address, hidden | {"name": "x"}, follow=True).text for _ in range(2))
    assert 'value="monalign_' in first and 'value="monalign_' not in second and "made already" in second
    assert ApiToken.objects.count() == 1
    assert "monalign_" not in str(
        [each.get_decoded() for each in SessionStore.get_model_class().objects.all()]
    )


def test_joining_twice_at_once_signs_in_whichever_answer_arrives(transactional_db, project):
    address, client = invite(project=project, role="annotator").get_absolute_url(), Client()
    fields = hidden_fields(client, address) | NEW_ACCOUNT

    def join(twin):
        try:
            return twin.post(address, fields, follow=True).request["PATH_INFO"]
        finally:
            connection.close()

    with ThreadPoolExecutor() as threads:
        assert set(threads.map(join, [twin_of(client) for _ in range(3)])) == {project.get_absolute_url()}
    assert project.members.count() == 1
    # Another browser can't be handed that sign-in.
    assert Client(enforce_csrf_checks=True).post(address, fields).status_code == 403


def test_a_name_that_is_taken_at_the_last_moment_is_an_error_on_the_form(db):
    form = NewAccountForm(NEW_ACCOUNT)
    assert form.is_valid()
    User.objects.create(username="new")
    assert form.make_account() is None and "already exists" in form.errors["username"][0]


@pytest.mark.parametrize(("fault", "second", "made"), [("no answer", 409, 1), ("no room", 302, 2)])
def test_a_receipt_that_cannot_be_stored_fails_no_form(lead, monkeypatch, fault, second, made):
    def fail(*arguments, **options):
        raise OperationalError("database or disk is full")

    fields = hidden_fields(lead.client, lead.url("people")) | {"role": "lead"}
    monkeypatch.setattr(*((once, "_note_answer") if fault == "no answer" else (SessionStore, "save")), fail)
    assert lead.client.post(lead.url("invite"), fields).status_code == 302
    monkeypatch.setattr(once, "_WAIT_SECONDS", 0.1)
    assert lead.client.post(lead.url("invite"), fields).status_code == second
    assert Invitation.objects.count() == made
