"""A form that is sent twice acts once, and the second sending gets the answer of the first.

Each form that is drawn has a random `once` field. One that comes without it, as from a script, always acts.
A receipt is stored as a session, as it holds cookies: those expire, and stay out of backups.
"""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django import template
from django.conf import settings
from django.contrib.sessions.backends.base import CreateError, UpdateError
from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import salted_hmac
from django.utils.html import format_html_join

from monalign import refusals

register = template.Library()

_KEPT_FOR = timedelta(days=1)
_WAIT_SECONDS = 30
_PAUSE_SECONDS = 0.05


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    """Takes the place of Django's tag, so that no form can forget the field."""
    fields = {"csrfmiddlewaretoken": context.get("csrf_token", ""), "once": secrets.token_hex(16)}
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', fields.items())


class OnceMiddleware:
    """It stands outside the middleware that sets cookies. Where no receipt can be stored, the form acts."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if hasattr(request, "receipt"):
            with suppress(DatabaseError, UpdateError):
                _note_answer(request.receipt, response)
        return response

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        if "once" in request.POST:
            with suppress(DatabaseError):
                return _earlier_answer(request)
        return None


def _earlier_answer(request: HttpRequest) -> HttpResponse | None:
    """None if this sending is the one to act. Otherwise it waits for that one's answer."""
    key, deadline = _key_of(request), time.monotonic() + _WAIT_SECONDS
    SessionStore.clear_expired()
    while time.monotonic() < deadline:
        receipt = SessionStore(key)
        if not receipt.exists(key):
            with suppress(CreateError):
                receipt.save(must_create=True)
                request.receipt = receipt  # type: ignore[attr-defined]
                return None
        elif "location" in receipt:
            response = HttpResponseRedirect(receipt["location"])
            # A browser drops the first answer, and with it a new sign-in and any message.
            response.cookies.load(receipt["cookies"])
            return response
        time.sleep(_PAUSE_SECONDS)
    return refusals.already_sent().response(request.path)


def _key_of(request: HttpRequest) -> str:
    """The same browser, the same form and the same values."""
    cookies = [
        request.COOKIES.get(name) for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)
    ]
    files = [(file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
    sent = [cookies, request.get_full_path(), list(request.POST.lists()), files]
    return salted_hmac(__name__, repr(sent), algorithm="sha256").hexdigest()[:40]


def _note_answer(receipt: SessionStore, response: HttpResponse) -> None:
    """A form that has acted redirects, or names a page in `Content-Location`. Any other may come again."""
    if location := response.get("Location") or response.get("Content-Location"):
        receipt.update({"location": location, "cookies": response.cookies.output(header="", sep="; ")})
        receipt.set_expiry(_KEPT_FOR)
        receipt.save()
    else:
        receipt.delete()
