"""`monalign serve` with several web processes, on PostgreSQL. test_survival.py kills them among votes."""

import os
import signal
import socket
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import psutil
import pytest

from tests.support.processes import Postgres, Server, fetch, has_ended, wait_until
from tests.support.remote import Remote

SITE = "https://align.example.org"
PROXIED = {"Host": "align.example.org", "Origin": SITE, "X-Forwarded-Proto": "https"}


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as running:
        yield running


@contextmanager
def serving(postgres, **environment):
    environment |= {"MONALIGN_URL": SITE, "MONALIGN_SIGN_IN_ATTEMPTS": "2", "MONALIGN_WEB_PROCESSES": "2"}
    server = Server(environment=environment | {"DATABASE_URL": postgres.url})
    # Ctrl+C goes to a whole process group.
    server.options["process_group"] = 0
    with server:
        wait_until(lambda: len(server.web_processes()) == 2)
        yield server
        assert "Traceback" not in server.output, server.output


@pytest.fixture(scope="module")
def server(postgres):
    with serving(postgres) as running:
        yield running


def sign_in(server, address):
    """With a wrong password, in a body that is sent in chunks."""
    headers = PROXIED | {"X-Forwarded-For": address, "Content-Type": "application/x-www-form-urlencoded"}
    return Remote(server.url).request("POST", "/accounts/login/", [b"username=ann", b"&password=no"], headers)


def runners_of(server):
    return [each for each in server.children() if "monalign.runner_child" in each.cmdline()]


def answer_without(process, server):
    process.suspend()
    try:
        wait_until(lambda: process.status() == psutil.STATUS_STOPPED)
        return fetch(f"{server.url}/healthz")
    finally:
        process.resume()


def test_each_process_answers_while_the_other_is_held_up(server):
    assert [bool(answer_without(each, server)) for each in server.web_processes()] == [True, True]


def test_a_process_that_dies_is_replaced_and_the_job_runners_stay(server):
    wait_until(lambda: len(runners_of(server)) == 2)
    runners, (lost, other) = runners_of(server), server.web_processes()
    lost.kill()
    wait_until(lambda: has_ended(lost) and len(server.web_processes()) == 2)
    assert answer_without(other, server)
    assert runners_of(server) == runners


def test_sign_in_is_limited_by_the_address_that_the_trusted_proxy_reports(server):
    addresses = ["192.0.2.1", "192.0.2.2", "192.0.2.1"]
    assert [sign_in(server, address).status for address in addresses] == [200, 200, 429]


def test_from_anyone_else_the_proxys_headers_count_for_nothing(postgres):
    with serving(postgres, MONALIGN_TRUSTED_PROXY="127.0.0.2") as server:
        assert sign_in(server, "192.0.2.3").status == 301


def test_a_request_that_is_too_large_is_refused_by_name_before_its_body(server):
    reply = Remote(server.url).request("POST", "/", headers={"Content-Length": str(10**12)})
    assert (reply.status, "the limit set by MONALIGN_MAX_UPLOAD_BYTES" in reply.text) == (413, True)


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="this system can't limit a running process")
def test_a_request_that_does_not_fit_on_the_disk_is_answered(server):
    for process in server.web_processes():
        process.rlimit(psutil.RLIMIT_FSIZE, (2_000_000, psutil.RLIM_INFINITY))
    reply = Remote(server.url).request("POST", "/", b"a" * 3_000_000)
    assert (reply.status, "disk is full" in reply.text) == (507, True)


def test_slow_clients_hold_up_nobody(server):
    address = urlsplit(server.url)
    with ExitStack() as stack:
        for _ in range(60):
            slow = stack.enter_context(socket.create_connection((address.hostname, address.port)))
            slow.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nhalf")
        assert fetch(f"{server.url}/healthz")


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        (lambda server: server.child.terminate(), 0),
        (lambda server: os.killpg(server.child.pid, signal.SIGINT), 0),
        (lambda server: server.child.kill(), -9),
        (lambda server: server.web_processes()[0].parent().kill(), 1),
    ],
    ids=["SIGTERM", "Ctrl+C", "first process killed", "Gunicorn killed"],
)
def test_all_end_together_and_free_the_port(postgres, stop, status):
    with serving(postgres) as server:
        wait_until(lambda: len(runners_of(server)) == 2)
        children = server.children()
        stop(server)
        assert server.child.wait(20) == status
        wait_until(lambda: all(map(has_ended, children)))
        server.start()
        assert fetch(f"{server.url}/healthz")
