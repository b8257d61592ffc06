"""Waitress, set up for Monalign. It takes in a whole request before Django sees any of it."""

import logging
import re
import socket
from contextlib import suppress
from wsgiref.types import WSGIApplication

from django.conf import settings
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server
from waitress.task import ThreadedTaskDispatcher
from waitress.utilities import RequestEntityTooLarge

from common.outages import is_disk_full
from corpora.readers import Limits
from monalign import refusals

logger = logging.getLogger(__name__)

# The headers of the parts that carry one file and its path.
_FORM_BYTES_PER_FILE = 1000
_JUDGING = re.compile(
    r"/api/v1/projects/\d+/(votes|queue|queue/put-off|neighbours|screen|screen/answers|review/queue|review/answers)/"
)


def web_server(application: WSGIApplication, listener: socket.socket) -> BaseWSGIServer:
    # Room for the form around an upload of the largest size.
    form = settings.DATA_UPLOAD_MAX_MEMORY_SIZE + _FORM_BYTES_PER_FILE * settings.DATA_UPLOAD_MAX_NUMBER_FILES
    server = create_server(
        application,
        sockets=[listener],
        threads=8,
        connection_limit=500,
        asyncore_use_poll=True,
        # A reply waits in memory, and never on a disk that may be full. The view pauses at the watermark.
        outbuf_overflow=2**31,
        outbuf_high_watermark=2**22,
        max_request_body_size=Limits.from_environment().upload_bytes + form,
        **_proxy_options(),
    )
    server.channel_class = _Channel
    server.task_dispatcher = _ThreadPools(server.task_dispatcher)
    return server


class _ThreadPools:
    """Judging has a thread pool of its own, so that slow pages never hold up a vote."""

    def __init__(self, pages: ThreadedTaskDispatcher) -> None:
        self._pages, self._judging = pages, ThreadedTaskDispatcher()
        # SQLite has one writer, and drops a connection's cache whenever another one writes.
        self._judging.set_thread_count(2 if settings.DATABASE_URL else 1)

    def add_task(self, channel: HTTPChannel) -> None:
        # A malformed request has no path.
        is_judging = _JUDGING.fullmatch(getattr(channel.requests[0], "path", ""))
        (self._judging if is_judging else self._pages).add_task(channel)

    def shutdown(self) -> None:
        self._judging.shutdown()
        self._pages.shutdown()


def _proxy_options() -> dict[str, str]:
    """From anyone else, Waitress drops these headers."""
    if not settings.TRUSTED_PROXY:
        return {}
    headers = "x-forwarded-for x-forwarded-proto"
    return {"trusted_proxy": settings.TRUSTED_PROXY, "trusted_proxy_headers": headers}


class _Body(OverflowableBuffer):
    """If the disk fills, the rest is taken and dropped: a browser reads no answer until it has sent all."""

    lost = False

    def append(self, data: bytes) -> None:
        try:
            if not self.lost:
                super().append(data)
        except OSError as error:
            if not is_disk_full(error):
                raise
            logger.warning("A request does not fit in the folder for temporary files: %s", error)
            self.lost = True
            self.close()

    def close(self) -> None:
        with suppress(OSError):
            super().close()


class _Answer:
    """A refusal in the shape of Waitress's own errors."""

    def __init__(self, refusal: refusals.Refusal, path: str) -> None:
        self._refusal, self._path = refusal, path

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        response = self._refusal.response(self._path)
        return f"{response.status_code} {response.reason_phrase}", list(response.items()), response.content


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge):  # type: ignore[has-type]
            self.error = _Answer(refusals.upload_too_large(), self.path)
            # Waitress would otherwise invite the body that it has just refused.
            self.expect_continue = False
        elif self.completed and not self.error and self.body_rcv is not None and self.body_rcv.buf.lost:
            self.error = _Answer(refusals.disk_full(), self.path)
        return consumed


class _Channel(HTTPChannel):
    parser_class = _Parser
