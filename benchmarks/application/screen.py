"""The judging screen in Chromium: what its first load weighs, and how soon a key shows the next pair."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import quantiles

from django.conf import settings
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.application.figures import Figure
from benchmarks.application.installation import Installation
from benchmarks.application.large_project import LargeProject
from tests.support.people import Person
from tests.support.programs import require

_KEYS = 100
# Far quicker than anyone reads, so that fetching ahead has to keep up.
_PAUSE_MS = 70
# A message posted from an animation frame arrives once that frame is painted.
_STOPWATCH = """([id, keys]) => {
  window.laps = [];
  const pair = document.getElementById(id);
  addEventListener("keydown", ({ key, timeStamp }) => {
    if (!keys.includes(key)) return;
    const before = pair.dataset.id;
    requestAnimationFrame(function frame() {
      if (!pair.dataset.id || pair.dataset.id === before) return requestAnimationFrame(frame);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => laps.push(performance.now() - timeStamp);
      port2.postMessage(null);
    });
  }, true);
}"""
_BARE_PAGE = """<p id="pair" data-id="1">1</p>
<script>onkeydown = () => (pair.textContent = ++pair.dataset.id)</script>"""


def time_screen(installation: Installation, large: LargeProject) -> list[Figure]:
    return screen_figures(installation.server.url, large.lead)


@contextmanager
def signed_in_page(url: str, person: Person) -> Iterator[tuple[Page, float]]:
    """With the time that a bare page takes from a key to its paint."""
    # Playwright keeps an event loop running in this thread.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    name = settings.SESSION_COOKIE_NAME
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=require("Chromium"), args=["--disable-quic"])
        page = browser.new_page()
        page.set_content(_BARE_PAGE)
        baseline = key_to_paint(page)
        page.context.add_cookies([{"name": name, "value": person.client.cookies[name].value, "url": url}])
        yield page, baseline
        browser.close()


def screen_figures(url: str, person: Person) -> list[Figure]:
    with signed_in_page(url, person) as (page, baseline):
        network, sizes = page.context.new_cdp_session(page), []
        network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        network.send("Network.enable")
        page.goto(url + person.url("judge"), wait_until="networkidle")
        figures = [
            Figure("first load of the judging page, with its pairs", sum(sizes) / 1000, "KB", target=150)
        ]
        for delay in (0, 200):
            unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
            network.send("Network.emulateNetworkConditions", {"latency": 0, **unlimited})
            expect(page.locator("#saved")).to_contain_text("All saved", timeout=60_000)
            page.reload(wait_until="networkidle")
            network.send("Network.emulateNetworkConditions", {"latency": delay, **unlimited})
            title = f"key to next pair painted, p95, {delay} ms of delay"
            figures.append(Figure(title, key_to_paint(page), "ms", baseline, "a key changes a bare page", 30))
    return figures


def _judge(page: Page, pressed: int) -> None:
    page.keyboard.press("n" if pressed % 5 else "s")


def key_to_paint(
    page: Page,
    press: Callable[[Page, int], None] = _judge,
    shown: str = "pair",
    keys: tuple[str, ...] = ("n", "s"),
) -> float:
    """`shown` is the element whose `data-id` each of the `keys` changes."""
    page.evaluate(_STOPWATCH, [shown, list(keys)])
    for pressed in range(1, _KEYS + 1):
        press(page, pressed)
        page.wait_for_timeout(_PAUSE_MS)
        while page.evaluate("laps.length") < pressed:
            page.wait_for_timeout(5)
    return quantiles(page.evaluate("laps"), n=20)[-1]
