"""A review that is all but done. Its groups are copies of deplain-de's gold, and its answers are random."""

import csv
import json
import math
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from django.db import transaction
from django.utils import timezone
from playwright.sync_api import Page

from annotation.core.pair_ids import give_ids
from annotation.models import Answer, Pair, ReviewedGroup, Task, TaskSlot
from annotation.review.outcomes import work_out
from annotation.review.schemes.starters import starters
from annotation.review.shown import shown_groups
from benchmarks.application.figures import Figure
from benchmarks.application.installation import Installation
from benchmarks.application.line import Line
from benchmarks.application.pages import BASELINE
from benchmarks.application.screen import key_to_paint, signed_in_page
from benchmarks.application.trial import vacuum
from common.transactions import batches
from corpora.models import Project
from corpora.projects import create_project
from tests.support import reviewing
from tests.support.judged import annotator_of
from tests.support.people import Person

_GROUPS_IN_THE_SET = 1_056
# Left for the screen.
_UNANSWERED = 300
# Nobody reviews a group this fast, so this asks more of fetching ahead than any reviewer does.
_PAUSE_MS = 400
_PAGES = (
    *("project", "review", "scheme", "review-groups", "group-disputes", "review-figures", "releases"),
    *("api-review", "api-review-figures", "api-review-answers"),
)


def time_review(installation: Installation, data: Path, groups: int) -> list[Figure]:
    lead = Person("lead", create_project(lead=None, name="Rewrites", language="de"), "lead")
    other = Person("other", lead.project, "annotator")
    _align(lead, data / "alignment/deplain-de", math.ceil(groups / _GROUPS_IN_THE_SET))
    began = time.perf_counter()
    found = reviewing.begin(lead, starters()["simplification"]["questions"])["groups"]
    figures = [Figure("groups", found, ""), Figure("starting the review", time.perf_counter() - began, "s")]
    _answer(lead.project, [annotator_of(each).pk for each in (lead, other)])
    began = time.perf_counter()
    reviewing.release(lead)
    figures.append(Figure("making a release", time.perf_counter() - began, "s"))
    vacuum()
    installation.start_servers()
    return [*figures, *_time_pages(installation, lead), _time_screen(installation, lead)]


def _align(lead: Person, folder: Path, copies: int) -> None:
    documents = defaultdict(list)
    for row in map(json.loads, (folder / "segments.jsonl").read_text().splitlines()):
        documents[row["topic"], "old" if row["document"].endswith("original") else "new"].append(row)
    texts = {
        f"{side}/{topic}-{copy}.txt": [row["text"] for row in rows]
        for (topic, side), rows in documents.items()
        for copy in range(copies)
    }
    reviewing.upload(lead, texts)
    stored = defaultdict(list)
    for *document, pk, topic_id in lead.project.segments.in_reading_order().values_list(
        "document__topic__name", "document__side", "pk", "document__topic"
    ):
        stored[tuple(document)].append((pk, topic_id))
    gold = list(csv.DictReader((folder / "gold.tsv").read_text().splitlines(), delimiter="\t"))
    done = {
        "outcome": "similar",
        "settled_by": "imported",
        "completed_at": timezone.now(),
        "free_slots": 0,
        "votes_needed": 0,
    }
    for copy in range(copies):
        ids = {
            row["id"]: each
            for (topic, side), rows in documents.items()
            for row, each in zip(rows, stored[f"{topic}-{copy}", side], strict=True)
        }
        ends = [sorted((ids[link["a"]], ids[link["b"]])) for link in gold]
        pairs = [
            Pair(project=lead.project, topic_id=a[1], a_id=a[0], b_id=b[0], position=0, **done)
            for a, b in ends
        ]
        give_ids(pairs)
        Pair.objects.bulk_create(pairs, 2000)


@transaction.atomic
def _answer(project: Project, reviewers: list[int]) -> None:
    chance = Random(1)
    labels = [each.id for each in starters()["simplification"]["questions"][0].options if each.sides == "any"]
    for batch in batches(list(ReviewedGroup.objects.order_by("task__position"))[_UNANSWERED:]):
        answers = []
        for pk, group in shown_groups(project, batch).items():
            for reviewer in reviewers:
                edits = [
                    each | {"label": chance.choice(labels)}
                    for each in group["proposals"]
                    if chance.random() < 0.9
                ]
                values = {name: chance.randint(1, 5) for name in ("meaning", "fluency", "simplicity")}
                about = {
                    "task_id": pk,
                    "author_id": reviewer,
                    "sequence": 1,
                    "scheme_version": 1,
                    "duration_ms": 30_000,
                }
                answers.append(
                    Answer(values=values | {"operations": edits}, proposed=group["proposals"], **about)
                )
        Answer.objects.bulk_create(answers)
        TaskSlot.objects.bulk_create(
            TaskSlot(task_id=each.task_id, annotator_id=each.author_id, answer=each) for each in answers
        )
        task_ids = [group.task_id for group in batch]
        Task.objects.filter(pk__in=task_ids).update(completed_at=timezone.now())
        work_out(project.pk, task_ids)


def _time_pages(installation: Installation, lead: Person) -> Iterator[Figure]:
    """Each is the median of five requests."""
    baseline, line = (
        Line(installation.bare.url).milliseconds("/", 200, {}),
        Line(installation.server.url, lead.client),
    )
    addresses = {name: lead.url(name) for name in _PAGES}
    addresses["api-review-answers"] += "?limit=3"
    addresses["api-review-results"] = lead.url("api-review-results") + "?show=disputed&limit=10"
    for name, address in addresses.items():
        yield Figure(f"GET {name}", line.milliseconds(address, 5), "ms", baseline, BASELINE, 300)
    fetching = line.milliseconds(lead.url("api-review-queue"), 5, {"count": 5})
    yield Figure("POST api-review-queue", fetching, "ms", baseline, BASELINE, 300)


def _time_screen(installation: Installation, lead: Person) -> Figure:
    with signed_in_page(installation.server.url, lead) as (page, baseline):
        page.set_viewport_size({"width": 1440, "height": 900})
        page.goto(installation.server.url + lead.url("review-groups"), wait_until="networkidle")
        taken = key_to_paint(page, _label_rate_and_go_on, "sheet", ("Enter",))
    return Figure("key to next group painted, p95", taken, "ms", baseline, "a key changes a bare page", 50)


def _label_rate_and_go_on(page: Page, _pressed: int) -> None:
    page.keyboard.type("8" * page.locator(".edit-list .open").count() + "345")
    page.wait_for_timeout(_PAUSE_MS)
    page.keyboard.press("Enter")
