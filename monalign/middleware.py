"""Turns a passed limit, a full disk and an absent database into answers that say so."""

import logging
import re
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse

from common.disk import is_full, make_room, require_room
from common.errors import Unavailable
from common.outages import is_disk_full, is_outage, summary
from monalign import refusals

logger = logging.getLogger(__name__)

# The routes whose forms work on a full disk: signing in, exporting, and deleting, which waits for jobs.
_ALWAYS = re.compile(r"login|logout|(api-)?(project-file|cancel-.*|.*-cancel)|(delete|discard)-.*")


class RefusalMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        """Reads a form before the CSRF check does, where a refusal would be a bare 400."""
        if is_full():
            if _saves_something_new(request):
                return refusals.disk_full().response(request.path)
            make_room()
        try:
            _read_body(request)
        except Exception as error:
            if response := self.process_exception(request, error):
                return response
            raise
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = _refusal_for(error)
        if refusal is None:
            return None
        if not is_full():  # The sweeper says that once.
            logger.warning("%s: %s", refusal.title, summary(error))
        return refusal.response(request.path)


def _saves_something_new(request: HttpRequest) -> bool:
    route = getattr(request.resolver_match, "url_name", None) or ""
    return request.method in ("POST", "PUT", "PATCH") and not _ALWAYS.fullmatch(route)


def _read_body(request: HttpRequest) -> None:
    length = request.META.get("CONTENT_LENGTH") or ""
    size = int(length) if str(length).isdecimal() else 0
    if request.content_type == "multipart/form-data":
        if request.FILES:
            require_room(size)
    elif size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        # The API's parsers read the stream, where Django's own check does not apply.
        raise RequestDataTooBig(f"{size} bytes")
    else:
        len(request.POST)


def _refusal_for(error: Exception) -> refusals.Refusal | None:
    if isinstance(error, TooManyFilesSent | TooManyFieldsSent):
        return refusals.too_many_files()
    if isinstance(error, RequestDataTooBig):
        return refusals.request_too_large()
    if isinstance(error, Unavailable):
        return refusals.unavailable(str(error))
    if is_disk_full(error):
        return refusals.disk_full()
    return refusals.database_away() if is_outage(error) else None
