"""What someone has typed is never lost."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from annotation.models import Pair, Verdict, Vote
from annotation.team.resegmenting.changes import exclude_segment
from corpora.archiving import set_archived
from jobs.models import Job
from tests.browser.network import Held, intercept, set_offline
from tests.browser.screens import expect_saved, press, shown_pair, sign_in, write_note


def test_a_note_waits_for_its_pair_and_for_its_author(project, queued, ann, ben, new_page):
    Pair.objects.filter(pk__in=list(queued.pairs.values_list("pk", flat=True)[2:])).delete()
    page = new_page(ann)
    page.goto(ann.url("judge"))
    shown_pair(page)
    write_note(page, "ask about the date")
    with page.expect_response("**/put-off/"):
        pair = press(page, "l")
    page.reload()
    expect(page.locator("#unsent-notes")).to_contain_text("ask about the date")
    press(page, "n")
    expect(page.locator("#note")).to_have_value("ask about the date")
    assert press(page, "s") == pair
    expect_saved(page)
    assert list(Vote.objects.order_by("pk").values_list("note", flat=True)) == ["", "ask about the date"]
    expect(page.locator("#unsent-notes")).to_be_hidden()

    ben.judge(["unsure", "unsure"])
    page.goto(ann.url("disputes"))
    shown_pair(page)
    write_note(page, "a reason")
    press(page, "l")
    expect(page.locator("#note")).to_have_value("")
    press(page, "l")
    expect(page.locator("#note")).to_have_value("a reason")
    sign_in(page.context, "ben")
    page.reload()
    shown_pair(page)
    expect(page.locator("#note")).to_have_value("")
    expect(page.locator("#unsent-notes")).to_be_hidden()


def test_a_note_is_finished_on_its_own_pair_when_that_is_withdrawn(queued, lead, ann, new_page):
    page = new_page(ann)
    page.goto(ann.url("judge"))
    pair = shown_pair(page)
    page.keyboard.type("cfirst half, ")
    exclude_segment(member=lead.member, segment=Pair.objects.get(pk=pair).a)
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 90_000; }")
    expect(page.locator("#count")).not_to_contain_text("30 to go")
    page.keyboard.type("second half")
    assert press(page, "Enter") == pair
    expect(page.locator("#problem")).to_contain_text("Your note on it is kept")
    expect(page.locator("#note")).to_have_value("")
    expect(page.locator("#unsent-notes q")).to_have_text("first half, second half")
    page.get_by_role("button", name="Discard").click()
    expect(page.locator("#unsent-notes")).to_be_hidden()
    assert not Vote.objects.exists()


def test_a_reason_typed_during_a_save_stays_with_its_pair(queued, lead, ann, ben, new_page):
    ann.judge(["similar", "similar"])
    ben.judge(["not", "not"])
    page = new_page(lead)
    page.goto(lead.url("disputes"))
    pair = shown_pair(page)
    held = Held(page)
    intercept(page, "**/verdicts/", held.add)
    page.keyboard.press("s")
    saving = held.wait()
    page.keyboard.type("cfirst half, ")
    saving.continue_()
    expect(page.locator("#last")).to_contain_text("Similar")
    page.keyboard.type("second half")
    assert press(page, "Enter") == pair
    expect(page.locator("#note")).to_have_value("")
    expect(page.locator("#unsent-notes q")).to_have_text("first half, second half")
    assert list(Verdict.objects.values_list("pair", "reason")) == [(pair, "")]


def test_guidelines_outlast_an_outage_an_expired_sign_in_and_archiving(project, lead, new_page):
    page = new_page(lead)
    page.goto(lead.url("edit-guidelines"))
    page.get_by_role("textbox", name="Guidelines").fill("An hour's work.")
    save = page.get_by_role("button", name="Save as a new version")
    set_offline(page, True)
    save.click()
    expect(page.get_by_role("alert")).to_contain_text("can't be reached")
    set_offline(page, False)
    Session.objects.all().delete()
    save.click()
    expect(page.get_by_role("alert")).to_contain_text("no longer signed in")
    sign_in(page.context, lead.name)
    set_archived(project=project, archived=True)
    save.click()
    expect(page.get_by_role("alert")).to_contain_text("has been archived")
    set_archived(project=project, archived=False)
    save.click()
    expect(page.locator(".notice.success")).to_contain_text("saved as version 2")
    expect(page.locator(".markdown")).to_have_text("An hour's work.")


def test_a_link_clicked_right_after_saving_does_not_lose_the_text(project, lead, new_page):
    page = new_page(lead)
    page.goto(lead.url("edit-guidelines"))
    page.get_by_role("textbox", name="Guidelines").fill("An hour's work.")
    link = page.get_by_role("link", name="Overview").bounding_box()
    held = Held(page)
    intercept(page, "**/api/v1/me/", held.add)
    page.get_by_role("button", name="Save as a new version").click()
    check = held.wait()
    page.evaluate("scrollTo(0, 0)")
    page.mouse.click(link["x"] + 5, link["y"] + 5)
    check.continue_()
    expect(page.locator(".markdown")).to_have_text("An hour's work.")


@pytest.mark.parametrize("entry", ["text", "files", "nothing"])
def test_a_job_that_ends_reloads_the_page_unless_something_was_entered(lead, new_page, tmp_path, entry):
    lead.upload({"rain.txt": "It rained."})
    Job.objects.update(state="running", heartbeat_at=timezone.now() + timedelta(hours=1))
    page = new_page(lead)
    page.goto(lead.url("documents"))
    page.get_by_text("Add more documents").click()
    if entry == "text":
        page.get_by_text("Or paste a text").click()
        page.get_by_label("Text", exact=True).fill("The wind rose.")
    if entry == "files":
        (tmp_path / "wind.txt").write_text("The wind rose.")
        page.get_by_label("Choose files").set_input_files(tmp_path / "wind.txt")
    Job.objects.update(state="done")
    if entry == "nothing":
        expect(page.locator(".dropzone")).to_be_hidden()
        return
    expect(page.get_by_role("link", name="reload the page")).to_be_visible()
    page.get_by_role("button", name="Upload" if entry == "files" else "Preview the text").click()
    expect(page.locator(".sample .text")).to_have_text(["The wind rose."])
