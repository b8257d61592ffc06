"""Do votes and jobs survive SIGKILL? Needs the development requirements, and for `team` PostgreSQL and Redis.

python -m benchmarks.survival embedded|team [--clients N] [--votes N] [--kills N] [--timeout SECONDS]
"""

import argparse
import json
import os
import sys
import tempfile
from contextlib import ExitStack

import django

from tests.support.processes import Postgres, Process, Redis, Server, Sweeper, Worker


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.survival", description=__doc__)
    parser.add_argument("mode", choices=["embedded", "team"])
    parser.add_argument("--clients", type=int, default=10)
    parser.add_argument("--votes", type=int, default=2000, help="an even number")
    parser.add_argument("--kills", type=int, default=3, help="of each kind of process; 0 is the baseline")
    parser.add_argument("--timeout", default="5", help="MONALIGN_JOB_TIMEOUT_SECONDS")
    return parser.parse_args()


def start(stack: ExitStack, mode: str, timeout: str) -> dict[str, list[Process]]:
    """An installation of its own, which this process's Django then opens too."""
    for name in [name for name in os.environ if name.startswith(("MONALIGN_", "DATABASE_URL", "REDIS_URL"))]:
        del os.environ[name]
    os.environ["MONALIGN_DATA_DIR"] = stack.enter_context(tempfile.TemporaryDirectory())
    os.environ["MONALIGN_JOB_TIMEOUT_SECONDS"] = timeout
    os.environ["DJANGO_SETTINGS_MODULE"] = "monalign.settings"
    if mode == "embedded":
        return {"server": [stack.enter_context(Server())]}
    postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
    os.environ.update(DATABASE_URL=postgres.url, REDIS_URL=redis.url, MONALIGN_WEB_PROCESSES="2")
    return {
        "server": [stack.enter_context(Server())],
        "worker": [stack.enter_context(Worker({})) for _ in range(2)],
        "sweeper": [stack.enter_context(Sweeper({}))],
        "Redis": [redis],
        "PostgreSQL": [postgres],
    }


def main() -> None:
    arguments = parse()
    with ExitStack() as stack:
        processes = start(stack, arguments.mode, arguments.timeout)
        django.setup()
        from benchmarks.survival.trial import run_trial

        try:
            figures = run_trial(processes, arguments.clients, arguments.votes, arguments.kills)
        finally:
            for name in ("server", "worker", "sweeper"):
                for process in processes.get(name, []):
                    if "Traceback" in process.output:
                        print(f"The log of the {name}:\n{process.output}", file=sys.stderr)
    print(json.dumps(figures, indent=2))
    sys.exit(1 if any(figures["faults"].values()) else 0)


if __name__ == "__main__":
    main()
