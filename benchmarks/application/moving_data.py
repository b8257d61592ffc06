"""The import and the exports, each beside the same rows moved with no checks."""

import csv
import json
import lzma
import os
import time
from itertools import islice
from pathlib import Path

from django.db import connection, transaction

from benchmarks.application.figures import Figure
from benchmarks.application.installation import Installation
from benchmarks.application.large_project import LargeProject
from benchmarks.processes import measured
from common.transactions import batches
from tests.support.processes import wait_until
from tests.support.remote import Remote

# data/scale has this many for the usual 100,000 pairs.
_PARAGRAPHS_FOR_A_PAIR = 0.90003
_FORMATS = ("tsv", "jsonl", "csv", "archive")


def time_import(installation: Installation, large: LargeProject, data: Path, pairs: int) -> list[Figure]:
    """From the first byte sent until the documents are in the project."""
    with lzma.open(data / "scale/reuters.jsonl.xz") as file:
        lines = list(islice(file, round(pairs * _PARAGRAPHS_FOR_A_PAIR)))
    project, remote = large.project, Remote(installation.server.url, large.lead.client)
    # A first small job, so that the workers have started.
    remote.upload(large.lead.url("upload"), {"note.txt": b"The workers are ready."})
    wait_until(lambda: not project.jobs.active().exists())
    before, start = project.segments.count(), time.perf_counter()
    remote.upload(large.lead.url("upload"), {"reuters.jsonl": b"".join(lines)})
    job = project.jobs.latest("pk")
    wait_until(lambda: not project.jobs.active().filter(pk=job.pk).exists(), 600)
    seconds = time.perf_counter() - start
    assert project.segments.count() - before == len(lines)
    return [
        Figure("import of the paragraphs", seconds, "s", _bare_import(lines), "parse and insert them", 20)
    ]


def _bare_import(lines: list[bytes]) -> float:
    start = time.perf_counter()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("CREATE TABLE bare_paragraph (id text PRIMARY KEY, document text, text text)")
        for rows in batches(map(json.loads, lines), 300):
            values = [row[name] for row in rows for name in ("id", "document", "text")]
            cursor.execute(
                f"INSERT INTO bare_paragraph VALUES {', '.join(['(%s, %s, %s)'] * len(rows))}", values
            )
    seconds = time.perf_counter() - start
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE bare_paragraph")
    return seconds


def time_exports(large: LargeProject) -> list[Figure]:
    """`monalign export`, with its start-up."""
    dump, start_up = _bare_dump(large), measured("django", "version")
    figures = []
    for name in _FORMATS:
        run = measured("monalign", "export", "--pairs", "judged", "--format", name, "-o", os.devnull)
        figures += [
            Figure(f"export as {name}", run.seconds, "s", dump, "one query, written by csv", 5),
            Figure(
                f"export as {name}, peak memory",
                run.peak_megabytes,
                "MB",
                start_up.peak_megabytes,
                "bare Django",
            ),
        ]
    return figures


def _bare_dump(large: LargeProject) -> float:
    start = time.perf_counter()
    rows = large.project.pairs.complete().values_list("a__name", "b__name", "outcome", "a__text", "b__text")
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere:
        csv.writer(nowhere, delimiter="\t").writerows(rows.order_by("a", "b").iterator())
    return time.perf_counter() - start
