"""One project from its upload to its check of recall, and what people wait for on the way."""

import csv
import io
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from django.db import connection

from annotation.candidates.automatic.goal import PAIRS_FOR_THE_CHECK
from annotation.candidates.pace import pace_of
from annotation.candidates.ranking.refits import refits_of, start_refit
from benchmarks.application.figures import Figure
from benchmarks.application.installation import Installation
from benchmarks.application.trial import database_bytes, vacuum
from benchmarks.million.corpus import Corpus, link_key
from benchmarks.million.memory import PeakMemory
from benchmarks.million.pages import time_pages
from benchmarks.million.team import Annotator, Caller, wait_for_jobs
from corpora.projects import create_project
from tests.support.people import Person

VOTES = 1000
# The voters take no time to read, so they wait for the refit after each round.
_ROUNDS = 2
# More than are judged, as only a queue with pairs left is refitted.
_PAIRS_IN_THE_QUEUE = 750
_PASSAGES_CHECKED = 100
_MOST_MEGABYTES = 2000
_EXPORTS = {"seq2seq": "", "archive": "automatic=all", "tsv": "automatic=all"}


class Course:
    def __init__(self, installation: Installation, corpus: Corpus) -> None:
        self._installation, self._corpus, url = installation, corpus, installation.server.url
        self.project = create_project(lead=None, name="Rewrites")
        self.lead = Caller(url, Person("lead", self.project, "lead"))
        self.annotators = [Annotator(url, Person(name, self.project, "annotator")) for name in ("ann", "ben")]

    def run(self) -> Iterator[Figure]:
        corpus = self._corpus
        yield Figure("segments", corpus.segments, "")
        yield Figure("  distinct texts", corpus.distinct_texts, "")
        yield Figure("  their text", corpus.text_bytes / 1e6, "MB")
        for step in (self.reach_the_first_pair, self.vote, self.align, self.export, self.check_recall):
            for figure in step():
                if not figure.is_detail:
                    print(f"  {figure.name}: {figure.value:,.2f} {figure.unit}", file=sys.stderr, flush=True)
                yield figure

    def reach_the_first_pair(self) -> Iterator[Figure]:
        lead, project = self.lead, self.project
        hours = (_PAIRS_IN_THE_QUEUE + PAIRS_FOR_THE_CHECK) * pace_of(project)["seconds_per_pair"] / 3600
        with self._memory() as memory:
            start = time.perf_counter()
            files = {"files": ("stories.zip", self._corpus.zipped)}
            upload = lead.request("POST", lead.person.url("api-uploads"), files=files).json()["id"]
            self._wait_for_upload(upload, "previewed")
            previewed = time.perf_counter()
            lead.post("api-confirm-upload", upload)
            self._wait_for_upload(upload, "imported")
            imported = time.perf_counter()
            lead.post("api-goal", goal="large", hours=hours)
            while project.jobs.active().exists() and not self.annotators[0].hand():
                time.sleep(0.5)
            assert self.annotators[0].hand(), list(project.jobs.exclude(error="").values_list("error"))
            end = time.perf_counter()
        assert project.segments.count() == self._corpus.segments
        yield Figure("upload to first pair", end - start, "s", target=300, aim=60)
        yield Figure("  of that, sending and previewing", previewed - start, "s")
        yield Figure("  of that, storing", imported - previewed, "s")
        yield Figure("  of that, from the goal to the first pair", end - imported, "s")
        yield Figure("  most memory of a process until then", memory.megabytes, "MB")

    def _wait_for_upload(self, upload: int, wanted: str) -> None:
        while (reply := self.lead.get("api-uploads")["results"][0])["state"] in ("reading", "importing"):
            time.sleep(0.5)
        assert (reply["id"], reply["state"]) == (upload, wanted), reply

    def vote(self) -> Iterator[Figure]:
        seconds = 0.0
        for _round in range(_ROUNDS):
            start = time.perf_counter()
            for _turn in range(VOTES // _ROUNDS // 20):
                for annotator in self.annotators:
                    annotator.judge(10, self._corpus.links)
            seconds += time.perf_counter() - start
            wait_for_jobs(self.project)
        yield Figure("a vote with its share of fetching, beside the refits", 1000 * seconds / VOTES, "ms")
        # One more, which shares the cores with no vote.
        start_refit(self.project, self.project.rankings.current())
        wait_for_jobs(self.project)
        yield Figure("a refit after all the votes", refits_of(self.project).latest("pk").seconds or 0, "s")
        vacuum()
        yield from time_pages(self.lead, "while judging")
        wait_for_jobs(self.project)

    def align(self) -> Iterator[Figure]:
        seconds, megabytes = self._jobs_of(partial(self.lead.post, "api-automatic"))
        yield Figure("the whole automatic alignment", seconds, "s", target=1800, aim=600)
        yield Figure("  most memory of a process while aligning", megabytes, "MB", target=_MOST_MEGABYTES)
        vacuum()
        yield from time_pages(self.lead, "once aligned")
        size = database_bytes()
        yield Figure("database", size / 1e6, "MB")
        yield Figure("  against the text", size / self._corpus.text_bytes, "times", target=15, aim=5)
        for name, table_bytes in _largest_tables():
            yield Figure(f"    {name}", table_bytes / 1e6, "MB", is_detail=True)

    def export(self) -> Iterator[Figure]:
        for name, options in _EXPORTS.items():
            address = f"{self.lead.person.url('api-export', name)}?confirm=true&{options}"
            with tempfile.TemporaryFile() as file:
                with PeakMemory([self._installation.server]) as memory:
                    start = time.perf_counter()
                    file.writelines(self.lead.request("GET", address, stream=True).iter_content(2**20))
                    seconds = time.perf_counter() - start
                yield Figure(f"export as {name}", seconds, "s")
                yield Figure(f"  its size, {name}", file.tell() / 1e6, "MB")
                yield Figure(f"  most memory of a web process, {name}", memory.megabytes, "MB")
                yield Figure(f"  the most before it began, {name}", memory.megabytes_before, "MB")
                if name == "tsv":
                    yield from self._quality(file)

    def check_recall(self) -> Iterator[Figure]:
        """Up to the draw. It is the one step that needs every topic ranked."""
        lead, project = self.lead, self.project
        steps: dict[str, Callable[[], object]] = {
            "ranking every topic": partial(lead.post, "api-rankings", method="adaptive"),
            "refitting with every topic ranked": lambda: start_refit(project, project.rankings.current()),
            "estimating recall and pricing a check": partial(lead.request, "GET", lead.person.url("recall")),
            "drawing a check of recall": partial(lead.post, "api-recall-checks", size=_PASSAGES_CHECKED),
        }
        for name, step in steps.items():
            seconds, megabytes = self._jobs_of(step)
            yield Figure(name, seconds, "s")
            yield Figure(f"  most memory of a process, {name}", megabytes, "MB", target=_MOST_MEGABYTES)
        assert lead.get("api-recall")["checks"] and project.recall_checks.get().drawn_at
        vacuum()
        yield from time_pages(lead, "with every topic ranked")
        yield Figure("database with every topic ranked", database_bytes() / 1e6, "MB")

    def _jobs_of(self, step: Callable[[], object]) -> tuple[float, float]:
        """The seconds until the jobs that it starts have ended, and the most megabytes of a process."""
        with self._memory() as memory:
            start = time.perf_counter()
            step()
            wait_for_jobs(self.project)
            return time.perf_counter() - start, memory.megabytes

    def _quality(self, table: IO[bytes]) -> Iterator[Figure]:
        """Recall is of the true links that neither people nor the rule for identical texts settled."""
        table.seek(0)
        automatic, settled = set[int](), set[int]()
        for row in csv.DictReader(io.TextIOWrapper(table, "utf-8", newline=""), delimiter="\t"):
            (automatic if row["label"] == "automatic" else settled).add(
                link_key(row["text_a"], row["text_b"])
            )
        left = self._corpus.links - settled
        yield Figure("automatic links in the export", len(automatic), "")
        yield Figure("  their precision", 100 * len(automatic & self._corpus.links) / len(automatic), "%")
        yield Figure("  their recall", 100 * len(automatic & left) / len(left), "%")

    def _memory(self) -> PeakMemory:
        return PeakMemory([self._installation.server, *self._installation.for_jobs])


def _largest_tables() -> list[tuple[str, int]]:
    """Each with its indexes."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables ORDER BY 2 DESC LIMIT 8"
        )
        return cursor.fetchall()
