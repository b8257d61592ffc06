"""Answers for a request that the server can't take. They need no database, as it may be the trouble."""

from dataclasses import dataclass

from django.conf import settings
from django.http import HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from corpora.readers import Limits


@dataclass(frozen=True)
class Refusal:
    status: int
    code: str
    title: str
    message: str

    def response(self, path: str) -> HttpResponse:
        headers = {"Cache-Control": "no-store"} | ({"Retry-After": "5"} if self.status == 503 else {})
        if path.startswith("/api/"):
            error = {"code": self.code, "message": self.message, "fields": {}}
            return JsonResponse({"error": error}, status=self.status, headers=headers)
        page = render_to_string("refusal.html", {"refusal": self})
        return HttpResponse(page, status=self.status, headers=headers)


def database_away() -> Refusal:
    message = _("The database can't be used just now. What was saved before is safe. Try again in a moment.")
    return unavailable(message)


def unavailable(message: str) -> Refusal:
    return Refusal(503, "unavailable", _("Back in a moment"), message)


def disk_full() -> Refusal:
    message = _("The server's disk is full, so this was not saved. Once an admin has made room, try again.")
    return Refusal(507, "disk_full", _("No room on the server"), message)


def already_sent() -> Refusal:
    message = _(
        "This form was sent before, and has had no answer yet. Go back and reload to see if it took effect."
    )
    return Refusal(409, "already_sent", _("Already sent"), message)


def upload_too_large() -> Refusal:
    return _too_large(str(Limits.from_environment().refusal("upload_bytes")))


def too_many_files() -> Refusal:
    message = _(
        "More than %s files were sent at once, the limit set by MONALIGN_MAX_UPLOAD_FILES. Zip them first."
    )
    return _too_large(message % f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES:,}")


def request_too_large() -> Refusal:
    message = _(
        "Files aside, the request holds more than %s bytes, the limit set by MONALIGN_MAX_REQUEST_BYTES."
    )
    return _too_large(message % f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,}")


def _too_large(message: str) -> Refusal:
    return Refusal(413, "too_large", _("Too much at once"), message)
