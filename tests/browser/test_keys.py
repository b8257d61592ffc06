from playwright.sync_api import expect

from annotation.models import Pair, Vote
from corpora.models import Segment
from tests.browser.screens import expect_saved, press, shown_pair, stop_clock


def type_key(page, key, code, shift=False):
    page.locator("body").dispatch_event("keydown", {"key": key, "code": code, "shiftKey": shift})


def test_keys_are_listed_work_on_any_layout_and_can_be_switched_off(queued, ann, new_page):
    page = new_page(ann)
    page.goto(ann.url("documents"))
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("List the keys")

    page.goto(ann.url("judge"))
    shown_pair(page)
    type_key(page, "ы", "KeyS")
    type_key(page, ",", "Slash", shift=True)
    expect(page.get_by_role("dialog")).to_contain_text("Not similar")
    page.keyboard.press("n")
    page.get_by_label("Use single keys").uncheck()
    page.keyboard.press("Escape")
    page.keyboard.press("n")
    expect_saved(page)
    expect(page.locator("#count")).to_have_text("1 judged · 29 to go")
    assert Vote.objects.get().label == "similar"


def test_the_screen_says_which_passage_stayed(queued, ann, new_page):
    queued.pairs.all().delete()
    first, second = (list(each.segments.all()) for each in queued.documents.order_by("pk")[:2])
    ends = [(first[0], second[0]), (first[0], second[1]), (first[1], second[1]), (first[2], second[2])]
    topic = Segment.objects.first().document.topic
    for position, (a, b) in enumerate(ends):
        Pair.objects.create(project=queued, topic=topic, a=a, b=b, position=position)
    page = new_page(ann)
    page.goto(ann.url("judge"))
    for marks in (["= Same as before", "● New"], ["● New", "= Same as before"], ["", ""]):
        press(page, "n")
        expect(page.locator(".passage .change")).to_have_text(marks)


def test_a_key_that_ends_a_word_in_safari_stays_in_its_field(queued, ann, ben, new_page):
    ann.judge(["similar"]), ben.judge(["not"])
    page = new_page(ann)
    for screen, keys, field in (
        ("judge", "c", "#note"),
        ("judge", "fc", "#flag-note"),
        ("disputes", "d", "#comment"),
    ):
        page.goto(ann.url(screen))
        shown_pair(page)
        page.keyboard.type(keys)
        for key in ("Enter", "Escape"):
            page.locator(field).dispatch_event("keydown", {"key": key, "keyCode": 229, "isComposing": False})
            page.keyboard.type("sn1")
        expect(page.locator(field)).to_have_value("sn1sn1")


def test_a_digit_meant_for_the_flag_dialog_is_no_vote(queued, ann, new_page):
    page = new_page(ann)
    page.goto(ann.url("judge"))
    pair = shown_pair(page)
    stop_clock(page)
    page.keyboard.type("f1")
    expect(page.locator("#last")).to_contain_text("Flagged")
    page.keyboard.press("1")
    expect(page.locator("#too-soon")).to_contain_text("it did nothing")
    page.clock.run_for(1500)
    assert press(page, "2") == pair
    expect_saved(page)
    assert Vote.objects.get().label == "not"
