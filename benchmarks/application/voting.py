"""Clients that call what the judging screen calls, with no time to read."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from uuid import uuid4

from annotation.models import Vote
from benchmarks.application.figures import Figure
from benchmarks.application.installation import Installation
from benchmarks.application.large_project import LargeProject
from benchmarks.application.line import Failed, Line
from benchmarks.application.pages import BASELINE
from tests.support.people import Person

# As in static/js/pair-batch.js and context.js.
_HAND, _LOW = 20, 12
_LONG_QUEUE, _DEALS_FOR_A_COUNT = 5000, 5
_CONTEXT_FETCHED, _CONTEXT_WANTED = 10, 3
_ALONE, IN_THE_CROWD = 500, 200


class Judge:
    def __init__(self, url: str, person: Person) -> None:
        self.acknowledged: set[tuple[str, int, str]] = set()
        self.errors = 0
        self._line, self._user = Line(url, person.client), person.user.pk
        self._urls = {name: person.url(f"api-{name}") for name in ("queue", "votes", "neighbours")}
        # By pair, its segments.
        self._hand: dict[int, list[int]] = {}
        self._with_context: set[int] = set()
        self._deals = self._left = 0

    def judge(self, count: int) -> None:
        for _ in range(count):
            try:
                self._fetch_ahead()
                self._vote(next(iter(self._hand)))
            except (Failed, OSError):
                self.errors += 1

    def _fetch_ahead(self) -> None:
        if len(self._hand) <= _LOW:
            self._deal()
        if not self._with_context.issuperset(list(self._hand)[:_CONTEXT_WANTED]):
            missing = set(list(self._hand)[:_CONTEXT_FETCHED]) - self._with_context
            segments = ",".join(str(segment) for pair in missing for segment in self._hand[pair])
            self._line.send(f"{self._urls['neighbours']}?segments={segments}")
            self._with_context |= missing

    def _deal(self) -> None:
        counts = self._deals % _DEALS_FOR_A_COUNT == 0 or self._left < _LONG_QUEUE
        body = {"count": _HAND, "have": list(self._hand), "progress": counts, "user": self._user}
        reply = json.loads(self._line.send(self._urls["queue"], body))
        self._deals, self._left = self._deals + 1, reply["progress"]["left"] if counts else self._left
        for pair in reply["pairs"]:
            self._hand[pair["id"]] = [pair["a"]["segment"], pair["b"]["segment"]]

    def _vote(self, pair: int) -> None:
        key, label = str(uuid4()), "not" if pair % 5 else "similar"
        details = {"note": "", "tags": [], "duration_ms": 5000, "guidelines_version": 1, "user": self._user}
        self._line.send(
            self._urls["votes"], {"pair": pair, "label": label, "uuid": key, "sequence": 1, **details}
        )
        self.acknowledged.add((key, pair, label))
        del self._hand[pair]


def time_judgment(installation: Installation, large: LargeProject) -> list[Figure]:
    judge, bare = Judge(installation.server.url, large.crowd[0]), Line(installation.bare.url)
    judge.judge(_HAND)
    judging, writing = (
        _milliseconds(installation, judge.judge),
        _milliseconds(installation, partial(_write_rows, bare)),
    )
    assert not judge.errors
    total, baseline = judging["web"] + judging["database"], writing["bare"] + writing["database"]
    return [
        Figure("server CPU for a judgment, with its share of fetching", total, "ms", baseline, BASELINE),
        *[Figure("  of that, in PostgreSQL", judging["database"], "ms")] * len(installation.database),
        Figure("  beside that, in the jobs that refit the ranking", judging["jobs"], "ms"),
    ]


def _milliseconds(installation: Installation, repeat: Callable[[int], None]) -> dict[str, float]:
    """Of CPU, for each time."""
    before = installation.cpu_seconds()
    repeat(_ALONE)
    return {name: 1000 * (now - before[name]) / _ALONE for name, now in installation.cpu_seconds().items()}


def time_crowd(installation: Installation, large: LargeProject) -> list[Figure]:
    judges = [Judge(installation.server.url, person) for person in large.crowd]
    # The queue must not run dry.
    each = min(IN_THE_CROWD, large.project.pairs.unbegun().count() // len(judges))
    seconds = together([partial(judge.judge, each) for judge in judges])
    bare = together([partial(_write_rows, Line(installation.bare.url), each) for _ in judges])
    counted = Vote.objects.filter(assignment__isnull=False).values_list("uuid", "pair", "label")
    rate, *rest = crowd_figures(judges, seconds, {(str(key), pair, label) for key, pair, label in counted})
    return [replace(rate, baseline=each * len(judges) / bare, baseline_name=BASELINE), *rest]


def crowd_figures(judges: list[Judge], seconds: float, counted: set[tuple[str, int, str]]) -> list[Figure]:
    acknowledged = set().union(*(judge.acknowledged for judge in judges))
    return [
        Figure(f"{len(judges)} clients voting flat out", len(acknowledged) / seconds, "votes/s", target=50),
        Figure("  errors", sum(judge.errors for judge in judges), "", target=0),
        Figure("  votes acknowledged but not stored and counted", len(acknowledged - counted), "", target=0),
    ]


def _write_rows(line: Line, count: int) -> None:
    for _ in range(count):
        line.send("/", {})


def together(tasks: list[Callable[[], None]]) -> float:
    start = time.perf_counter()
    with ThreadPoolExecutor(len(tasks)) as threads:
        for future in [threads.submit(task) for task in tasks]:
            future.result()
    return time.perf_counter() - start
