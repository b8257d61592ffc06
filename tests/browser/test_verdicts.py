"""Who decided, and taking back a lead's decisions."""

from playwright.sync_api import expect

from annotation.models import Pair, Post, Verdict
from tests.annotation.candidates.imports.test_imports import bring
from tests.browser.screens import shown_pair, write_note
from tests.support.judged import annotator_of


def test_each_confirms_and_replacing_a_verdict_asks_first(queued, ann, ben, new_page):
    (pair,) = ann.judge(["similar"])
    ben.judge(["not"])
    here, there = new_page(ann), new_page(ben)
    for page, person in ((here, ann), (there, ben)):
        page.goto(person.url("disputes"))
        assert shown_pair(page) == pair
    write_note(here, "same figure")
    for page, key in ((here, "s"), (there, "n")):
        page.keyboard.press(key)
        expect(page.locator("#last")).to_contain_text("Proposed")
        expect(page.locator("#work")).to_have_attribute("aria-busy", "false")
    expect(there.locator("#to-confirm")).to_have_text("1")
    expect(there.locator("#votes")).to_contain_text("ann proposes")
    assert not Verdict.objects.exists()
    there.keyboard.press("s")
    expect(here.locator("#votes")).to_contain_text("confirmed by eachSimilarsame figure")
    expect(there.locator("#to-confirm")).to_have_text("")

    there.goto(ben.url("disputes") + "?show=all")
    assert shown_pair(there) == pair
    here.keyboard.press("t")
    for answer in ("Escape", "y"):
        assert Verdict.objects.count() == 1
        here.keyboard.press("n")
        expect(here.get_by_role("dialog")).to_contain_text("confirmed by each: Similar")
        here.keyboard.press(answer)
        expect(here.locator("#replacing")).to_be_hidden()
        expect(here.locator("#work")).to_have_attribute("aria-busy", "false")
    expect(here.locator("#empty")).to_be_visible()
    assert (Verdict.objects.last().entered_by_one, Pair.objects.get(pk=pair).outcome) == (True, "not")

    there.clock.install(time=0)
    there.clock.pause_at(3600)
    there.keyboard.press("z")
    expect(there.locator("#problem")).to_contain_text("replaced since")
    before = Post.objects.count()
    # A key just after a refused undo does nothing.
    there.keyboard.press("s")
    there.clock.run_for(2100)
    there.keyboard.press("n")
    expect(there.locator("#last")).to_contain_text("Proposed")
    assert [post.label for post in Post.objects.order_by("pk")[before:]] == ["not"]


def test_a_lead_restores_votes_and_undoes_an_import(queued, lead, ann, ben, new_page):
    (pair,) = ann.judge(["similar"])
    ben.judge(["not"])
    ben.decide(pair, "not", "joint")
    page = new_page(lead)
    page.goto(lead.url("set-aside", annotator_of(ben).pk))
    expect(page.get_by_role("row", name="entered alone")).to_contain_text("1")
    page.get_by_role("textbox").fill("A mistake.")
    page.get_by_role("button", name="Set 1 vote aside").click()
    expect(page.get_by_role("button", name="Restore")).to_be_visible()
    page.get_by_role("button", name="Restore").click()
    expect(page.locator("#set-asides")).to_contain_text("Restored by lead")

    bring(lead, "gold", "text_a,text_b\nIt rained.,Rain fell.\n")
    page.goto(lead.url("imports"))
    page.get_by_text("Undo an import").click()
    page.locator("#undoing").get_by_role("link", name="table.csv").click()
    page.get_by_role("button", name="Undo the import").click()
    expect(page.locator("#imports")).to_contain_text("table.csv: undone")
    assert list(Pair.objects.complete().values_list("pk", "settled_by")) == [(pair, "joint")]
