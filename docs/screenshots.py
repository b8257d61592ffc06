"""Remakes docs/images from a fresh demo: `python -m docs.screenshots`."""

import tempfile
from pathlib import Path

from playwright.sync_api import Browser, FloatRect, Page, sync_playwright

from tests.support.processes import Server
from tests.support.programs import chromium

IMAGES = Path(__file__).parent / "images"
WIDTH = 1200
PROJECT = "/projects/1"


def signed_in(browser: Browser, server: Server, name: str) -> Page:
    page = browser.new_page(base_url=server.url, viewport={"width": WIDTH, "height": 700})
    page.goto("/accounts/login/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill("demo")
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("/")
    return page


def top(page: Page, last: str) -> FloatRect:
    """The page down to the end of an element."""
    bottom = page.locator(last).evaluate("element => element.getBoundingClientRect().bottom")
    return {"x": 0, "y": 0, "width": WIDTH, "height": bottom + 16}


def review(lead: Page, *judges: Page) -> None:
    for judge in judges:
        judge.goto(f"{PROJECT}/judge/")
        judge.locator("#pair").wait_for()
        judge.keyboard.type("s" * 12, delay=50)
        judge.locator('#saved[data-state="saved"]').wait_for()
    lead.goto(f"{PROJECT}/review/scheme/?start=simplification")
    lead.get_by_role("button", name="Save the scheme").click()
    lead.get_by_role("button", name="Start the review").click()
    lead.locator("#progress").wait_for()
    judge.set_viewport_size({"width": WIDTH, "height": 1000})
    judge.goto(f"{PROJECT}/review/groups/")
    judge.locator("#sheet").wait_for()
    judge.keyboard.press("8")
    judge.screenshot(path=IMAGES / "review.png", clip=top(judge, ".under"))


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server("--demo", "--data-dir", folder) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium())
        annotator = signed_in(browser, server, "annotator1")
        annotator.goto(f"{PROJECT}/judge/")
        annotator.locator("#pair").wait_for()
        annotator.keyboard.type("ssssssss", delay=50)
        annotator.locator('#saved[data-state="saved"]').wait_for()
        annotator.screenshot(path=IMAGES / "judge.png", clip=top(annotator, ".under"))
        linker = signed_in(browser, server, "annotator2")
        linker.goto(f"{PROJECT}/side-by-side/1/3/")
        for keys in ("n", "1s", "n", "n", "1s", ""):
            linker.locator("#partners li").first.wait_for()
            linker.keyboard.type(keys)
        linker.locator('#saved[data-state="saved"]').wait_for()
        linker.screenshot(path=IMAGES / "side-by-side.png")
        lead = signed_in(browser, server, "lead")
        lead.goto(f"{PROJECT}/")
        lead.screenshot(path=IMAGES / "overview.png", clip=top(lead, "#team"), full_page=True)
        lead.goto(f"{PROJECT}/candidates/")
        lead.locator("section:has(#choose)").screenshot(path=IMAGES / "candidates.png")
        lead.goto(f"{PROJECT}/screening/")
        lead.get_by_role("button", name="Start the screening").click()
        lead.locator("#under-way").wait_for()
        annotator.goto(f"{PROJECT}/screen/")
        annotator.locator("#task").wait_for()
        annotator.keyboard.press("1")
        annotator.screenshot(path=IMAGES / "screen.png", clip=top(annotator, ".under"))
        review(lead, annotator, linker)
        admin = signed_in(browser, server, "admin")
        admin.goto("/jobs/")
        admin.screenshot(path=IMAGES / "jobs.png", clip=top(admin, ".table"))


if __name__ == "__main__":
    main()
