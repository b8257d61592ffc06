from playwright.sync_api import expect

from jobs.running import run_ready_jobs
from tests.browser.inspection import findings
from tests.browser.network import Held
from tests.browser.screens import open_tab
from tests.summarizer.asking import latest
from tests.summarizer.methods.stories import FLOOD
from tests.support.people import Person
from tests.support.programs import require


def test_an_admin_starts_a_summary_and_follows_a_sentence_to_its_source(queued, ann, new_page):
    page = new_page(Person("root", queued, admin=True))
    page.goto(queued.get_absolute_url())
    open_tab(page, "Documents", "Summaries")
    page.get_by_role("link", name="New summary").click()
    page.get_by_label("Chosen documents").check()
    for word in ("breached", "rescued"):
        page.get_by_role("searchbox").fill(word)
        expect(page.locator("#offered input")).to_have_count(1)
        expect(page.locator("#offered")).to_contain_text(word)
        page.locator("#offered input").check()
    page.get_by_label("Length").fill("60")
    page.get_by_role("button", name="Summarise").click()
    expect(page.get_by_text("A summary of 2 documents")).to_be_visible()
    expect(page.get_by_role("img", name="Cluster tree")).to_be_visible()

    quote = page.locator(".quotes > li").last
    sentence, source = quote.locator(".text").inner_text(), quote.get_by_role("link").inner_text()
    quote.get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(source)
    expect(page.locator("mark")).to_have_text(sentence)
    expect(page.locator("mark")).to_be_in_viewport()

    page.goto("/admin/summarizer/summaryjob/add/")
    page.get_by_label("Project").select_option(label=queued.name)
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("link", name="Open in the project").first.click()
    expect(page.get_by_text("A summary of 4 documents")).to_be_visible()

    judging = new_page(ann)
    judging.goto(ann.url("judge"))
    expect(judging.locator("#pair")).to_be_visible()
    with judging.expect_popup() as opened:
        judging.get_by_role("link", name="Briefing").click()
    expect(opened.value.get_by_text("A summary of 4 documents")).to_be_visible()


def test_a_name_typed_before_the_script_arrives_is_searched_for(queued, lead, new_page):
    page = new_page(lead)
    script = Held(page)
    page.route("**/js/summary-form*.js", script.add)
    page.goto(lead.url("summary-new"), wait_until="commit")
    page.get_by_label("Chosen documents").check()
    page.get_by_role("searchbox").fill("breached")
    expect(page.locator("#offered input")).to_have_count(4)
    script.wait().continue_()
    expect(page.locator("#offered input")).to_have_count(1)


def test_a_lead_swaps_strikes_and_pins(project, lead, server, new_page):
    require("axe-core")
    lead.upload({f"report-{number}.txt": text for number, text in enumerate(FLOOD)})
    lead.call("api-summary-jobs", source="topic", settings={"length": 40})
    run_ready_jobs()
    page = new_page(lead)
    page.goto(latest().get_absolute_url())
    told = page.locator(".quotes > li > .text")
    page.locator(".echoes summary").first.click()
    page.get_by_role("button", name="Use this wording : Heavy rain").click()
    expect(told.first).to_contain_text("Heavy rain")
    page.get_by_role("button", name="Strike : Rescue crews").click()
    expect(page.locator(".quotes")).not_to_contain_text("residents")
    page.get_by_role("link", name="Pin a sentence from a source").click()
    page.get_by_role("link", name="report-1").click()
    assert not findings(page)
    page.get_by_role("button", name="Pin : Farmers").click()
    expect(page.locator("#edits .badge")).to_have_text(["swapped in", "struck", "pinned"])
    assert not findings(page)
    page.locator("#edits").get_by_role("button", name="Take back : Heavy rain").click()
    expect(told.first).to_contain_text("The river Arle flooded")
