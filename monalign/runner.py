"""The embedded job runners: child processes, so that heavy work never slows a request."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.db import connection

from jobs.endings import dismiss_worker
from jobs.loops import sweep_forever, tried
from jobs.models import Job, State
from jobs.presence import process_name
from jobs.registry import Urgency
from jobs.running import neglected_jobs

logger = logging.getLogger(__name__)

# Each is a process of its own, so a job that brings one down takes no other job with it.
_RUNNERS = 2
# -P keeps the user's own folders, which may have a package's name, off the import path.
_COMMAND = (sys.executable, "-P", "-m", "monalign.runner_child")


@contextmanager
def runner_processes() -> Iterator[None]:
    """Keeps the runners alive for as long as the block lasts, and sweeps for them."""
    stop = threading.Event()
    living: set[str] = set()
    supervisors = [
        threading.Thread(target=_supervise, args=(stop, living), daemon=True) for _ in range(_RUNNERS)
    ]
    supervisors += [
        threading.Thread(target=_supervise_spare, args=(stop, living, urgency), daemon=True)
        for urgency in (Urgency.USUAL, Urgency.HIGH)
    ]
    for thread in (*supervisors, threading.Thread(target=sweep_forever, args=(living,), daemon=True)):
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for supervisor in supervisors:
            supervisor.join()


def _supervise_spare(stop: threading.Event, living: set[str], urgency: Urgency) -> None:
    """A runner for this urgency alone. It takes no memory until other jobs first hold such a job up."""
    is_needed = threading.Event()

    def look() -> None:
        running = Job.objects.filter(state=State.RUNNING)
        if running.count() >= _RUNNERS and neglected_jobs(urgency).exists():
            is_needed.set()

    while not is_needed.is_set() and not stop.wait(1):
        tried(look)
    connection.close()
    _supervise(stop, living, urgency)


def _supervise(stop: threading.Event, living: set[str], *arguments: str) -> None:
    while not stop.is_set():
        child = subprocess.Popen((*_COMMAND, *arguments), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        # The runner says who it is, since in a virtual environment on Windows the child only launches it.
        pid = next((int(line) for line in child.stdout or () if line.strip().isdigit()), child.pid)
        living.add(name := process_name(pid))
        while child.poll() is None and not stop.wait(0.2):
            pass
        child.kill()
        child.communicate()
        living.discard(name)
        # A service manager stops the runners along with the server, which is no fault of their jobs.
        crashed = not stop.wait(1)
        tried(partial(dismiss_worker, name, crashed=crashed))
        connection.close()
        if crashed:
            logger.warning("A job runner ended with status %s; starting it again.", child.returncode)
