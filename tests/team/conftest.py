import os
from pathlib import Path

import pytest

from jobs.control import enqueue
from jobs.models import Job
from tests.support.processes import CHECKOUT, wait_until


@pytest.fixture
def job_environment(database_environment):
    """For child processes that know the jobs in extra_jobs/."""
    folders = [Path(__file__).parent / "extra_jobs", CHECKOUT]
    return database_environment | {"PYTHONPATH": os.pathsep.join(map(str, folders))}


class HeldJob:
    """A job that runs until it is let go."""

    def __init__(self, gate, urgency):
        self.gate, self.pk = gate, enqueue(f"hold-{urgency}", title="Hold", gate=str(gate)).pk

    @property
    def row(self):
        return Job.objects.get(pk=self.pk)

    @property
    def runs(self):
        path = Path(f"{self.gate}.runs")
        return path.read_text().count("\n") if path.exists() else 0

    def wait_for_run(self, number=1):
        wait_until(lambda: self.runs >= number)

    def finish(self):
        self.gate.touch()
        wait_until(lambda: not self.row.is_active)
        return self.row.state, self.row.attempts, self.runs


@pytest.fixture
def held_job(tmp_path):
    return lambda name="job", urgency="usual": HeldJob(tmp_path / name, urgency)
