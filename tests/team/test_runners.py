"""`monalign serve` and the runners that it starts."""

import subprocess

import pytest
from django.db import connection

from jobs.control import enqueue
from jobs.models import Job, Process
from jobs.registry import HANDLERS, load_job_kinds
from tests.support.processes import CHECKOUT, Server, has_ended, wait_until
from tests.support.remote import Remote

pytestmark = pytest.mark.postgres


def test_a_job_that_kills_its_runner_costs_the_job_beside_it_nothing(job_environment, held_job):
    with Server(environment=job_environment):
        innocent = held_job()
        innocent.wait_for_run()
        crash = Job.objects.filter(pk=enqueue("crash", title="Crash").pk)
        wait_until(lambda: not crash.get().is_active)
        assert innocent.finish() == ("done", 1, 1)
    assert (crash.get().state, crash.get().attempts) == ("failed", 3)
    assert crash.get().error.endswith("It was tried 3 times.")


def test_a_job_waits_only_for_jobs_of_its_own_urgency(job_environment, held_job):
    load_job_kinds()
    urgencies = [HANDLERS[kind].urgency for kind in ("summarize", "upload", "rank", "fill", "refit")]
    assert urgencies == ["low", "usual", "usual", "high", "high"]
    *running, waiting = [held_job(name, "low") for name in "abc"]
    with Server(environment=job_environment):
        for job in running:
            job.wait_for_run()
        first, second = held_job("first"), held_job("second")
        first.wait_for_run()
        for name in "xy":
            assert held_job(name, "high").finish() == ("done", 1, 1)
        assert [job.row.state for job in (first, second, waiting)] == ["running", "queued", "queued"]
        first.finish()
        second.wait_for_run()
        assert [job.row.state for job in (*running, waiting)] == ["running", "running", "queued"]


def test_stopping_or_killing_the_server_costs_a_job_no_attempt(job_environment, held_job):
    job = held_job()
    with Server(environment=job_environment) as server:
        job.wait_for_run(1)
        server.stop()
        assert (job.row.state, job.row.attempts, Process.objects.workers().count()) == ("queued", 0, 0)
        server.start()
        job.wait_for_run(2)
        runners = server.children()
        server.child.kill()
        wait_until(lambda: all(map(has_ended, runners)))
        server.start()
        assert job.finish()[0] == "done"
        assert "Traceback" not in server.output


def test_only_postgresql_takes_a_second_server(server):
    second = Server(environment=server.environment)
    if connection.vendor == "postgresql":
        with second:
            assert Remote(second.url).get("/accounts/login/").status == 200
        return
    ended = subprocess.run(
        second.command, env=second.environment, cwd=CHECKOUT, capture_output=True, text=True
    )
    second.folder.rmdir()
    assert (ended.returncode, ended.stderr.count("\n")) == (1, 1)
    assert "already serving the data" in ended.stderr
    assert server.url in ended.stderr
