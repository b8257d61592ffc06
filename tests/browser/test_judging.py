import pytest
from playwright.sync_api import expect

from annotation.models import Assignment, Pair, Vote
from tests.browser.network import intercept
from tests.browser.screens import expect_saved, press, shown_pair, stop_clock, write_note


@pytest.fixture
def page(queued, ann, new_page):
    page = new_page(ann)
    page.goto(ann.url("judge"))
    shown_pair(page)
    return page


def test_a_key_held_down_is_one_vote(page):
    for _ in range(6):
        page.keyboard.down("s")
    page.keyboard.up("s")
    expect_saved(page)
    expect(page.locator("#count")).to_have_text("1 judged · 29 to go")
    assert Vote.objects.count() == 1


def test_vote_reload_undo_and_vote_again(page):
    write_note(page, "sun and snow")
    pair = press(page, "s")
    expect_saved(page)
    page.reload()
    expect(page.locator("#last")).to_have_text("Last: Similar")
    press(page, "z")
    assert shown_pair(page) == pair
    expect(page.locator("#note")).to_have_value("sun and snow")
    press(page, "n")
    expect_saved(page)
    assert list(Vote.objects.order_by("pk").values_list("label", flat=True)) == ["similar", "", "not"]
    assert Assignment.objects.voted().get().vote.label == "not"


def test_a_pair_put_off_comes_back_at_the_end(page):
    put_off = press(page, "l")
    assert put_off not in [press(page, "u") for _ in range(29)]
    assert press(page, "n") == put_off
    expect(page.locator("#why")).to_contain_text("You have judged every pair")
    expect(page.locator("#count")).to_have_text("30 judged · 0 to go")


def test_a_long_queue_is_counted_at_every_fifth_refill_and_on_the_page_in_between(page, queued, lead):
    counted = []

    def with_more_left(route):
        reply = route.fetch().json()
        counted.append(reply["progress"] is not None)
        if reply["progress"]:
            reply["progress"]["left"] += 10_000
        route.fulfill(json=reply)

    lead.select(count=120)
    intercept(page, "**/queue/", with_more_left)
    page.reload()
    judged = 0
    while len(counted) < 7:
        press(page, "n")
        judged += 1
        expect_saved(page)
        left = 10_000 + queued.pairs.count() - judged
        expect(page.locator("#count")).to_have_text(f"{judged} judged · {left:,} to go")
    assert counted[:7] == [True, False, False, False, False, True, False]


def test_an_undo_after_the_results_is_refused_with_the_reason(page, ann, ben):
    ben.judge(["not"])
    pair = press(page, "s")
    expect_saved(page)
    ann.page("agreement")
    stop_clock(page)
    page.keyboard.press("z")
    expect(page.locator("#problem")).to_contain_text("This vote is final")
    assert shown_pair(page) != pair
    page.clock.run_for(1000)
    page.keyboard.press("s")
    expect(page.locator("#too-soon")).to_contain_text("it did nothing")
    expect(page.locator("#count")).to_have_text("1 judged · 29 to go")
    page.clock.run_for(1500)
    press(page, "s")


def test_guidelines_are_one_key_away(page):
    page.keyboard.press("g")
    expect(page.locator("#guidelines")).to_contain_text("main pieces of information")


def test_right_to_left_text_keeps_its_order_and_markup_stays_text(project, lead, ann, new_page):
    project.language = "he"
    project.save()
    first = "😀 את General Motors עם מפעל <img src=x>"
    lead.upload({"a.txt": f"{first}\n\nמזג האוויר נאה", "b.txt": "מפעל של General Motors נסגר"})
    lead.rank()
    lead.select(count=1)
    page = new_page(ann)
    page.goto(ann.url("judge"))
    passage = page.locator("#passage-a .text")
    expect(passage).to_have_text(first)
    expect(passage.locator("mark")).to_have_text(["General", "Motors", "מפעל"])
    general, motors, plant = (mark.bounding_box()["x"] for mark in passage.locator("mark").all())
    assert plant < general < motors


def test_a_source_is_named_without_its_date_and_otherwise_in_full(project, lead, ann, new_page):
    first, second = "The trial found no effect.\n\nIt rained.", "No effect was found in the trial."
    lead.upload({"null-result.txt": first, "2009-03-05 trial.txt": second})
    lead.rank()
    lead.select(count=1)
    page = new_page(ann)
    page.goto(ann.url("judge"))
    shown_pair(page)
    assert sorted(page.locator("#pair .source").all_text_contents()) == ["null-result", "trial"]


def test_annotators_decide_together_skip_and_undo(queued, ann, ben, new_page):
    first, second = ann.judge(["similar", "similar"])
    ben.judge(["not", "not"])
    page = new_page(ann)
    page.goto(ann.url("disputes"))
    expect(page.locator("#pair")).to_be_visible()
    page.keyboard.press("t")
    assert [press(page, "l"), press(page, "s"), press(page, "z")] == [first, second, first]
    assert [press(page, "n"), press(page, "s")] == [second, first]
    expect(page.locator("#empty")).to_contain_text("No disputes to settle")
    outcomes = Pair.objects.complete().order_by("position").values_list("outcome", "settled_by")
    assert list(outcomes) == [("similar", "joint"), ("not", "joint")]


def test_a_pair_put_off_and_taken_back_stays_when_more_are_fetched(page):
    for _ in range(6):
        press(page, "n")
    with page.expect_response("**/put-off/"):
        pair = press(page, "l")
    with page.expect_response("**/put-off/"):
        press(page, "z")
    assert not Assignment.objects.exclude(put_off_at=None).exists()
    with page.expect_response("**/queue/"):
        page.evaluate("() => { const now = Date.now; Date.now = () => now() + 90_000; }")
    expect(page.locator("#count")).to_have_text("6 judged · 24 to go")
    assert press(page, "s") == pair
    expect_saved(page)
    assert Vote.objects.get(label="similar").pair_id == pair


def test_a_round_longer_than_a_batch_comes_first_with_the_pair_put_off(page, lead, ben):
    lead.select(count=60)
    lead.call("api-rounds", size=30)
    page.reload()
    put_off = press(page, "l")
    judged = []
    for _ in range(30):
        expect(page.locator("#round")).to_be_visible()
        judged.append(press(page, "n"))
        expect_saved(page)
    assert put_off in judged[10:]
    assert set(judged) == set(Pair.objects.exclude(calibration=None).values_list("pk", flat=True))
