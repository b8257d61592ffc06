from playwright.sync_api import expect

from tests.support.automatic import make_version
from tests.support.rewrites import Two, upload_rewrites


def test_a_lead_steps_through_the_drawing_and_sends_links_to_people(project, lead, new_page):
    upload_rewrites(lead)
    two = Two()
    chances = {(0, 0): 0.9, (2, 1): 0.8, (2, 2): 0.7, (2, 3): 0.1}
    make_version(project, {(two.first[a], two.second[b]): chance for (a, b), chance in chances.items()})
    page = new_page(lead)
    page.goto(lead.url("automatic-documents", *two.documents))
    expect(page.locator("#lines path")).to_have_count(3)
    page.locator(f"#segment-{two.first[1]}").click()
    page.keyboard.press("ArrowDown")
    notes = ["Passage 2 · automatic, 80%", "Passage 3 · automatic, 70%", "Passage 4 · not linked, 10%"]
    expect(page.locator("#partners .note")).to_have_text(notes)
    page.get_by_role("button", name="Send to people").first.click()
    expect(page.get_by_role("button", name="In the queue")).to_be_disabled()
    assert list(project.pairs.values_list("a", "b")) == [(two.first[2], two.second[1])]
    page.get_by_role("button", name="Send all automatic links to people (2)").click()
    expect(page.locator("#send-all")).to_be_hidden()
    assert project.pairs.count() == 3
