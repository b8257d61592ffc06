import re

import pytest
from django.test import Client
from django.urls import reverse

from accounts.models import ApiToken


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
