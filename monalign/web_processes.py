"""Several web processes behind one port. Gunicorn starts them, and replaces one that dies.

Each runs Waitress, as a single process does, so the same limits, refusals and trust in a proxy hold.
Gunicorn's own workers would give a thread to a slow client, and let slow pages hold up a vote.
"""

import multiprocessing
import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from gunicorn.app.base import BaseApplication
from gunicorn.workers.base import Worker

from monalign.web_server import web_server


@contextmanager
def web_processes(listener: socket.socket, count: int) -> Iterator[Callable[[], None]]:
    """Gives a function that waits while they serve. It forks, so enter it with no thread or connection."""
    # Gunicorn has a process to itself, as it goes on forking and the job runners' supervisors are threads.
    gunicorn = multiprocessing.get_context("fork").Process(target=_Gunicorn(listener, count).run)
    gunicorn.start()

    def wait() -> None:
        gunicorn.join()
        if gunicorn.exitcode:
            raise SystemExit(
                f"Gunicorn, which keeps the web processes, ended with status {gunicorn.exitcode}."
            )

    try:
        yield wait
    finally:
        gunicorn.terminate()
        gunicorn.join()


class _Gunicorn(BaseApplication):
    def __init__(self, listener: socket.socket, count: int) -> None:
        self._options = {
            "bind": f"fd://{listener.fileno()}",
            "workers": count,
            "worker_class": _WaitressWorker,
            # No process is killed for being busy. Waitress closes idle connections.
            "timeout": 0,
            "graceful_timeout": 10,
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        return get_wsgi_application()

    def run(self) -> None:
        threading.Thread(target=_stop_after_parent, daemon=True).start()
        super().run()


def _stop_after_parent() -> None:
    """Even if it was killed, and could tell nobody."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


class _WaitressWorker(Worker):
    # Ctrl+C stops it as gently as SIGTERM does.
    handle_quit = Worker.handle_exit

    def run(self) -> None:
        server = web_server(self.wsgi, self.sockets[0].sock)
        serving = threading.Thread(target=server.run, daemon=True)
        serving.start()
        while self.alive and serving.is_alive() and os.getppid() == self.ppid:
            serving.join(0.2)
        server.accepting = False
        # The requests in hand get a few seconds to finish.
        server.task_dispatcher.shutdown()
