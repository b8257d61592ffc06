import re

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from accounts.models import ApiToken
from tests.support.people import Person


def new_token(person):
    page = person.client.post(reverse("account"), {"name": "<script>"})
    assert "no-store" in page["Cache-Control"]
    return re.search(r'value="(monalign_[\w-]+)"', page.text)[1]


def program(secret):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_once_stored_hashed_and_works_until_revoked(queued, ann):
    secret = new_token(ann)
    page = ann.client.get(reverse("account")).text
    assert secret not in page + str(ApiToken.objects.values().get()) + str(dict(ann.client.session))
    assert "&lt;script&gt;" in page
    assert program(secret).post(ann.url("api-queue")).json()["held"] == ann.batch(20)
    token = ApiToken.objects.get()
    assert token.last_used_at is not None
    ann.client.post(reverse("revoke-token", args=[token.pk]))
    refusal = program(secret).post(ann.url("api-queue"))
    assert (refusal.status_code, refusal["WWW-Authenticate"]) == (401, "Bearer")
    assert refusal.json()["error"]["code"] == "bad_token"


def test_a_token_opens_no_page_and_ends_with_its_account(ann):
    client = program(new_token(ann))
    assert client.get(reverse("account")).status_code == 302
    ann.user.is_active = False
    ann.user.save()
    assert client.get(ann.url("api-votes")).status_code == 401


@pytest.mark.parametrize("secret", ["", "two words", "é", "monalign_unknown"])
def test_a_bad_token_is_not_made_good_by_a_sign_in(ann, secret):
    assert (
        ann.client.get(ann.url("api-votes"), headers={"Authorization": f"Bearer {secret}"}).status_code == 401
    )


@pytest.mark.parametrize("way", ["admin", "command"])
def test_a_password_that_another_sets_revokes_the_tokens(ann, ben, monkeypatch, way):
    own, others, password = program(new_token(ann)), program(new_token(ben)), "another long one"
    if way == "admin":
        root = Person("root", admin=True)
        address = reverse("admin:auth_user_password_change", args=[ann.user.pk])
        root.client.post(address, {"password1": password, "password2": "mistyped"})
        assert own.get(ann.url("api-votes")).status_code == 200
        root.client.post(address, {"password1": password, "password2": password})
    else:
        monkeypatch.setattr("getpass.getpass", lambda prompt: password)
        call_command("changepassword", "ann")
    assert [each.get(ann.url("api-votes")).status_code for each in (own, others)] == [401, 200]
    assert Client().login(username="ann", password=password)
