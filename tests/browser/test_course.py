"""A newcomer gets from the list of projects to the first pair by following the pages' main buttons."""

from playwright.sync_api import expect

from tests.browser.screens import shown_pair
from tests.support.people import Person
from tests.support.sample import SAMPLE


def test_one_click_after_the_upload_shows_the_first_pair(server, new_page):
    page = new_page(Person("liv"))
    page.goto("/")
    page.get_by_role("link", name="New project").click()
    page.get_by_label("Name").fill("Notices")
    page.get_by_label("Sentences").check()
    page.get_by_label("A large corpus").check()
    page.get_by_label("How many hours").fill("0.1")
    page.get_by_role("button", name="Create the project").click()
    page.get_by_label("Choose a folder").set_input_files(SAMPLE / "rewrites")
    expect(page.locator("#chosen")).to_contain_text("Files chosen: 24")
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("button", name="Add 24 documents").click()
    expect(page.locator("#course [aria-current]")).to_contain_text("Judging")
    expect(page.locator("main .primary")).to_have_text(["Start judging"])
    page.get_by_role("button", name="Start judging").click()
    shown_pair(page)
    # 0.1 hours buy 17 pairs, of which 8 are kept back for the check.
    expect(page.locator("#count")).to_have_text("0 judged · 9 to go")


def test_the_rare_pages_open_by_keyboard_and_stay_on_a_phones_screen(server, new_page, lead):
    page = new_page(lead, viewport={"width": 360, "height": 640})
    page.goto(lead.url("agreement"))
    rare = page.get_by_role("link", name="Contradictions")
    expect(rare).to_be_hidden()
    page.get_by_role("button", name="More").press("Enter")
    box = rare.bounding_box()
    assert 0 <= box["x"] <= 360 - box["width"]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("navigation", name="Results").locator("[aria-current]")).to_have_text("All pairs")
