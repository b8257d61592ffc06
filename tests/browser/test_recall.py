from playwright.sync_api import expect

from annotation.models import Ranking
from tests.browser.screens import drop_the_rest, expect_saved, press, shown_names, shown_task
from tests.support.processes import wait_until
from tests.support.sample import gold, reports


def test_the_ranking_learns_while_people_judge_and_a_check_says_what_is_left(
    project, lead, ann, ben, new_page
):
    lead.upload(reports(4))
    page, aligned = new_page(lead), gold()
    page.goto(lead.url("candidates"))
    page.get_by_role("button", name="Rank pairs").click()
    expect(page.locator("#ranking")).to_contain_text("adaptive")
    page.get_by_label("Pairs to add").fill("60")
    page.get_by_role("button", name="Add to the queue").click()
    expect(page.locator("#queue")).to_contain_text("60 pairs")

    def judge(count):
        for person in (ann, ben):
            screen = new_page(person)
            screen.goto(person.url("judge"))
            for _ in range(count):
                press(screen, "s" if shown_names(screen) in aligned else "n")
                # Keys that outrun the server would reserve the whole queue, and leave a refit nothing to do.
                expect_saved(screen)
            screen.close()

    judge(60)
    wait_until(Ranking.objects.filter(refit_labels__gt=0).exists)
    page.goto(lead.url("recall"))
    expect(page.locator("#yield")).to_contain_text("alignments in 60 pairs of the queue")
    page.get_by_role("button", name="Check 25 passages").click()
    expect(page.locator("#under-way")).to_contain_text("0 of its 25 passages")
    screen = new_page(ann)
    screen.goto(ann.url("screen"))
    expect(screen.locator("#checking")).to_be_visible()
    for number in range(25):
        expect(screen.locator("#work mark")).to_have_count(0)
        shown_task(screen)
        if not number:
            screen.keyboard.type("12")
        drop_the_rest(screen)
    expect_saved(screen)
    judge(project.pairs.open().count())
    page.reload()
    expect(page.locator("#recall")).to_contain_text("95% confidence")
    page.get_by_role("link", name="Compare the ranking methods").click()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#levels tbody tr")).to_have_count(4)
