"""This checkout and another, each serving the same large project, timed in turns from this process."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from django.test import Client

from benchmarks.application.figures import Figure
from benchmarks.application.line import Line
from benchmarks.application.screen import screen_figures
from benchmarks.application.voting import IN_THE_CROWD, Judge, crowd_figures, together
from tests.support.people import Person
from tests.support.processes import CHECKOUT

_OTHER = "the other checkout"
_SLOWER_AT_MOST = 1.5
# A page that comes near the limit in its first laps gets more, so that noise doesn't decide.
_LAPS, _NEAR, _MORE_LAPS = 3, 1.25, 12
_TURNS, _LISTED = 4, 15


class _Guest(Person):
    """Someone whose account is in a host's database."""

    def __init__(self, project: int, user: int, cookies: dict[str, str]) -> None:
        self.project, self.user, self.client = SimpleNamespace(pk=project), SimpleNamespace(pk=user), Client()
        self.client.cookies.load(cookies)


class _Site:
    def __init__(self, host: subprocess.Popen) -> None:
        self._host = host
        found = self._read()
        self.url, self.pages, self.fingerprint = found["url"], found["pages"], found["fingerprint"]
        self.people = {name: _Guest(found["project"], *each) for name, each in found["people"].items()}
        self.crowd = [self.people[name] for name in found["crowd"]]

    def counted_votes(self) -> set[tuple[str, int, str]]:
        print(file=self._host.stdin, flush=True)
        return set(map(tuple, self._read()))

    def _read(self) -> dict:
        if not (line := self._host.stdout.readline()):
            raise RuntimeError(f"{self._host.args[0]} ended early; its error is above.")
        return json.loads(line)


@contextmanager
def _hosting(python: Path | str, checkout: Path, *arguments: object) -> Iterator[subprocess.Popen]:
    command = list(map(str, (python, Path(__file__).with_name("host.py"), *arguments)))
    with subprocess.Popen(
        command, cwd=checkout, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as host:
        yield host
    if host.returncode:
        raise RuntimeError(f"The server in {checkout} failed; its error is above.")


def compare(other: Path, database: str, data: Path, pairs: int, parts: list[str]) -> list[Figure]:
    with (
        _hosting(sys.executable, CHECKOUT, database, data, pairs) as our_host,
        _hosting(other / ".venv/bin/python", other, database, data, pairs) as their_host,
    ):
        sites, figures = [_Site(our_host), _Site(their_host)], []
        if sites[0].fingerprint != sites[1].fingerprint:
            raise RuntimeError(f"The two projects differ: {[site.fingerprint for site in sites]}")
        for name, measure in {
            "pages": _pages,
            "screen": _screen,
            "crowd": partial(_crowd, pairs=pairs),
        }.items():
            if name in parts:
                print(f"  {name}", file=sys.stderr)
                figures += measure(sites)
        return figures


def _beside(ours: list[Figure], theirs: list[Figure]) -> list[Figure]:
    return [
        replace(figure, baseline=other.value, baseline_name=_OTHER)
        for figure, other in zip(ours, theirs, strict=True)
    ]


def _pages(sites: list[_Site]) -> list[Figure]:
    """The other's pages, those that have slowed most first."""
    pages = sorted(
        (_page(sites, name) for name in sites[1].pages), key=lambda page: -page.value / page.baseline
    )
    ours, theirs = [page.value for page in pages], [page.baseline for page in pages]
    return [
        Figure("pages and calls timed", len(pages), ""),
        Figure(
            f"  over {_SLOWER_AT_MOST} times the other's", sum(page.misses for page in pages), "", target=0
        ),
        Figure("  the slowest", max(ours), "ms", max(theirs), _OTHER),
        Figure("  the median", median(ours), "ms", median(theirs), _OTHER),
        *(replace(page, is_detail=place >= _LISTED and not page.misses) for place, page in enumerate(pages)),
    ]


def _page(sites: list[_Site], name: str) -> Figure:
    """The quickest lap of each, since noise only ever adds time."""
    requests = [
        partial(Line(site.url, site.people[reader].client).milliseconds, address, 1)
        for site in sites
        for address, reader in [site.pages[name]]
    ]

    def take(count: int) -> list[list[float]]:
        return [[request() for request in requests] for _ in range(count)]

    # Each web process loads a page's code and templates when it is first asked.
    take(1)
    laps = take(_LAPS)
    ours, theirs = map(min, zip(*laps, strict=True))
    if ours > _NEAR * theirs:
        ours, theirs = map(min, zip(*laps, *take(_MORE_LAPS), strict=True))
    return Figure(f"GET {name}", ours, "ms", theirs, _OTHER, _SLOWER_AT_MOST * theirs)


def _screen(sites: list[_Site]) -> list[Figure]:
    return _beside(*(screen_figures(site.url, site.people["lead"]) for site in sites))


def _crowd(sites: list[_Site], pairs: int) -> list[Figure]:
    crowds = [[Judge(site.url, person) for person in site.crowd] for site in sites]
    # Half the pairs are waiting, and the queue must not run dry.
    each = min(IN_THE_CROWD, pairs // 2 // len(crowds[0])) // _TURNS
    turns = [
        [together([partial(judge.judge, each) for judge in judges]) for judges in crowds]
        for _ in range(_TURNS)
    ]
    seconds = map(sum, zip(*turns, strict=True))
    return _beside(*map(crowd_figures, crowds, seconds, (site.counted_votes() for site in sites)))
