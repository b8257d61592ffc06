"""A short form of the survival benchmark: each kind of process is killed once, among votes and jobs."""

import json
import subprocess
import sys

import pytest

from tests.support.processes import CHECKOUT
from tests.support.programs import require


@pytest.mark.parametrize(
    ("mode", "programs", "killed"),
    [
        ("embedded", [], ["server", "runner"]),
        (
            "team",
            ["PostgreSQL", "Redis"],
            ["server", "worker", "sweeper", "Redis", "PostgreSQL", "web process"],
        ),
    ],
    ids=["embedded", "team"],
)
def test_votes_and_jobs_survive_sigkill(mode, programs, killed):
    for program in programs:
        require(program)
    command = [sys.executable, "-m", "benchmarks.survival", mode, "--votes", "200", "--kills", "1"]
    run = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    figures = json.loads(run.stdout)
    assert figures["kills"] == dict.fromkeys(killed, 1)
    assert figures["votes acknowledged"] == 200
    assert figures["calls with no answer"] > 0
    assert set(figures["faults"].values()) == {0}
    assert "The log of the server" not in run.stderr
