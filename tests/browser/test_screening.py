import pytest
from playwright.sync_api import expect

from annotation.models import Answer, Task
from annotation.screening.phases import start_screening, stop_screening
from corpora.archiving import set_archived
from jobs.running import run_ready_jobs
from tests.browser.inspection import OVERFLOW, PHONE, findings
from tests.browser.network import cut_off
from tests.browser.screens import drop_the_rest, expect_saved, press, read_to_the_end, shown_task, write_note
from tests.support.programs import require
from tests.support.sample import reports


@pytest.fixture
def screening(project, lead, server):
    lead.upload(reports(4))
    started = start_screening(project=project)
    run_ready_jobs()
    return started


def open_screen(person, new_page, **options):
    page = new_page(person, **options)
    page.goto(person.url("screen"))
    return page, Task.objects.get(pk=shown_task(page))


def queued_partners(task):
    pairs = task.project.pairs.values_list("a", "b")
    return {end for ends in pairs for end in ends} - {task.passage_id}


def test_keys_keep_candidates_which_go_to_the_judges_and_leave_with_an_undo(screening, ann, ben, new_page):
    require("axe-core")
    page, task = open_screen(ann, new_page)
    expect(page.locator("#question")).to_contain_text("an entity in common")
    expect(page.locator("#candidates li")).to_have_count(task.size)
    expect(page.locator("#candidates mark").first).to_be_attached()
    page.keyboard.type("122jjs")
    assert not findings(page)
    write_note(page, "A long list")
    drop_the_rest(page)
    expect_saved(page)
    kept = {task.candidates[0], task.candidates[3]}
    answer = Answer.objects.get()
    assert (set(answer.kept), answer.note, queued_partners(task)) == (kept, "A long list", kept)
    assert answer.duration_ms > 0

    page.reload()
    expect(page.locator("#last")).to_have_text(f"Last: kept 2 of {task.size}")
    page.keyboard.press("z")
    assert shown_task(page) == task.pk
    expect(page.locator("#note")).to_have_value("A long list")
    expect_saved(page)
    assert not queued_partners(task)
    page.keyboard.type("1n")
    expect_saved(page)
    assert queued_partners(task) == {task.candidates[3]}

    judging = new_page(ben)
    judging.goto(ben.url("judge"))
    press(judging, "s")
    expect(judging.locator("#why")).to_contain_text("Passages are waiting for you to screen")


def test_digits_follow_the_view_and_unseen_candidates_take_a_second_key(screening, ann, new_page):
    page, task = open_screen(ann, new_page)
    page.keyboard.press("Space")
    rows = page.locator("#candidates li")
    first = [each.strip() for each in rows.locator("kbd").all_text_contents()].index("1")
    assert 0 < first <= 9
    page.keyboard.type("1n")
    expect(page.locator("#too-soon")).to_contain_text("have not been in view")
    assert shown_task(page) == task.pk
    page.keyboard.press("n")
    expect_saved(page)
    assert Answer.objects.get().kept == [task.candidates[first]]

    # A jump to the end leaves the middle unseen, and the space bar comes back to it.
    page.locator("#candidates").evaluate("list => (list.scrollTop = list.scrollHeight)")
    drop_the_rest(page)


def test_the_last_candidate_of_a_crowded_list_gets_a_digit(screening, ann, new_page):
    page, _task = open_screen(ann, new_page, viewport={"width": 1600, "height": 2000})
    for _ in range(6):
        page.keyboard.press("Space")
    expect(page.locator("#candidates kbd").last).not_to_be_empty()


def test_ticks_outlast_a_reload_and_answers_a_lost_network(screening, lead, ann, new_page):
    page, task = open_screen(ann, new_page)
    page.locator("#candidates label").nth(1).click()
    page.reload()
    expect(page.locator("#tally")).to_contain_text("1 kept")
    cut_off(page, "**/screen/answers/")
    drop_the_rest(page)
    drop_the_rest(page)
    expect(page.locator("#saved")).to_have_text("Waiting to be saved: 2")
    page.goto(ann.url("judge"))
    expect(page.locator("#saved")).to_have_text("Waiting to be saved: 2")
    page.goto(ann.url("project"))
    page.unroute("**/screen/answers/")
    expect(page.locator("main")).to_contain_text("waited in this browser and are now saved: 2")
    assert queued_partners(task) == {task.candidates[1]}


def test_a_list_that_was_begun_stays_when_the_lead_stops_the_screening(screening, ann, new_page):
    page, task = open_screen(ann, new_page)
    page.clock.install()
    page.reload()
    shown_task(page)
    page.keyboard.press("1")
    stop_screening(screening=screening)
    with page.expect_response("**/screen/"):
        page.clock.fast_forward(61_000)
    expect(page.locator("#count")).to_contain_text("0 to go")
    assert drop_the_rest(page) == task.pk
    expect(page.locator("#why")).to_contain_text("You have done all the passages")
    assert queued_partners(task) == {task.candidates[0]}


def test_ticks_are_there_again_when_an_archived_project_is_restored(screening, project, ann, new_page):
    page, task = open_screen(ann, new_page)
    page.keyboard.press("1")
    set_archived(project=project, archived=True)
    drop_the_rest(page)
    expect(page.locator("main")).to_contain_text("was not saved")
    set_archived(project=project, archived=False)
    page.reload()
    assert shown_task(page) == task.pk
    expect(page.locator("#tally")).to_contain_text("1 kept")


def test_a_passage_that_was_answered_in_another_tab_goes(screening, ann, new_page):
    page, task = open_screen(ann, new_page)
    other = page.context.new_page()
    other.goto(ann.url("screen"))
    assert drop_the_rest(other) == task.pk
    expect(page.locator("#task")).not_to_have_attribute("data-id", str(task.pk))


def test_screening_by_touch_on_a_phone(screening, ann, new_page):
    page, task = open_screen(ann, new_page, viewport=PHONE, has_touch=True, is_mobile=True)
    assert page.evaluate(OVERFLOW) == 0
    page.get_by_role("button", name="More").tap()
    page.locator("#candidates label").nth(2).tap()
    for part in ("#passage .text", "#candidates .current", "[data-action=goOn]"):
        expect(page.locator(part)).to_be_in_viewport()
    read_to_the_end(page)
    page.get_by_role("button", name="Drop the rest").tap()
    expect(page.locator("#last")).to_contain_text("kept 1")
    expect_saved(page)
    assert queued_partners(task) == {task.candidates[2]}
