"""A throwaway installation, which this process's Django opens too."""

import os
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import django
import psutil
from django.conf import settings
from django.core.management import call_command

from benchmarks.application.figures import Figure
from tests.support.processes import (
    CHECKOUT,
    Postgres,
    Process,
    Redis,
    Server,
    Sweeper,
    Worker,
    fetch,
    free_port,
)


class BareServer(Process):
    def __init__(self) -> None:
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        super().__init__([sys.executable, "-m", "benchmarks.application.bare_server", port], cwd=CHECKOUT)

    def is_ready(self) -> bool:
        with suppress(OSError):
            return bool(fetch(self.url))
        return False


class Installation(ExitStack):
    """On PostgreSQL it has the team's processes, as docker-compose.yml starts them."""

    def open_database(self, database: str) -> None:
        # Never one that holds real work.
        for name in [name for name in os.environ if name.startswith("MONALIGN_")]:
            del os.environ[name]
        folder = self.enter_context(tempfile.TemporaryDirectory())
        os.environ.update(MONALIGN_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "monalign.settings"
        self.database: list[Process] = []
        self.for_jobs: list[Process] = []
        if database == "postgresql":
            self.database, self.for_jobs = [self.enter_context(Postgres())], [self.enter_context(Redis())]
            os.environ.update(DATABASE_URL=self.database[0].url, REDIS_URL=self.for_jobs[0].url)
            os.environ["MONALIGN_WEB_PROCESSES"] = "2"
        django.setup()
        # For the people whom this process makes, and for its own requests and jobs before the server starts.
        settings.PASSWORD_HASHERS = ["tests.support.hashers.QuickHasher"]
        settings.ALLOWED_HOSTS, settings.JOB_SENDER = ["testserver"], None
        call_command("migrate", verbosity=0)

    def start_servers(self, workers: int = 1) -> None:
        if self.database:
            self.for_jobs += [self.enter_context(Worker({})) for _ in range(workers)]
            self.for_jobs.append(self.enter_context(Sweeper({})))
        self.server, self.bare = self.enter_context(Server()), self.enter_context(BareServer())

    def processes(self) -> list[Process]:
        return [self.server, *self.for_jobs, *self.database]

    def cpu_seconds(self) -> dict[str, float]:
        """So far. The embedded server's children run its jobs; the team's serve requests."""
        first = sum(psutil.Process(self.server.child.pid).cpu_times()[:2])
        web = _with_children([self.server]) if self.database else first
        return {
            "web": web,
            "jobs": _with_children([self.server, *self.for_jobs]) - web,
            "database": _with_children(self.database),
            "bare": _with_children([self.bare]),
        }


def _with_children(processes: list[Process]) -> float:
    total = 0.0
    for process in processes:
        for each in (psutil.Process(process.child.pid), *process.children()):
            with suppress(psutil.NoSuchProcess):
                total += sum(each.cpu_times()[:4])
    return total


def compare_on(other: Path, database: str, data: Path, pairs: int, parts: list[str]) -> list[Figure]:
    with Installation() as installation:
        # This process needs Django only for its addresses. Each checkout makes a database of its own.
        installation.open_database("sqlite")
        from benchmarks.application.against import compare

        return compare(other.resolve(), database, data.resolve(), pairs, parts)


def measure_on(database: str, data: Path, pairs: int, parts: list[str]) -> list[Figure]:
    with Installation() as installation:
        installation.open_database(database)
        # It imports models, which Django allows only once it is set up.
        from benchmarks.application.trial import run_trial

        figures = run_trial(installation, data, pairs, parts)
        for process in installation.processes():
            assert "Traceback" not in process.output, process.output
        return figures
