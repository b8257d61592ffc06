import json

import pytest
from playwright.sync_api import expect

from annotation.models import Answer
from tests.browser.inspection import OVERFLOW, PHONE, findings
from tests.browser.network import intercept, set_offline
from tests.browser.screens import expect_saved, write_note
from tests.support import reviewing
from tests.support.programs import require
from tests.support.reviewing import QUESTIONS, answer, edit, group_of, results


@pytest.fixture
def reviewed(project, lead, ann, ben, server):
    reviewing.upload(lead)
    reviewing.align([ann, ben])
    reviewing.begin(lead)
    return project


def open_sheet(person, new_page, route="review-groups", **options):
    page = new_page(person, **options)
    page.goto(person.url(route))
    expect(page.locator("#sheet")).to_be_visible()
    return page


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def word(page, end, text):
    return page.locator(f'[data-end="{end}"] [data-word]').get_by_text(text, exact=True).first


def marked(person):
    """The edits of their latest answer, as labels and words."""
    (latest, *_earlier) = person.get("api-review-answers").json()["results"]
    group = latest["group"]
    return {
        (each["label"], *(each[end] and group[end]["text"][slice(*each[end])] for end in "ab"))
        for each in latest["values"]["edits"]
    }


def test_a_group_is_reviewed_by_keys_alone_and_comes_back_with_an_undo(reviewed, ann, new_page):
    require("axe-core")
    page = open_sheet(ann, new_page)
    expect(page.locator(".edit-list button")).to_have_text(
        ["tempest → storm?", "demolished → broke?", ", and → .?"]
    )
    expect(page.locator('[data-end="b"] .after')).to_have_text("The mayor promised money.")
    # A label for the source alone takes that half, and the other half is dropped.
    press(page, "1 1 2 d")
    # A span of their own over two words of each text, which overlaps the first two edits.
    press(page, "k k k k n ArrowRight Space ArrowRight Space s Shift+ArrowLeft Shift+ArrowLeft")
    assert not findings(page)
    press(page, "1 Enter")
    expect(page.locator(".remark")).to_have_text("“Tone” needs an answer.")
    press(page, "2 1 2 1 ArrowDown 4")
    page.reload()
    expect(page.locator('.choices [aria-pressed="true"]')).to_have_count(3)
    write_note(page, "Split too")
    press(page, "Enter")
    expect_saved(page)
    expected = {
        ("swap", "tempest", "storm"),
        ("swap", "demolished", "broke"),
        ("cut", ", and", None),
        ("swap", "🌊 demolished", "storm 🌊 broke"),
    }
    assert marked(ann) == expected
    saved = Answer.objects.get()
    assert (saved.values | {"edits": 0}, saved.note) == (
        {"edits": 0, "tone": "formal", "faults": ["fact"], "meaning": 4},
        "Split too",
    )
    assert saved.duration_ms > 0

    page.reload()
    expect(page.locator("#last")).to_contain_text("Last")
    press(page, "z")
    expect_saved(page)
    page.reload()
    expect(page.locator(".edit-list .kept")).to_have_count(4)
    expect(page.locator("#note")).to_have_value("Split too")
    press(page, "m 3 Enter")
    expect_saved(page)
    assert ("other", "tempest 🌊 demolished", "storm 🌊 broke") in marked(ann)


def test_unlabelled_edits_take_a_second_key_and_a_wrong_group_can_be_taken_back(reviewed, ann, new_page):
    page = open_sheet(ann, new_page)
    press(page, "j j j 1 j 3 Enter")
    expect(page.locator(".remark")).to_contain_text("Edits without a label: 3")
    press(page, "Enter")
    expect_saved(page)
    assert marked(ann) == set()
    press(page, "w")
    expect_saved(page)
    assert reviewed.pairs.disputed().count() == 1
    press(page, "z")
    expect_saved(page)
    expect(page.locator('[data-end="a"] .text')).to_contain_text("mayor")
    assert not reviewed.pairs.disputed().exists()


def test_answers_wait_in_the_outbox_and_a_refused_one_loses_nothing(reviewed, lead, ann, new_page):
    page = open_sheet(ann, new_page)
    set_offline(page, True)
    press(page, "1 1 1 1 j 5 Enter")
    expect(page.locator("#saved")).to_have_text("Waiting to be saved: 1")
    set_offline(page, False)
    expect_saved(page)
    assert len(marked(ann)) == 3

    def damage(route):
        route.continue_(post_data=route.request.post_data.replace('"a":[19,', '"a":[20,'))

    intercept(page, "**/review/answers/", damage)
    press(page, "1 1 j 5 Enter")
    expect(page.locator(".notice.error")).to_contain_text("cuts a word of the source")
    page.reload()
    expect(page.locator(".edit-list .kept")).to_have_text("considerable funds → moneySwap")


def test_spans_are_drawn_with_the_mouse(reviewed, ann, new_page):
    page = open_sheet(ann, new_page)
    word(page, "a", "harbour").hover()
    page.mouse.down()
    word(page, "a", "closed").hover()
    page.mouse.up()
    word(page, "b", "closed").click()
    page.get_by_role("button", name="Swap").last.click()
    word(page, "a", "demolished").click()
    page.locator(".palette").get_by_role("button", name="Other").click()
    page.get_by_role("button", name="Formal").click()
    page.get_by_role("group", name="Meaning").get_by_role("button", name="2").click()
    press(page, "Enter Enter")
    expect_saved(page)
    assert marked(ann) == {("swap", "harbour was closed", "closed"), ("other", "demolished", "broke")}


def test_right_to_left_text_is_marked_by_touch_and_by_arrows(project, lead, ann, ben, new_page):
    project.language = "he"
    project.save()
    texts = {
        "old/a.txt": ["👩🏽‍🚒 שָׁלוֹם לְכָל הָעוֹלָם בשנת 2024"],
        "new/a.txt": ["👩🏽‍🚒 שָׁלוֹם  לְכָל הָעוֹלָם בשנת 2024"],
    }
    reviewing.upload(lead, texts)
    reviewing.align([ann, ben], [("a", 0, 0)])
    reviewing.begin(lead, QUESTIONS[:1])
    a, b = project.segments.first().text.split()[1:3]
    page = open_sheet(ann, new_page, viewport=PHONE, has_touch=True, is_mobile=True)
    expect(page.locator('[data-end="a"] .text')).to_have_css("direction", "rtl")
    assert page.evaluate(OVERFLOW) == 0
    for each in (b, a):
        word(page, "a", each).tap()
    page.get_by_role("button", name="Cut").tap()
    page.get_by_role("button", name="Done").tap()
    expect_saved(page)
    assert marked(ann) == {("cut", f"{a} {b}", None)}
    page = open_sheet(ben, new_page)
    press(page, "Space ArrowLeft Space 2 Enter")
    expect_saved(page)
    assert marked(ben) == {("cut", f"👩🏽‍🚒 {a}", None)}


def test_both_reviewers_spans_are_drawn_together_and_settled(reviewed, lead, ann, ben, new_page):
    require("axe-core")
    group = group_of(ann, "tempest")
    same, wide = edit(group, "swap", "tempest", "storm"), edit(group, "cut", "sea wall")
    differing = edit(group, "swap", "demolished", "broke")
    answer(ann, group, edits=[same, differing, wide], faults=["fact", "grammar"], note="<b>mine</b>")
    answer(
        ben,
        group_of(ben, "tempest"),
        edits=[same, differing | {"label": "other"}, edit(group, "cut", "wall")],
        tone="formal",
        faults=["fact"],
    )
    page = open_sheet(ann, new_page, "group-disputes")
    expect(page.locator(".edit-list .open b")).to_have_text(
        ["ann: Swap · ben: Other", "ann: Cut", "ben: Cut"]
    )
    expect(word(page, "a", "wall")).to_have_attribute("data-marks", "open by-0 by-1")
    expect(page.locator("#votes")).to_contain_text("<b>mine</b>")
    assert not findings(page)
    press(page, "3 y Enter")
    expect(page.locator(".remark")).to_have_text("Keep this edit, drop it, or give it a label.")
    press(page, "d 2 Enter")
    expect(page.locator(".remark")).to_contain_text("differ on “Faults”")
    press(page, "Enter")
    expect(page.locator(".remark")).to_contain_text("press T")
    press(page, "t Enter")
    expect(page.locator("#empty")).to_be_visible()
    (decided,) = results(lead)
    assert decided["verdict"]["kind"] == "joint"
    assert decided["settled"] == {
        "edits": [same, differing | {"label": "other"}, wide],
        "tone": "formal",
        "faults": ["fact"],
        "meaning": 4,
    }
    press(page, "z")
    expect(page.locator("#sheet")).to_be_visible()
    assert results(lead, show="disputed")
    expect(page.locator(".edit-list .kept")).to_have_count(3)


def test_a_new_question_reaches_the_group_that_was_fetched_ahead(reviewed, lead, ann, new_page):
    page = open_sheet(ann, new_page)
    reviewing.save_scheme(lead, [*QUESTIONS, {"name": "Fluency", "kind": "rating", "low": 1, "high": 3}])
    press(page, "w")
    expect(page.locator(".questions")).to_contain_text("Fluency")


def test_a_lead_builds_a_scheme_with_its_preview_and_loses_nothing_to_a_mistake(
    project, lead, new_page, tmp_path
):
    require("axe-core")
    page = new_page(lead)
    page.goto(lead.url("review"))
    page.get_by_role("link", name="Simplification").click()
    expect(page.locator(".palette button")).to_have_count(10)
    page.get_by_role("button", name="Add a question").click()
    page.keyboard.type("<i>Tone</i>")
    page.get_by_role("textbox", name="Name of the option").first.fill("Plain")
    expect(page.locator("#sheet").get_by_role("group", name="<i>Tone</i>")).to_contain_text("Plain")
    assert not findings(page)
    page.get_by_role("button", name="Save the scheme").click()
    expect(page.get_by_role("alert")).to_have_text(
        "Question 5 (“<i>Tone</i>”): It needs from 2 to 40 options."
    )
    page.locator("summary", has_text="Tone").click()
    page.get_by_role("textbox", name="Name of the option").press("Enter")
    page.keyboard.type("Lofty")
    page.get_by_role("button", name="Move up", exact=True).click()
    page.get_by_role("button", name="Save the scheme").click()
    expect(page.locator("#questions")).to_contain_text(
        "Operations, Meaning, Fluency, <i>Tone</i>, Simplicity"
    )

    page.get_by_role("link", name="Change the questions").click()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download").click()
    content = json.loads(saved.value.path().read_text())
    (tmp_path / "short.json").write_text(json.dumps(content | {"questions": content["questions"][3:4]}))
    page.get_by_label("A scheme as a file").set_input_files(tmp_path / "short.json")
    page.get_by_role("button", name="Load the file").click()
    expect(page.locator("#sheet .question")).to_have_count(1)
    page.get_by_role("button", name="Save the scheme").click()
    expect(page.locator("#questions")).to_contain_text("version 2")
