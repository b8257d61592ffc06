"""Facts, support, junk and edits, without a database."""

import json
from random import Random

import pytest

from summarizer.methods import Settings, Summary
from summarizer.methods.background import Background
from summarizer.methods.differences import differences
from summarizer.methods.edits import KINDS, Edit, Place
from summarizer.methods.facts import Facts
from summarizer.methods.pipeline import summarize
from summarizer.methods.render import as_markdown, as_text
from summarizer.methods.results import TopicResult
from summarizer.methods.shortlist import Shortlist
from summarizer.methods.telling import told
from tests.summarizer.methods.stories import CHESS, COMET, FLOOD, documents, texts_of

COOKIES = "All of this was brought to you by the Gazette."


def test_a_fact_is_told_once_though_its_wordings_share_few_terms():
    summary = summarize(documents(FLOOD[:2]), Settings())
    told_once = [
        sum(words in each for each in texts_of(summary)) for words in ("river Arle", "400", "Farmers")
    ]
    assert told_once == [1, 1, 1]
    assert [each.reported_by for each in summary.sentences if "400" in each.text] == [2]


@pytest.mark.parametrize(
    ("one", "other", "language", "expected"),
    [
        (
            "The flood killed 12 people on Monday.",
            "On Tuesday 14 people died.",
            "en",
            [("12", "14"), ("Monday", "Tuesday")],
        ),
        (
            "It cost $2.5 million to build.",
            "It cost $2.5 billion to build.",
            "en",
            [("2.5 million", "2.5 billion")],
        ),
        ("The dam broke at 3 a.m. on Monday.", "At 3 p.m. the dam broke.", "en", [("3 a.m.", "3 p.m.")]),
        ("12 workers died.", "Twenty-one workers died.", "en", [("12", "Twenty-one")]),
        ("It owes 27 billion in bonds.", "It lost 6 billion last quarter.", "en", []),
        ("Venceu o revezamento 4x100m livre.", "Venceu o revezamento 4x100 livre.", "pt", []),
        ("It cost $2.7M, or $6200 a month.", "It cost $2.7 million a month.", "en", []),
        ("The vigil is at 6 p.m. in town.", "The vigil is at 6:00 in town.", "en", []),
        ("Twelve people died.", "The flood killed 12 people.", "en", []),
        ("Three people died.", "The flood killed 4 people.", "en", [("Three", "4")]),
        ("It cost 1,200 dollars.", "It cost 1200 dollars.", "en", []),
        ("The mayor, 54, spoke.", "The mayor spoke to 300 farmers.", "en", []),
        ("It may open in June 2021.", "It opens in May 2022.", "en", [("June", "May"), ("2021", "2022")]),
        ("Die Fähre legt um 16:00 Uhr ab.", "Die Fähre legt um 16:30 Uhr ab.", "de", [("16:00", "16:30")]),
        (
            "Morreram 17 pessoas na quinta-feira.",
            "Na sexta-feira, 17 pessoas morreram.",
            "pt",
            [("quinta", "sexta")],
        ),
    ],
)
def test_figures_differ_only_where_they_answer_the_same_question(one, other, language, expected):
    assert differences(one, other, language) == expected


def test_what_other_stories_repeat_is_left_out_and_listed():
    def pages(texts, topic):
        return documents([f"{COOKIES}\n\n{each}" for each in texts], topic)

    others = pages(CHESS, "chess") + pages(COMET, "comet")
    for summary in (
        summarize(pages(FLOOD[:2], "flood"), Settings(), Background.of(others, "en")),
        summarize(pages(FLOOD, "flood") + others, Settings()),
    ):
        assert COOKIES not in texts_of(summary)
        assert {(each.reason, each.text) for each in summary.left_out} == {("boilerplate", COOKIES)}
    assert f"[Left out]\n\n{COOKIES} (flood-0, boilerplate)" in as_text(
        [TopicResult("t", summary)], support=True
    )


def test_a_page_that_is_no_story_gets_no_section():
    wall = "Your browser has JavaScript turned off. Please enable it to continue."
    summary = summarize(documents([*FLOOD, wall]), Settings())
    assert len(summary.sections) == 1 and "JavaScript" not in " ".join(texts_of(summary))
    assert [(each.reason, each.document_index) for each in summary.left_out] == [("stray", 3)]
    assert "Left out for being unrelated to the rest: 'default-3'." in summary.notices


def test_a_caption_is_known_by_the_credit_that_follows_it():
    caption = "Rescue crews row past the stone bridge in Marbeck."
    summary = summarize(
        documents([f"{caption}\n\n(Arle Gazette/Marbeck Pictures)\n\n{FLOOD[0]}"]), Settings()
    )
    assert [(each.reason, each.text) for each in summary.left_out] == [("caption", caption)]
    assert caption not in texts_of(summary)


@pytest.mark.parametrize("words", range(10, 60, 6))
def test_a_sentence_that_points_back_follows_its_own_or_stays_out(words):
    before, after = (
        "The mayor of Marbeck spoke at noon.",
        "She promised new flood defences for the river Arle.",
    )
    chosen = texts_of(summarize(documents([f"{before} {after} {FLOOD[0]}"]), Settings(length=words)))
    assert after not in chosen or (chosen[chosen.index(after) - 1] == before and chosen[0] != after)
    assert after in chosen or words < 50


def test_support_stays_text_in_markdown():
    reports = documents(FLOOD[:2], "<b>*x*")
    text = as_markdown([TopicResult("t", summarize(reports, Settings()))], support=True)
    assert r"  - Reported by 2 of 2 documents. Automatic: 1 (\<b\>\*x\*-1)." in text


@pytest.mark.parametrize("seed", range(15))
def test_any_edits_are_obeyed_within_the_budget(seed):
    random = Random(seed)
    made = summarize(documents(FLOOD + CHESS + COMET), Settings(length=random.randint(30, 90)))
    shortlist = Shortlist.from_json(json.loads(json.dumps(made.shortlist.to_json())))
    assert told(Summary.from_json(json.loads(json.dumps(made.to_json()))), shortlist) == made
    places = [Place(each.document_index, each.start, each.end) for each in shortlist.sentences]
    kind, (one, other, struck) = random.choice(KINDS[1:]), random.sample(places, 3)
    edits = [Edit(kind, one, other if kind == "swapped" else None), Edit("struck", struck)]
    summary = told(made, shortlist, edits=[Edit.from_json(each.to_json()) for each in edits])
    chosen = [places.index(Place(each.document_index, each.start, each.end)) for each in summary.sentences]
    assert places.index(one) in chosen and places.index(struck) not in chosen
    assert kind == "pinned" or places.index(other) not in chosen
    assert len(" ".join(texts_of(summary)).split()) == summary.length <= summary.budget
    same = Facts(shortlist, "en").same
    assert len(set(chosen)) == len(chosen) and all(same[each].isdisjoint(chosen) for each in chosen)


@pytest.mark.parametrize(
    ("caption", "following"),
    [
        ("Ada Example, left, rows past the stone bridge in Marbeck.", FLOOD[0]),
        ("Crews row past the stone bridge in Marbeck March 3, 2021.", f"MARBECK (Gazette) - {FLOOD[0]}"),
    ],
)
def test_a_caption_without_a_credit_is_known_by_its_form(caption, following):
    summary = summarize(documents([f"{caption}\n\n{following}"]), Settings())
    assert [each.text for each in summary.left_out] == [caption] and caption not in texts_of(summary)


def test_a_sentence_does_not_bring_along_one_that_it_repeats():
    text = (
        "A source says the stone bridge reopens in May. A second source says the stone bridge reopens in May."
    )
    assert len(summarize(documents([text]), Settings()).sentences) == 1


def test_a_short_story_among_short_ones_is_no_scrap():
    assert (
        len(summarize(documents([FLOOD[0], CHESS[0], COMET[0].split(". ")[0] + "."]), Settings()).sections)
        == 3
    )


def test_a_story_that_another_topic_has_too_is_no_boilerplate():
    summary = summarize(
        documents([f"{FLOOD[0]} Farmers lost sheep."]), Settings(), Background.of(documents(FLOOD[:1]), "en")
    )
    assert summary.left_out == [] and len(summary.sentences) > 2
