"""Reading and working the keyboard screens."""

import re
import time

from playwright.sync_api import expect

from tests.support.people import PASSWORD


def open_tab(page, tab, section):
    page.get_by_role("navigation", name="Project", exact=True).get_by_role("link", name=tab).click()
    sections = page.get_by_role("navigation", name=tab)
    link = sections.get_by_role("link", name=section, include_hidden=True)
    link.wait_for(state="attached")
    if link.is_hidden():
        sections.get_by_role("button", name="More").click()
    link.click()


def wait_for_rest(page):
    """Until the page's scripts have run, and no job is left that would load it again."""
    expect(page.locator("main")).not_to_have_attribute("data-refresh", re.compile(""))
    page.wait_for_load_state()


def shown_pair(page):
    expect(page.locator("#pair")).to_be_visible()
    return int(page.locator("#pair").get_attribute("data-id"))


def shown_names(page):
    shown_pair(page)
    return tuple(page.locator(f"#passage-{end} .source").get_attribute("title") for end in "ab")


def press(page, key):
    """Presses a key that moves on from the pair, and returns that pair."""
    pair = shown_pair(page)
    page.keyboard.press(key)
    expect(page.locator("#pair")).not_to_have_attribute("data-id", str(pair))
    return pair


def write_note(page, note):
    page.keyboard.press("c")
    page.keyboard.type(note)
    page.keyboard.press("Enter")


def expect_saved(page):
    expect(page.locator("#saved")).to_contain_text("All saved")


def stop_clock(page):
    """From now on, the page's time passes only through `page.clock`."""
    page.clock.install(time=time.time())
    page.clock.pause_at(time.time() + 5)


def sign_in(context, name):
    tab = context.new_page()
    tab.goto("/accounts/login/")
    tab.get_by_label("Username").fill(name)
    tab.get_by_label("Password").fill(PASSWORD)
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("heading", name="Projects")).to_be_visible()
    return tab


def shown_task(page):
    expect(page.locator("#task")).to_be_visible()
    return int(page.locator("#task").get_attribute("data-id"))


def read_to_the_end(page):
    shown_task(page)
    while not page.locator("#task.all-seen").count():
        page.keyboard.press("Space")


def drop_the_rest(page):
    """Reads the list through, goes on, and returns the task that was answered."""
    read_to_the_end(page)
    task = shown_task(page)
    page.keyboard.press("n")
    expect(page.locator("#task")).not_to_have_attribute("data-id", str(task))
    return task
