"""Real servers as child processes, on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg2
import redis
from django.db import connection

from tests.support.programs import require

CHECKOUT = Path(__file__).resolve().parents[2]
_NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def fetch(url):
    with _NO_PROXY.open(url, timeout=30) as response:
        return response.read()


def pointing_at_the_database():
    """The environment that gives a child process the tests' database."""
    if connection.vendor == "sqlite":
        return {}
    return {
        "DATABASE_URL": "postgres://{USER}:{PASSWORD}@{HOST}:{PORT}/{NAME}".format(**connection.settings_dict)
    }


class Process:
    def __init__(self, command, environment=None, **options):
        self.command, self.options = [str(word) for word in command], options
        self.environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "monalign.settings",
            **(environment or {}),
        }
        self.folder = Path(tempfile.mkdtemp(prefix="monalign-process-"))
        self.child = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def output(self):
        return (self.folder / "output").read_text()

    def is_ready(self):
        return True

    def start(self):
        with (self.folder / "output").open("a") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            self.child = subprocess.Popen(self.command, env=self.environment, **streams, **self.options)
        wait_until(lambda: self.child.poll() is not None or self.is_ready())
        assert self.child.poll() is None, self.output

    def stop(self):
        self.child.terminate()
        try:
            self.child.wait(20)
        except subprocess.TimeoutExpired:
            self.kill()

    def children(self):
        return psutil.Process(self.child.pid).children(recursive=True)

    def kill(self):
        """SIGKILL for it and all that it has started, as when a container is killed."""
        if self.child.poll() is not None:
            return
        # Stopped first, so that it starts no more in the meantime.
        psutil.Process(self.child.pid).suspend()
        children = self.children()
        for process in [*children, self.child]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.child.wait()
        wait_until(lambda: all(map(has_ended, children)))


class Server(Process):
    def __init__(
        self, *arguments, environment=None, program=(sys.executable, "-m", "monalign"), cwd=CHECKOUT
    ):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        super().__init__(
            [*program, "serve", "--no-browser", "--port", port, *arguments], environment, cwd=cwd
        )

    def is_ready(self):
        with suppress(OSError):
            return fetch(f"{self.url}/healthz")

    def web_processes(self):
        """The living children of Gunicorn, which is the only child to have any."""
        children = psutil.Process(self.child.pid).children()
        return [each for child in children for each in child.children() if not has_ended(each)]


class Worker(Process):
    def __init__(self, environment):
        celery = [sys.executable, "-m", "celery", "--app", "monalign.celery", "worker"]
        options = ["--concurrency", 1, "--loglevel", "INFO", "--without-mingle", "--without-gossip"]
        super().__init__([*celery, *options, "--without-heartbeat"], environment, cwd=CHECKOUT)


class Sweeper(Process):
    def __init__(self, environment):
        super().__init__([sys.executable, "manage.py", "sweep_jobs"], environment, cwd=CHECKOUT)


class Redis(Process):
    def __init__(self):
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        super().__init__([require("Redis"), "--bind", "127.0.0.1", "--port", port, "--save", ""])

    def is_ready(self):
        with suppress(redis.RedisError), redis.Redis.from_url(self.url) as client:
            return client.ping()


class Postgres(Process):
    def __init__(self, user="monalign", password=""):
        programs, self.port = require("PostgreSQL"), free_port()
        account = f"{user}:{password}" if password else user
        self.url = f"postgres://{account}@127.0.0.1:{self.port}/postgres"
        # PostgreSQL refuses to run as root.
        owner = {"user": "nobody"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}
        super().__init__([programs / "postgres", "-h", "127.0.0.1", "-p", self.port, "-k", ""], **owner)
        if owner:
            shutil.chown(self.folder, **owner)
        self.options["cwd"] = self.folder
        self.command += ["-D", "data"]
        (self.folder / "password").write_text(password)
        access = ["-A", "scram-sha-256", "--pwfile", "password"] if password else ["-A", "trust"]
        initdb = [programs / "initdb", "-D", "data", "-U", user, *access, "-E", "UTF8", "--no-sync"]
        subprocess.run([*initdb, "--locale", "C"], check=True, capture_output=True, **self.options)

    def is_ready(self):
        with suppress(psycopg2.OperationalError):
            psycopg2.connect(self.url).close()
            return True

    def stop(self):
        # A plain terminate waits for every client to leave.
        self.child.send_signal(2)
        self.child.wait()
