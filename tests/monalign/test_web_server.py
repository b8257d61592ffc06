import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import pytest
from django.urls import reverse

from monalign import web_server


def _stop(server):
    """Closing shuts the pipe that wakes the loop, so everything that writes to it must be done by then."""
    server.task_dispatcher.shutdown()
    with server.trigger.lock:
        server.trigger.thunks.append(server.close)
        server.trigger.pull_trigger()


@pytest.mark.parametrize("name", ["api-votes", "api-queue", "api-put-off", "api-neighbours"])
def test_judging_goes_on_while_every_thread_is_busy_with_a_page(name):
    busy, may_end = threading.Semaphore(0), threading.Event()

    def application(environ, start_response):
        if environ["PATH_INFO"] == "/slow":
            busy.release()
            may_end.wait(30)
        start_response("200 OK", [("Content-Length", "2")])
        return [b"ok"]

    def fetch(path):
        with urlopen(f"http://127.0.0.1:{server.effective_port}{path}", timeout=20) as response:
            return response.read()

    server = web_server.web_server(application, socket.create_server(("127.0.0.1", 0)))
    threading.Thread(target=server.run, daemon=True).start()
    count = server.adj.threads
    with ThreadPoolExecutor(count) as threads:
        pages = [threads.submit(fetch, "/slow") for _ in range(count)]
        try:
            assert all(busy.acquire(timeout=20) for _ in pages)
            assert fetch(reverse(name, args=[7])) == b"ok"
            assert not any(page.done() for page in pages)
        finally:
            may_end.set()
    assert [page.result() for page in pages] == [b"ok"] * count
    _stop(server)
