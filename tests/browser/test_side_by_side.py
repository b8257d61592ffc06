from playwright.sync_api import expect

from annotation.models import Comparison, Pair
from corpora.models import Project
from tests.browser.network import cut_off
from tests.support.people import rows_of
from tests.support.rewrites import STORM_LINKS, Two, upload_rewrites


def at_passage(page, number):
    """Waits until this passage is the current one, and has its suggestions."""
    expect(page.locator("#panel-title")).to_have_text(f"Partners of passage {number}")
    expect(page.locator("#panel")).to_have_attribute("aria-busy", "false")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_two_people_link_an_original_and_its_rewrite_by_keyboard(project, lead, ann, ben, new_page):
    upload_rewrites(lead)
    Project.objects.update(with_partial=True)
    two, page = Two(), new_page(ann)
    page.goto(ann.url("comparisons"))
    press(page, "Enter")
    at_passage(page, 1)
    expect(page.locator("#partners li").first).to_contain_text("Passage 1 · Suggested")
    expect(page.locator("#partners li").first.locator("mark").first).to_have_text("storm")
    press(page, "Enter")
    at_passage(page, 2)
    press(page, "f")
    expect(page.get_by_role("alert")).to_contain_text("still to decide before you submit: 3")
    press(page, "1", "Enter")
    at_passage(page, 3)

    # A choice made while the server is away outlasts the page.
    expect(page.locator("#saved")).to_contain_text("Draft saved")
    cut_off(page, "**/choices/")
    press(page, "p")
    expect(page.locator("#saved")).to_have_text("Waiting to be saved: 1")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    page.unroute("**/choices/")
    at_passage(page, 4)
    expect(page.locator("#saved")).to_contain_text("Draft saved")

    press(page, "ArrowLeft", "End", "Space", "Enter")
    expect(page.locator("#lines path")).to_have_count(4)
    press(page, "Enter", "Enter")
    expect(page.locator("#onward")).to_be_focused()
    assert two.links(ann) == STORM_LINKS | {(2, 2): "partial", (3, 3): "similar"}
    press(page, "r")
    at_passage(page, 4)
    expect(page.get_by_text("Reopened.")).to_be_visible()
    press(page, "ArrowUp", "p", "f", "Enter")
    expect(page.locator("#onward")).to_be_focused()
    press(page, "Enter")
    expect(page.locator("#title-0")).to_contain_text("library")

    other = new_page(ben)
    other.goto(ben.url("next-comparison"))
    at_passage(other, 1)
    expect(other.get_by_text("Linked to").filter(visible=True)).to_have_count(0)
    for number, key in enumerate(["Enter", "Enter", "Enter", "n"], 1):
        at_passage(other, number)
        press(other, key)
    press(other, "Enter", "Enter")
    expect(other.locator("#onward")).to_be_focused()
    other.get_by_role("link", name="See the results").click()
    expect(other.locator("#lines path.disputed")).to_have_count(1)
    expect(other.locator("#lines path.similar")).to_have_count(3)
    lead.decide(Pair.objects.disputed().get().pk, "not")
    assert [row["change"] for row in rows_of(lead.download("unpartnered"))] == ["deleted", "deleted", "added"]


def test_search_propose_and_link_right_to_left_text_by_touch(project, lead, ann, new_page):
    original = ["ضربت عاصفة قوية ميناء Corvane ليلة الاثنين.", "أعيد فتح المكتبة في مارس بعد الترميم."]
    Project.objects.update(language="ar")
    upload_rewrites(lead, {"storm": (original, ["ضربت عاصفة ميناء Corvane.", "المكتبة مفتوحة الآن."])})
    two = Two()
    page = new_page(ann, viewport={"width": 375, "height": 740}, has_touch=True, is_mobile=True)
    page.goto(ann.url("comparisons"))
    page.get_by_role("searchbox").fill("الترميم")
    page.get_by_role("button", name="Search").tap()
    page.get_by_role("link", name="Nearest passages").tap()
    nearest = page.locator(f"#hit-{two.second[1]}")
    nearest.get_by_role("button", name="Propose this pair").tap()
    expect(nearest).to_contain_text("You proposed this pair")
    assert ann.judge(["not"]) == [Pair.objects.get(origin="manual").pk]

    nearest.get_by_role("link", name="Side by side").tap()
    at_passage(page, 2)
    expect(page.locator("#partners")).to_contain_text("Your vote in the queue: Not similar")
    assert page.locator("#current-text").evaluate("text => getComputedStyle(text).direction") == "rtl"
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.locator(f"#segment-{two.second[1]}").tap()
    page.get_by_role("button", name="Next").tap()
    at_passage(page, 1)
    page.locator("#partners button").first.tap()
    page.get_by_role("button", name="Submit…").tap()
    expect(page.locator("#contradictions")).to_contain_text("“Not similar” in the queue, “Similar” here")
    page.get_by_role("button", name="Keep those votes and submit").tap()
    expect(page.locator("#onward")).to_be_visible()
    assert Comparison.objects.get().finish.links == {(two.first[0], two.second[0]): "similar"}


def test_a_change_after_reopening_is_never_dropped_unannounced(project, lead, ann, ben, new_page):
    upload_rewrites(lead)
    two, page = Two(), new_page(ann)
    two.submit(ann), two.submit(ben), two.call(ann, "reopen")
    page.goto(ann.url("compare", *two.documents))
    at_passage(page, 1)
    with page.expect_response("**/choices/"):
        press(page, "n")
    expect(page.locator("#saved")).to_contain_text("Draft saved")
    questions = []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.accept()))
    page.get_by_role("link", name="Results", exact=True).click()
    assert "not submitted" in questions[0]
    page.get_by_role("link", name="See the changes").click()
    expect(page.locator("#too-late li")).to_have_text(
        "Passages 1 and 1: you changed it to “Not similar”, and “Similar” stands."
    )
    page.locator("#onward").click()
    expect(page.locator("#title-0")).to_contain_text("library")
