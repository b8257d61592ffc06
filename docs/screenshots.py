"""Remakes docs/images from a fresh demo: `python -m docs.screenshots`."""

import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.support.processes import CHECKOUT, Server
from tests.support.programs import chromium

IMAGES = Path(__file__).parent / "images"
WIDTH = 1200
SEA_WALL, REWRITES = "/projects/1", "/projects/2"


def signed_in(browser: Browser, server: Server, name: str) -> Page:
    page = browser.new_page(base_url=server.url, viewport={"width": WIDTH, "height": 700})
    page.goto("/accounts/login/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill("demo")
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("/")
    return page


def picture(page: Page, name: str, last: str) -> None:
    """The page down to the end of an element."""
    bottom = page.locator(last).first.evaluate("element => element.getBoundingClientRect().bottom + scrollY")
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": bottom + 16}
    page.screenshot(path=IMAGES / f"{name}.png", clip=clip, full_page=True)


def judge(page: Page, keys: str) -> None:
    page.goto(f"{SEA_WALL}/judge/")
    page.locator("#pair").wait_for()
    page.keyboard.type(keys, delay=50)
    page.locator('#saved[data-state="saved"]').wait_for()


def starting(lead: Page) -> None:
    lead.goto("/projects/new/")
    lead.get_by_label("Name").fill("Flood")
    lead.get_by_label("How many hours").fill("0.1")
    picture(lead, "new-project", "form.card")
    lead.get_by_role("button", name="Create the project").click()
    lead.get_by_label("Choose a folder").set_input_files(CHECKOUT / "monalign/sample/reports")
    lead.get_by_role("button", name="Upload").click()
    lead.get_by_role("button", name="Add 10 documents").click()
    lead.get_by_role("button", name="Start judging").wait_for()
    picture(lead, "overview", "#next")


def judging(lead: Page, one: Page, other: Page) -> None:
    judge(one, "ssssssss")
    picture(one, "judge", ".under")
    judge(other, "nnnnnnnn")
    lead.goto(f"{SEA_WALL}/disputes/")
    lead.locator("#pair").wait_for()
    picture(lead, "disputes", ".under")
    other.goto(f"{SEA_WALL}/side-by-side/1/3/")
    for keys in ("n", "1s", "n", "n", "1s", ""):
        other.locator("#partners li").first.wait_for()
        other.keyboard.type(keys)
    other.locator('#saved[data-state="saved"]').wait_for()
    other.screenshot(path=IMAGES / "side-by-side.png")
    lead.goto(f"{SEA_WALL}/screening/")
    lead.get_by_role("button", name="Start the screening").click()
    lead.locator("#under-way").wait_for()
    one.goto(f"{SEA_WALL}/screen/")
    one.locator("#task").wait_for()
    one.keyboard.press("1")
    picture(one, "screen", ".under")


def results(lead: Page, reviewer: Page) -> None:
    lead.goto(f"{REWRITES}/automatic/")
    picture(lead, "automatic", "#check")
    lead.goto(f"{REWRITES}/recall/")
    picture(lead, "recall", "#recall")
    lead.goto(f"{SEA_WALL}/summaries/1/")
    lead.screenshot(path=IMAGES / "summary.png")
    reviewer.set_viewport_size({"width": WIDTH, "height": 1000})
    reviewer.goto(f"{REWRITES}/review/groups/")
    reviewer.locator("#sheet").wait_for()
    picture(reviewer, "review", ".under")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server("--demo", "--data-dir", folder) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium())
        names = ("lead", "annotator1", "annotator2", "admin")
        lead, one, other, admin = (signed_in(browser, server, name) for name in names)
        results(lead, one)
        one.set_viewport_size({"width": WIDTH, "height": 700})
        judging(lead, one, other)
        starting(lead)
        admin.goto("/jobs/")
        picture(admin, "jobs", ".table")


if __name__ == "__main__":
    main()
