"""A job in parts, on two real Celery workers: cancelled, tried again, and losing its workers."""

from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
from django.utils import timezone

from annotation.candidates.automatic import aligning
from annotation.candidates.ranking.scoring import start_ranking
from annotation.models import PREDICTION, TopicCandidates
from corpora.models import Project
from jobs.models import Job
from jobs.running import run_ready_jobs
from jobs.sweeping import move_jobs_on, reclaim_silent_jobs
from summarizer.starting import start_summary
from tests.summarizer.methods.stories import FLOOD
from tests.support.people import Person
from tests.support.processes import Redis, Worker, wait_until

pytestmark = pytest.mark.postgres

# Three parts, so that one still waits in Redis while two run.
TOPICS = 60
FILES = {f"{topic}/{n}.txt": FLOOD[(topic + n) % 3] for topic in range(TOPICS) for n in range(2)}


def start_a_ranking(lead):
    """The job, and a function that gives what it has published."""
    ranking = start_ranking(project=lead.project, method="svsm", scope="cross-document", min_words=0)

    def result():
        ranking.refresh_from_db()
        stored = TopicCandidates.objects.filter(topic__project=lead.project).count()
        return ranking.published_at and (ranking.candidates, ranking.curve, ranking.topics.count(), stored)

    return ranking.job, result


def start_summaries(lead):
    started = start_summary(project=lead.project, user=lead.user, source="every-topic")

    def result():
        rows = sorted(started.summaries.written().values_list("topic__name", "content"))
        return rows if len(rows) >= TOPICS else None

    return started.job, result


def start_an_alignment(lead):
    run = aligning.start_aligning(member=lead.member)

    def result():
        run.refresh_from_db()
        stored = np.frombuffer(b"".join(run.topics.values_list("data", flat=True)), PREDICTION)
        chances = sorted(stored["probability"].tolist())
        return run.published_at and (run.versions.get().links, run.topics.count(), chances)

    return run.job, result


class Team:
    def __init__(self, workers, gate):
        self.workers, self.gate = workers, gate

    def wait_for_runs(self, number):
        """Until parts have come to the gate this often."""
        runs = Path(f"{self.gate}.runs")
        wait_until(lambda: runs.exists() and runs.read_text().count("\n") >= number)

    def running(self, part):
        """The worker, and its child process that runs the part."""
        pid = int(part.worker.rpartition(":")[2])
        return next(
            (worker, child) for worker in self.workers for child in worker.children() if child.pid == pid
        )


@pytest.fixture
def team(job_environment, tmp_path):
    with ExitStack() as stack:
        broker, gate = stack.enter_context(Redis()), tmp_path / "gate"
        environment = job_environment | {"REDIS_URL": broker.url, "PARTS_GATE": str(gate)}
        team = Team([stack.enter_context(Worker(environment)) for _ in range(2)], gate)
        team.broker = broker
        yield team


def states(job):
    job.refresh_from_db()
    return job.state, sorted(job.parts.values_list("state", flat=True))


def sweep_after_the_silence_of(part):
    Job.objects.filter(pk=part.pk).update(heartbeat_at=timezone.now() - timedelta(hours=1))
    reclaim_silent_jobs()
    move_jobs_on()


@pytest.mark.parametrize("start", [start_a_ranking, start_summaries, start_an_alignment])
def test_whatever_befalls_its_parts_a_job_gives_what_one_process_would(team, lead, settings, start):
    alone = Person("alone", Project.objects.create(name="In one process"), "lead")
    for person in (alone, lead):
        person.upload(FILES, folders="topics")
    _, expected = start(alone)
    run_ready_jobs()
    settings.REDIS_URL, settings.JOB_SENDER = team.broker.url, "monalign.celery.send_job"
    job, result = start(lead)
    team.wait_for_runs(2)
    assert states(job) == ("waiting", ["queued", "running", "running"])

    assert lead.call("api-cancel-job", job.pk).status_code == 200
    assert (states(job), result()) == (("cancelled", ["cancelled"] * 3), None)

    # The gate is still shut, so only workers that have let go of the cancelled parts can take new ones.
    assert lead.call("api-retry-job", job.pk).status_code == 200
    team.wait_for_runs(4)
    assert states(job) == ("waiting", ["queued", "running", "running"])

    # A worker dies in a part's last attempt, which ends the whole job.
    part = job.parts.filter(state="running").earliest("pk")
    job.parts.filter(pk=part.pk).update(attempts=settings.JOB_MAX_ATTEMPTS)
    team.running(part)[1].kill()
    team.wait_for_runs(5)
    sweep_after_the_silence_of(part)
    assert (states(job), result()) == (("failed", ["cancelled", "cancelled", "failed"]), None)
    assert "The worker stopped while it ran this job" in lead.get("api-job", job.pk).json()["error"]

    # Now a whole worker dies, and the other takes over its part.
    assert lead.call("api-retry-job", job.pk).status_code == 200
    team.wait_for_runs(7)
    part = job.parts.filter(state="running").earliest("pk")
    team.running(part)[0].kill()
    sweep_after_the_silence_of(part)
    team.gate.touch()
    wait_until(lambda: not Job.objects.active().exists())
    assert states(job) == ("done", ["done"] * 3)
    assert job.parts.get(pk=part.pk).attempts == 2
    assert result() == expected() is not None
    assert not any("ClaimLost" in worker.output or "failed" in worker.output for worker in team.workers)
