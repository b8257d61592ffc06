import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.screens import expect_saved, open_tab, press, shown_names, write_note
from tests.support.people import PASSWORD, rows_of, unzipped
from tests.support.sample import REPORT_PATHS, gold

PAIRS = 40


def sign_up(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.keyboard.press("Enter")


def set_up_project(page):
    page.get_by_role("link", name="New project").click()
    page.get_by_label("Name").fill("Sea wall")
    page.get_by_label("I will judge pairs too").uncheck()
    page.get_by_role("button", name="Create the project").click()
    page.get_by_label("Choose files").set_input_files(REPORT_PATHS)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("button", name="Add 10 documents").click()
    page.get_by_role("link", name="Or choose the pairs yourself").click()
    page.get_by_text("Other ways to choose pairs").click()
    page.get_by_label("Score pairs by").select_option("svsm")
    page.get_by_role("button", name="Rank pairs").click()
    page.get_by_label("Pairs to add").fill(str(PAIRS))
    expect(page.get_by_label("Hours of work")).to_have_value(f"{PAIRS * 21 / 3600:.2f}")
    page.get_by_role("button", name="Add to the queue").click()
    expect(page.locator("#queue")).to_contain_text(f"{PAIRS} pairs")
    open_tab(page, "Team", "People")
    page.get_by_role("button", name="Make a link for annotators").click()
    return page.locator(".invitation input[readonly]").input_value()


def judge_all(page, contrary_at):
    """Follows the gold, but for the pairs at these places."""
    page.get_by_role("link", name="Judge pairs").click()
    votes = {}
    for place in range(PAIRS):
        names = shown_names(page)
        votes[names] = (names in gold()) != (place in contrary_at)
        if place in contrary_at:
            write_note(page, "not so sure")
        press(page, "s" if votes[names] else "n")
    expect(page.locator("#why")).to_contain_text("You have judged every pair")
    expect_saved(page)
    return votes


def kappa_of(one, other):
    observed = sum(one[pair] == other[pair] for pair in one) / PAIRS
    p, q = sum(one.values()) / PAIRS, sum(other.values()) / PAIRS
    chance = p * q + (1 - p) * (1 - q)
    return (observed - chance) / (1 - chance)


def test_from_a_folder_of_articles_to_a_verified_corpus(server, new_page):
    lead = new_page()
    sign_up(lead, re.search(r"http\S+/setup/\S+", server.output)[0], "lead")
    invitation = set_up_project(lead)
    open_tab(lead, "Results", "Agreement")

    votes = []
    for name, contrary_at in (("ann", {3, 17}), ("ben", {8, 22, 35})):
        page = new_page()
        sign_up(page, invitation, name)
        votes.append(judge_all(page, contrary_at))
    kappa = kappa_of(*votes)
    assert 0 < kappa < 1
    expect(lead.locator("#coverage")).to_contain_text(f"On {PAIRS} complete pairs")
    expect(lead.locator(".kappa .value")).to_have_text(f"{kappa:.3f}")

    lead.get_by_role("link", name="Settle 5 disputes").click()
    for _ in range(5):
        is_gold = shown_names(lead) in gold()
        expect(lead.locator("#votes")).to_contain_text("not so sure")
        write_note(lead, "as the guidelines say")
        press(lead, "s" if is_gold else "n")
    lead.get_by_role("link", name="Export the corpus").click()
    with lead.expect_download() as download:
        lead.get_by_role("button", name="Download the archive").click()

    archive = unzipped(Path(download.value.path()).read_bytes())
    assert {(row["a"], row["b"]) for row in rows_of(archive["alignments.tsv"])} == gold() & set(votes[0])
    exported = {(row["annotator"], row["a"], row["b"]): row for row in rows_of(archive["votes.tsv"])}
    assert {key: row["label"] == "similar" for key, row in exported.items()} == {
        (name, *pair): vote
        for name, own in zip(("ann", "ben"), votes, strict=True)
        for pair, vote in own.items()
    }
    assert all(int(row["milliseconds"]) > 0 for row in exported.values())
    verdicts = [(row["entered_by"], row["reason"]) for row in rows_of(archive["verdicts.tsv"])]
    assert verdicts == [("lead", "as the guidelines say")] * 5
    paragraphs = [text for path in REPORT_PATHS for text in path.read_text("utf-8").strip().split("\n\n")]
    assert [row["text"] for row in rows_of(archive["segments.tsv"])] == paragraphs
    assert json.loads(archive["datasheet.json"])["agreement"]["kappa"] == pytest.approx(kappa)
