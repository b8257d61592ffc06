from playwright.sync_api import expect

from annotation.models import Pair, Vote
from tests.browser.screens import expect_saved, open_tab, press, shown_pair, write_note

FIRST_LOAD_BYTES = 150_000


def opened(new_page, person, name):
    page = new_page(person)
    page.on("dialog", lambda question: question.accept())
    page.goto(person.url(name))
    return page


def test_context_and_highlights_are_remembered_and_light_to_load(queued, ann, new_page):
    ann.judge(["not"] * 20)
    page = opened(new_page, ann, "judge")
    pair = Pair.objects.get(pk=shown_pair(page))
    expect(page.locator("#pair mark.shared").first).to_be_visible()
    page.keyboard.press("x")
    neighbour = pair.a.document.segments.in_reading_order().exclude(pk=pair.a_id)
    neighbour = neighbour.filter(start__gt=pair.a.start).first() or neighbour.last()
    expect(page.locator("#passage-a")).to_contain_text(neighbour.text[:30])
    expect(page.locator("#last")).to_contain_text("Last")
    loaded = "performance.getEntries().reduce((sum, each) => sum + (each.encodedBodySize ?? 0), 0)"
    assert 10_000 < page.evaluate(loaded) < FIRST_LOAD_BYTES

    page.keyboard.press("h")
    page.reload()
    expect(page.locator("#passage-a .after")).to_be_visible()
    expect(page.locator("#pair mark.own").first).to_be_visible()
    expect(page.locator("#pair .shared")).to_have_count(0)
    page.keyboard.press("h")
    expect(page.locator("#pair .text *")).to_have_count(0)
    expect(page.locator("#passage-a .text")).to_have_text(pair.a.text)


def test_guidelines_change_in_mid_work_and_a_round_comes_first(queued, lead, ann, ben, new_page):
    page = opened(new_page, ann, "judge")
    shown_pair(page)
    leading = opened(new_page, lead, "guidelines")
    leading.get_by_role("link", name="Edit").click()
    leading.get_by_role("textbox", name="Guidelines").fill(queued.guidelines + "\n\n**Dates** must match.")
    leading.get_by_label("What changed").fill("On dates")
    leading.get_by_role("button", name="Save as a new version").click()
    expect(leading.locator(".notice.success")).to_contain_text("saved as version 2")
    open_tab(leading, "Judge", "Calibration")
    leading.get_by_label("Pairs").fill("3")
    leading.get_by_role("button", name="Start a round").click()
    expect(leading.locator("#rounds")).to_contain_text("Under way")

    # The batch is refilled after eight votes, and the news comes with it.
    for _ in range(8):
        press(page, "n")
    expect(page.locator("#guidelines-changed")).to_contain_text("version 2. On dates")
    page.keyboard.press("g")
    expect(page.locator("#guidelines ins")).to_contain_text("must match")
    expect(page.locator("#guidelines-changed")).to_be_hidden()
    page.keyboard.press("g")
    press(page, "n")
    for key in "ssn":
        expect(page.locator("#round")).to_be_visible()
        press(page, key)
    expect(page.locator("#round")).to_be_hidden()
    expect_saved(page)
    assert list(Vote.objects.order_by("pk").values_list("guidelines_version", flat=True)) == [1] * 8 + [2] * 4

    ben.judge(["similar", "not", "not"])
    expect(leading.locator("#rounds")).not_to_contain_text("Under way")
    leading.get_by_role("link", name="See where people differed").click()
    expect(leading.locator(".difference")).to_have_count(1)
    leading.get_by_role("link", name="Discuss and decide").click()
    press(leading, "s")
    leading.reload()
    shown_pair(leading)
    write_note(leading, "One event, told twice")
    leading.keyboard.press("e")
    expect(leading.locator("#last")).to_contain_text("Pinned")
    page.keyboard.press("g")
    expect(page.locator("#guidelines .example")).to_contain_text("One event, told twice")


def test_tag_revise_flag_and_split(queued, lead, ann, new_page):
    leading = opened(new_page, lead, "labels")
    leading.get_by_label("Similar", exact=True).fill("Reused")
    leading.get_by_label("Tag", exact=True).first.fill("verbatim")
    leading.get_by_label("Key", exact=True).first.select_option("v")
    leading.get_by_role("button", name="Save").click()
    expect(leading.locator(".notice.success")).to_contain_text("saved")

    page = opened(new_page, ann, "judge")
    shown_pair(page)
    page.keyboard.press("v")
    write_note(page, "zebra")
    press(page, "s")
    expect(page.locator("#last")).to_have_text("Last: Reused")
    flagged = Pair.objects.get(pk=shown_pair(page)).b
    page.keyboard.press("f")
    write_note(page, "two in one")
    page.keyboard.press("2")
    expect(page.locator("#last")).to_contain_text("Flagged")
    press(page, "s")
    expect_saved(page)
    assert list(Vote.objects.order_by("pk").values_list("tags", flat=True)) == [["verbatim"], []]

    page.keyboard.press("y")
    page.wait_for_url("**/history/")
    page.keyboard.press("/")
    page.keyboard.type("zebra\n")
    expect(page.locator(".entry")).to_have_count(1)
    page.get_by_text("Revise").click()
    page.locator(".entry").get_by_label("Label").select_option("not")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".entry")).to_contain_text("Before: Reused")

    leading.goto(lead.url("flags"))
    expect(leading.locator(".entry")).to_contain_text("two in one")
    leading.get_by_role("link", name="Mend this segment").click()
    leading.get_by_label("This segment").fill(flagged.text.replace(" ", "\n\n", 1))
    leading.get_by_role("button", name="Split").click()
    expect(leading.locator("#rank-again")).to_be_visible()
    expect(leading.locator(".notice.success")).to_contain_text(f"{flagged.name}~2")


def test_two_people_settle_a_dispute_from_different_rooms(queued, ann, ben, new_page):
    _other, pair = ann.judge(["similar", "unsure"])
    ben.judge(["not", "not"])
    here, there = (opened(new_page, person, "disputes") for person in (ann, ben))
    for page in (here, there):
        page.keyboard.press("/")
        page.get_by_label("Disagreement").select_option("unsure")
        page.get_by_role("button", name="Show").click()
        expect(page.locator("#pair")).to_have_attribute("data-id", str(pair))
    here.keyboard.press("d")
    here.keyboard.type("<b>Same</b> night, surely?\n")
    expect(there.locator("#posts")).to_contain_text("<b>Same</b> night, surely?")
    expect(here.locator("#comment")).to_have_value("")
    here.keyboard.press("s")
    expect(there.locator("#votes")).to_contain_text("ann proposes")
    press(there, "s")
    expect(there.locator("#last")).to_contain_text("Agreed: Similar")
    expect(here.locator("#votes")).to_contain_text("Decided together")

    there.reload()
    expect(there.locator("#empty")).to_be_visible()
    there.keyboard.press("z")
    expect(there.locator("#pair")).to_have_attribute("data-id", str(pair))
    expect(here.locator("#votes")).not_to_contain_text("Decided together")
    assert Pair.objects.disputed().count() == 2
