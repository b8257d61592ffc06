"""Several web processes behind one port. The first accepts every connection, and deals them out in turn.

Processes that accept from one socket share it badly: whichever is awake takes a whole burst, and a browser
then keeps to that one.
"""

import logging
import multiprocessing
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle
from typing import Any

from waitress.server import BaseWSGIServer

from monalign.web_server import web_server

logger = logging.getLogger(__name__)


@contextmanager
def web_processes(listener: socket.socket, count: int) -> Iterator[BaseWSGIServer]:
    """Gives this process's server. It forks, so enter it with no other thread and no database connection."""
    with ExitStack() as stack:
        lines: list[socket.socket] = []
        for _ in range(count - 1):
            ours, theirs = socket.socketpair()
            lines.append(ours)
            other = multiprocessing.get_context("fork").Process(target=_serve, args=(listener, theirs, lines))
            with theirs:
                other.start()
            stack.callback(other.join)
            stack.enter_context(ours).setblocking(False)
        server = web_server(listener)
        if lines:
            _deal_connections(server, lines)
        yield server


def _deal_connections(server: Any, lines: list[socket.socket]) -> None:
    accept_here, turns = server.accept, cycle([None, *lines])

    def accept() -> tuple[socket.socket, Any] | None:
        accepted = accept_here()
        return None if accepted and (line := next(turns)) and _handed(accepted[0], line) else accepted

    server.accept = accept


def _handed(connection: socket.socket, line: socket.socket) -> bool:
    try:
        socket.send_fds(line, [b"."], [connection.fileno()])
    except BrokenPipeError:
        logger.warning("A web process has ended. The first does its work until the server is restarted.")
        line.close()
        return False
    except OSError:
        # It has ended earlier, or has all the connections that it can hold.
        return False
    connection.close()
    return True


def _serve(listener: socket.socket, line: socket.socket, not_ours: list[socket.socket]) -> None:
    def accept() -> tuple[socket.socket, Any] | None:
        sign, descriptors, _flags, _address = socket.recv_fds(line, 1, 1)
        # The line closes even if the first process is killed.
        if not sign:
            sys.exit(0)
        # The system drops a connection for which this process has no descriptor left.
        if not descriptors:
            return None
        connection = socket.socket(fileno=descriptors[0])
        return connection, connection.getpeername()

    server: Any = web_server(listener)
    server.del_channel()
    for each in (listener, *not_ours):
        each.close()
    server.set_socket(line)
    server.accept = accept
    server.run()
