"""Python loads this at start, which gives the tests' real workers jobs that misbehave on request."""

import os
import signal
import time
from pathlib import Path

from jobs import registry


def hold(claim, gate):
    """Runs until the file `gate` exists. Each run adds a line to the file beside it."""
    with Path(f"{gate}.runs").open("a") as runs:
        runs.write("run\n")
    while not Path(gate).exists():
        claim.report(0.5)
        time.sleep(0.05)


def crash(claim):
    os.kill(os.getpid(), signal.SIGKILL)


def register_with_a_meeting(kind, function, register=registry.register, **options):
    """No part goes on until a second worker has taken one, so the quicker worker can't do them all."""

    def after_meeting(claim, **arguments):
        parts = claim.job.parent.parts.exclude(worker="")
        while parts.values("worker").distinct().count() < 2:
            time.sleep(0.05)
        function(claim, **arguments)

    register(kind, after_meeting if kind == "rank-topics" else function, **options)


def register_with_a_gate(kind, function, register=registry.register, **options):
    """Each part does its first topic, and the others once the file PARTS_GATE exists."""

    def held_halfway(claim, **arguments):
        name = "topics" if "topics" in arguments else "topic_ids"
        function(claim, **arguments | {name: arguments[name][:1]})
        hold(claim, os.environ["PARTS_GATE"])
        function(claim, **arguments | {name: arguments[name][1:]})

    if kind == "align":
        function.__globals__["SEGMENTS_IN_A_PART"] = 40
    register(kind, held_halfway if kind.endswith("-topics") else function, **options)


for urgency in registry.Urgency:
    registry.register(f"hold-{urgency}", hold, urgency=urgency)
registry.register("crash", crash)
registry.register = register_with_a_gate if "PARTS_GATE" in os.environ else register_with_a_meeting
