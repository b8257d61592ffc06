"""The trial itself: in each stage a lead starts jobs, people vote, and one process is killed."""

import io
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from django.db import connection
from django.db.models import Count

from annotation.candidates.ranking.filling import select_candidates
from annotation.candidates.ranking.scoring import start_ranking
from annotation.models import Pair, Vote
from benchmarks.survival.voters import Voters
from corpora.models import Project, Segment
from corpora.uploads.lifecycle import start_upload
from jobs.models import Job, State
from jobs.presence import process_name
from tests.support.processes import Process, wait_until
from tests.support.sample import reports

# Enough for a ranking to be split over the workers.
_TOPICS = 60
_THRESHOLD = 0.3
_DOWN_SECONDS = 1
_PATIENCE_SECONDS = 600
# Which job a kill aims at, in turn; "rank" includes its parts.
_AIMS = ("upload", "rank", "fill")


def run_trial(processes: dict[str, list[Process]], clients: int, votes: int, kills: int) -> dict[str, Any]:
    undisturbed, judged = _start_jobs(), _start_jobs(queue=False)
    _wait(_jobs_have_ended)
    select_candidates(project=judged, count=votes // 2)
    _wait(_jobs_have_ended)
    kinds = [*processes, "web process"] if "worker" in processes else ["server", "runner"]
    stages = [(kind, _AIMS[turn % len(_AIMS)]) for turn in range(kills) for kind in kinds]
    voters, start = Voters(processes["server"][0].url, judged, clients), time.monotonic()
    projects, jobs_hit = [], 0
    for number, (kind, aim) in enumerate(stages, 1):
        print(f"{number} of {len(stages)}: killing the {kind} during {aim}", file=sys.stderr)
        projects.append(_start_jobs())
        jobs_hit += _stage(voters, votes * number // len(stages), processes, kind, aim)
    if not stages:
        voters.allow(votes)
    _wait(lambda: len(voters.acknowledged) == votes)
    seconds = time.monotonic() - start
    voters.stop()
    return {
        "kills": Counter(kind for kind, _aim in stages),
        "kills while a job ran": jobs_hit,
        "votes acknowledged": len(voters.acknowledged),
        "votes that were stored before their answer was lost": voters.replies[200],
        "calls with no answer": voters.replies[0],
        "calls answered 503": voters.replies[503],
        "median seconds to save a vote": round(statistics.median(voters.seconds), 3),
        "longest seconds to save a vote": round(max(voters.seconds), 1),
        "jobs": Counter(Job.objects.values_list("state", flat=True)),
        "jobs run more than once": Job.objects.filter(attempts__gt=1).count(),
        "seconds": round(seconds),
        "faults": _vote_faults(voters, judged) | _job_faults(projects, undisturbed),
    }


def _stage(voters: Voters, goal: int, processes: dict[str, list[Process]], kind: str, aim: str) -> bool:
    """Whether a job was running at the kill."""
    running = Job.objects.filter(state=State.RUNNING)
    before = len(voters.acknowledged)
    _wait(lambda: Job.objects.active().filter(kind__startswith=aim, attempts__gt=0) or _jobs_have_ended())
    voters.allow(goal - before)
    _wait(lambda: len(voters.acknowledged) > before)
    busy = set(running.values_list("worker", flat=True))
    _kill(processes, kind, busy)
    _wait(lambda: len(voters.acknowledged) == goal and _jobs_have_ended())
    return bool(busy)


def _kill(processes: dict[str, list[Process]], kind: str, busy: set[str]) -> None:
    """Of several, a busy one dies."""
    if kind == "runner":
        runners = wait_until(processes["server"][0].children)
        max(runners, key=lambda runner: process_name(runner.pid) in busy).kill()
        return
    if kind == "web process":
        # Both, so that the voting can go on only if they are replaced.
        for process in processes["server"][0].web_processes():
            process.kill()
        return
    victim = max(processes[kind], key=lambda each: any(process_name(c.pid) in busy for c in each.children()))
    victim.kill()
    time.sleep(_DOWN_SECONDS)
    victim.start()
    connection.close()


def _start_jobs(queue: bool = True) -> Project:
    """An import, then a ranking, which then fills the queue."""
    project = Project.objects.create(name="Storm")
    texts = reports(3).items()
    files = [
        (f"{topic}/{name}", io.BytesIO(text.encode())) for topic in range(_TOPICS) for name, text in texts
    ]
    start_upload(project=project, files=files, options={"folders": "topics"})
    above = _THRESHOLD if queue else None
    start_ranking(project=project, method="svsm", scope="cross-document", min_words=0, then_queue_above=above)
    return project


def _jobs_have_ended() -> bool:
    return not Job.objects.active().exists()


def _wait(condition: Callable[[], Any]) -> None:
    wait_until(condition, _PATIENCE_SECONDS)


def _vote_faults(voters: Voters, project: Project) -> dict[str, int]:
    rows = Vote.objects.values_list("uuid", "pair", "author__user", "label")
    stored = Counter((str(key), *rest) for key, *rest in rows)
    acknowledged = Counter(voters.acknowledged)
    pairs = project.pairs.annotate(cast=Count("votes"), people=Count("votes__author", distinct=True))
    return {
        "votes lost or changed": (acknowledged - stored).total(),
        "votes stored twice or unasked": (stored - acknowledged).total(),
        "votes that do not count": Vote.objects.filter(assignment=None).count(),
        "pairs without exactly two votes from two people": pairs.exclude(cast=2, people=2).count(),
        "other error replies": sum(
            n for status, n in voters.replies.items() if status >= 300 and status != 503
        ),
    }


def _job_faults(projects: list[Project], undisturbed: Project) -> dict[str, int]:
    segments, pairs = expected = _content(undisturbed)
    assert segments and pairs, "There is nothing to compare with."
    return {
        "jobs not done": Job.objects.exclude(state=State.DONE).count(),
        "projects unlike the undisturbed one": sum(_content(project) != expected for project in projects),
    }


def _content(project: Project) -> tuple[list[Any], list[Any]]:
    """Unpublished rows too."""
    segments = Segment.objects.filter(project=project).values_list("document__topic__name", "name", "text")
    pairs = Pair.objects.filter(project=project).values_list("a__name", "b__name", "score")
    return sorted(segments), sorted(pairs)
