from playwright.sync_api import expect

from annotation.models import Pair
from tests.browser.network import set_offline
from tests.browser.screens import open_tab
from tests.support.judged import give, pair_of, topics_of_two_documents
from tests.support.people import Person
from tests.support.sample import reports


def test_a_lead_settles_a_contradiction_and_sets_a_careless_persons_votes_aside(
    project, lead, ann, ben, new_page
):
    lead.upload(reports(3))
    a, b, c = (document.segments.earliest("pk") for document in project.documents.order_by("pk"))
    ab, bc, ac = pair_of(a, b, score=0.9), pair_of(b, c, score=0.8), pair_of(a, c, score=0.7)
    hasty, waiting = (pair_of(a, other, score=0.2) for other in b.document.segments.order_by("pk")[1:3])
    for pair, label in {ab: "similar", bc: "similar", ac: "not"}.items():
        give(ann, pair, label, 7000)
        give(ben, pair, label, 5000)
    give(ann, hasty, "similar", 7000)
    give(ben, hasty, "not", 120)
    give(ann, waiting, "not", 7000)
    page = new_page(lead)
    page.goto(lead.url("project"))
    expect(page.locator("#team tbody tr").first).to_contain_text("ben, 1 pair")
    expect(page.locator("#forecast")).to_contain_text("1 vote to go")

    page.get_by_role("link", name="1 contradiction").click()
    page.get_by_role("link", name="Settle A and C").click()
    expect(page.locator("main")).to_contain_text(c.text[:40])
    with page.expect_response("**/verdicts/"):
        page.locator("button[data-label=similar]").click()
    assert Pair.objects.get(pk=ac).outcome == "similar"

    page.goto(lead.url("trends"))
    page.locator("#over-time").get_by_text("The figures").click()
    expect(page.locator("#over-time tbody")).to_contain_text("0.50")
    open_tab(page, "Results", "Map")
    page.locator(".map a.shade-4").first.click()
    expect(page.locator("#found")).to_have_text("1 pair")
    page.get_by_role("link", name="Clear the filters").click()
    page.get_by_label("State").select_option("disputed")
    page.get_by_role("searchbox").press("Enter")
    expect(page.locator("#pairs tbody tr")).to_contain_text(["ben: Not similar"])

    open_tab(page, "Team", "Quick votes")
    page.get_by_role("link", name="ben · 1").click()
    page.get_by_role("link", name="Set these aside").click()
    expect(page.locator("#votes")).to_contain_text("120 ms")
    expect(page.locator("#consequences")).to_contain_text("Nobody here can be asked")
    page.get_by_label("Reason").fill("A key was stuck")
    page.get_by_role("button", name="Set 1 vote aside").click()
    expect(page.locator("#set-asides")).to_contain_text("A key was stuck")
    assert set(Person("dan", project, "annotator").batch()) == {hasty, waiting}


def test_a_lead_divides_the_work_and_archives_while_a_vote_is_on_its_way(project, lead, ann, ben, new_page):
    lead.upload(topics_of_two_documents(["alder", "birch", "cedar"]))
    for topic in project.topics.all():
        pair_of(*(document.segments.earliest("pk") for document in topic.documents.all()))
    page = new_page(lead, viewport={"width": 390, "height": 800})
    page.goto(lead.url("votes-needed"))
    page.get_by_role("radio", name="One vote", exact=True).check()
    page.get_by_role("button", name="See what would change").click()
    expect(page.locator("#effect td").first).to_have_text("3")
    page.get_by_role("button", name="Make the change").click()
    expect(page.locator("main")).to_contain_text("Now: 1 vote a pair")

    open_tab(page, "Team", "Topics")
    page.get_by_label("One topic after another").check()
    page.get_by_role("button", name="Save the order").click()
    page.get_by_role("group", name="alder").get_by_label("ben").check()
    page.get_by_role("row", name="cedar").get_by_label("Move to the front").check()
    page.get_by_role("button", name="Save these topics").click()
    expect(page.locator("#topics tbody th")).to_have_text(["cedar", "alder", "birch"])
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    judging = new_page(ann)
    judging.goto(ann.url("judge"))
    expect(judging.locator("main")).to_contain_text("The cedar flood")
    judging.locator("button[data-label=similar]").click()
    expect(judging.locator("main")).to_contain_text("The birch flood")
    expect(judging.locator("#saved")).to_have_attribute("data-state", "saved")
    set_offline(judging, True)
    judging.locator("button[data-label=not]").click()

    page.goto(lead.url("project-settings"))
    page.get_by_label("Name", exact=True).fill("Floods")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("button", name="Archive").click()
    expect(page.locator("#archived")).to_be_visible()
    set_offline(judging, False)
    expect(judging.locator("#why")).to_contain_text("This project is archived")
    assert dict(project.pairs.values_list("topic__name", "outcome")) == {
        "cedar": "similar",
        "birch": "not",
        "alder": "",
    }

    page.goto("/")
    page.get_by_role("link", name="1 archived project").click()
    page.get_by_role("link", name="Floods").click()
    page.get_by_role("button", name="Restore").click()
    expect(judging.locator("#why")).to_contain_text("Nothing is left in your topics")
