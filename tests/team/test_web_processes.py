"""`monalign serve` with several web processes, on PostgreSQL."""

import http.client
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import psutil
import pytest

from tests.support.processes import Postgres, Server, fetch, has_ended, wait_until


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture
def server(postgres):
    with Server(environment={"DATABASE_URL": postgres.url, "MONALIGN_WEB_PROCESSES": "3"}) as running:
        yield running
        assert "Traceback" not in running.output, running.output


def forks_of(server):
    first = psutil.Process(server.child.pid)
    return [child for child in first.children() if child.cmdline() == first.cmdline()]


def test_connections_are_shared_evenly_and_each_is_answered_again_and_again(server):
    address = urlsplit(server.url).netloc
    with ExitStack() as stack:
        lines = [stack.enter_context(closing(http.client.HTTPConnection(address))) for _ in range(6)]
        for line in lines * 2:
            line.request("GET", "/healthz")
            response = line.getresponse()
            assert (response.status, bool(response.read())) == (200, True)
        ends = {line.sock.getsockname() for line in lines}
        processes = [psutil.Process(server.child.pid), *forks_of(server)]
        assert [sum(each.raddr in ends for each in one.net_connections()) for one in processes] == [2, 2, 2]


def test_the_others_answer_for_a_process_that_has_died(server):
    lost, _other = forks_of(server)
    lost.kill()
    # Its sockets close only with its last thread.
    wait_until(lambda: has_ended(lost) and lost.num_threads() == 1)
    assert all(fetch(f"{server.url}/healthz") for _ in range(9))
    assert server.output.count("A web process has ended") == 1


@pytest.mark.parametrize(("how", "status"), [("terminate", 0), ("kill", -9)])
def test_all_end_with_the_first_and_free_the_port(server, how, status):
    forks = forks_of(server)
    assert len(forks) == 2
    getattr(server.child, how)()
    assert server.child.wait(20) == status
    wait_until(lambda: all(map(has_ended, forks)))
    server.start()
    assert fetch(f"{server.url}/healthz")
