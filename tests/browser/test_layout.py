"""What must be in view together."""

import pytest
from playwright.sync_api import expect

from tests.browser.inspection import OVERFLOW, WIDE
from tests.browser.screens import press, shown_pair
from tests.support.rewrites import upload_rewrites

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
ZOOMED_TWICE = {"viewport": {"width": 640, "height": 400}, "device_scale_factor": 2}


def test_the_guidelines_open_beside_the_pair(queued, ann, new_page):
    page = new_page(ann, viewport=WIDE)
    page.goto(ann.url("judge"))
    shown_pair(page)
    page.keyboard.press("g")
    expect(page.locator("#guidelines .markdown")).to_be_in_viewport()
    expect(page.locator("#pair")).to_be_in_viewport(ratio=1)
    pair, guidelines = (page.locator(part).bounding_box() for part in ("#pair", "#guidelines"))
    assert pair["x"] + pair["width"] < guidelines["x"]
    assert page.evaluate("scrollY") == 0


def test_tags_and_a_notice_leave_the_whole_pair_in_view(queued, lead, ann, new_page):
    page = new_page(ann, viewport={"width": 1280, "height": 720})
    page.goto(ann.url("judge"))
    shown_pair(page)
    lead.call("api-labels", tags=[{"name": "Verbatim", "key": "v"}])
    lead.call("api-guidelines", text="Dates must match.", based_on=1)
    page.reload()
    for part in ("#tags", "#guidelines-changed", "#pair"):
        expect(page.locator(part)).to_be_visible()
    pair, controls = (page.locator(part).bounding_box() for part in ("#pair", ".controls"))
    assert pair["y"] + pair["height"] <= controls["y"] + 1


@pytest.mark.parametrize("device", [PHONE, ZOOMED_TWICE], ids=["phone", "zoomed"])
def test_a_small_screen_starts_with_the_work(project, lead, ann, new_page, device):
    upload_rewrites(lead)
    lead.rank(method="overlap")
    lead.select(count=3)
    page = new_page(ann, **device)
    page.goto(ann.url("judge"))
    press(page, "n")
    expect(page.locator("#passage-a .text")).to_be_in_viewport(ratio=1)
    assert page.locator(".top-row").bounding_box()["height"] < 50
    assert page.evaluate(OVERFLOW) == 0

    page.goto(ann.url("next-comparison"))
    expect(page.locator("#current-text")).to_be_in_viewport(ratio=1)
    expect(page.locator("#partners li").first).to_be_in_viewport()
    assert page.evaluate(OVERFLOW) == 0


def test_on_a_phone_the_buttons_come_after_the_second_passage(project, lead, ann, new_page):
    text = "The river rose over the old sea wall, and the harbour was closed for the night. " * 8
    lead.upload({"one.txt": text, "other.txt": f"{text}Nobody was hurt."})
    lead.rank(method="overlap")
    lead.select(count=1)
    page = new_page(ann, **PHONE)
    page.goto(ann.url("judge"))
    shown_pair(page)
    button = page.get_by_role("button", name="Not similar")
    expect(button).not_to_be_in_viewport()
    button.scroll_into_view_if_needed()
    second = page.locator("#passage-b").bounding_box()
    assert 0 < second["y"] + second["height"] <= button.bounding_box()["y"]


def test_the_documents_come_before_the_form_once_there_are_some(project, lead, new_page):
    page = new_page(lead, viewport=WIDE)
    page.goto(lead.url("documents"))
    expect(page.locator(".dropzone")).to_be_visible()
    upload_rewrites(lead)
    page.reload()
    expect(page.locator(".dropzone")).to_be_hidden()
    page.get_by_text("Add more documents").click()
    expect(page.locator(".dropzone")).to_be_visible()
