"""The screen of one passage against many, on lists of news paragraphs that are as long as lists get."""

import json
import lzma
from itertools import islice
from pathlib import Path

from playwright.sync_api import Page

from annotation.models import MOST_CANDIDATES
from benchmarks.application.figures import Figure
from benchmarks.application.installation import Installation
from benchmarks.application.screen import key_to_paint, signed_in_page
from corpora.projects import create_project
from tests.support.people import Person
from tests.support.screening import screening_of

# Nobody reads a list in a second, so this asks more of fetching ahead than any screener does.
_PAUSE_MS = 1000


def time_screening(installation: Installation, data: Path) -> list[Figure]:
    with lzma.open(data / "scale/reuters.jsonl.xz", "rt") as lines:
        texts = [" ".join(json.loads(line)["text"].split()) for line in islice(lines, 2 * MOST_CANDIDATES)]
    lead = Person("lead", create_project(lead=None, name="Newswire"), "lead")
    lead.upload({f"{half}.txt": "\n\n".join(texts[half::2]) for half in (0, 1)})
    sizes = set(screening_of(lead.project).tasks.values_list("size", flat=True))
    assert sizes == {MOST_CANDIDATES}, sizes
    installation.start_servers()
    with signed_in_page(installation.server.url, lead) as (page, baseline):
        page.set_viewport_size({"width": 1440, "height": 900})
        page.goto(installation.server.url + lead.url("screen"), wait_until="networkidle")
        taken = key_to_paint(page, _keep_one_and_go_on, "task")
    return [
        Figure("key to next passage painted, p95", taken, "ms", baseline, "a key changes a bare page", 50)
    ]


def _keep_one_and_go_on(page: Page, _pressed: int) -> None:
    page.wait_for_timeout(_PAUSE_MS)
    # The first Enter only warns of the candidates that were not in view.
    for key in ("1", "Enter"):
        page.keyboard.press(key)
        page.wait_for_timeout(100)
    page.keyboard.press("n")
