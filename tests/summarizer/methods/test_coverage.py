import math

import numpy as np
import pytest
from scipy import sparse

from summarizer.methods import Settings
from summarizer.methods.budget import Budget
from summarizer.methods.concepts import Concepts, concept_weights
from summarizer.methods.pipeline import summarize
from summarizer.methods.search import Problem, best_cover
from summarizer.methods.standalone import is_whole
from tests.summarizer.methods.stories import CHESS, COMET, FLOOD, document, documents, texts_of


def cover(sentences, weights, lengths, limit):
    incidence = sparse.csr_array(np.array(sentences, dtype=float))
    budget = Budget(limit, "words", np.array(lengths))
    return sorted(
        best_cover(Problem(incidence, incidence, np.array(weights, float), np.ones(len(lengths)), budget), [])
    )


def test_a_concept_weighs_by_its_documents_and_its_first_position_in_each():
    concepts = Concepts(sparse.csr_array(np.array([[1.0, 0], [1, 1], [0, 0], [1, 0]])), np.array([1, 0.5]))
    weights = concept_weights(concepts, np.arange(4), np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1]))
    assert weights == pytest.approx([4 + 2.5 + 0.5 * math.log(2), 0.5 * 2.5 * 0.07])


def test_the_search_recovers_from_a_greedy_first_pick():
    assert cover(np.eye(3), [7, 5, 5], [6, 5, 5], limit=10) == [1, 2]


def test_spare_room_is_not_given_to_a_worthless_sentence():
    assert cover(np.eye(3), [10, 9, 0.1], [6, 6, 4], limit=10) == [0]
    assert cover(np.eye(3), [10, 9, 5], [6, 6, 4], limit=10) == [0, 2]


def test_what_the_documents_share_comes_first():
    [text] = texts_of(summarize(documents(FLOOD), Settings(length=16)))
    assert "river Arle" in text


@pytest.mark.parametrize("texts", [[*FLOOD, *CHESS, *COMET], [FLOOD[0], CHESS[0], COMET[0]]])
@pytest.mark.parametrize("words", [40, 100])
def test_three_unrelated_stories_are_three_sections(texts, words):
    sections = summarize(documents(texts), Settings(length=words)).sections
    assert len(sections) == 3
    for section, story in zip(sections, [FLOOD, CHESS, COMET], strict=True):
        assert [texts[index] for index in section.document_indexes] == [
            text for text in texts if text in story
        ]
        assert section.sentences
        assert all(sentence.text in " ".join(story) for sentence in section.sentences)
        assert all(keyword in " ".join(story) for keyword in section.keywords)
    assert sections[2].keywords[0] == "comet"


def test_a_subtopic_without_room_is_reported():
    summary = summarize(documents([*FLOOD, *CHESS, *COMET]), Settings(length=16))
    assert summary.notices == ["The summary quotes 1 of 3 subtopics; a longer one may reach more."]


def test_a_short_remark_joins_the_story_that_it_touches():
    remark = "My cousin keeps goats, ducks, bees, geese and ponies beside that bridge."
    assert len(summarize(documents([*FLOOD, remark]), Settings()).sections) == 1


def test_a_menu_beside_a_story_is_owed_no_sentence():
    summary = summarize(
        documents([*FLOOD, "Subscribe Newsletters Podcasts Crosswords Login"]), Settings(length=45)
    )
    assert [section.document_indexes for section in summary.sections] == [[0, 1, 2]]


def test_copies_of_a_document_do_not_outvote_the_others():
    once, often = (
        summarize(documents(FLOOD + [FLOOD[2]] * copies), Settings(length=30)) for copies in (0, 5)
    )
    assert texts_of(often) == texts_of(once)


def test_a_near_repeat_is_left_out():
    texts = [f"The river Arle flooded the town of Marbeck {when}." for when in ("on Monday", "overnight")]
    assert len(summarize(documents(texts), Settings()).sentences) == 1


@pytest.mark.parametrize(
    "text",
    [
        "River Arle floods Marbeck after heavy rain",
        "Rescue crews in Marbeck on Monday (Photo: Arle Gazette).",
        '"The river Arle flooded Marbeck after heavy rain.',
        "Heavy rain flooded Marbeck,” the mayor said.",
        "The river Arle flooded Marbeck and then...",
        "‘It’s the river Arle that flooded Marbeck.",
        "See the Marbeck flood at https://example.org/arle.",
    ],
)
def test_fragments_stay_out_even_where_there_is_room(text):
    summary = summarize(documents([f"{text}\n\n{FLOOD[0]}", FLOOD[1]]), Settings(length=500))
    assert not is_whole(text)
    assert all(sentence in FLOOD[0] + FLOOD[1] for sentence in texts_of(summary))


@pytest.mark.parametrize(
    "text",
    [
        "“It is over,” she said.",
        "Er sagte: „Es ist vorbei.“",
        "‘It’s over,’ he said.",
        "比赛取消了。",
        "बारिश हुई।",
    ],
)
def test_whole_sentences_in_other_punctuation(text):
    assert is_whole(text)


def test_notes_without_punctuation_are_still_summarised():
    notes = "river flooded the lower town overnight\n\nbridge closed to all traffic until friday"
    assert len(summarize([document(notes)], Settings()).sentences) == 2


def test_a_name_on_the_stop_list_can_be_a_keyword():
    texts = [
        "Dealers expect that GM will cut jobs. Unions fear that GM is insolvent.",
        "Lenders sued GM over jobs.",
    ]
    assert summarize(documents(texts), Settings()).sections[0].keywords[0] == "GM"


def test_one_document_that_touches_two_stories_does_not_make_them_one():
    both = CHESS[1] + " She lives by the river Arle in Marbeck."
    texts = [*FLOOD, *CHESS, both]
    assert len(summarize(documents(texts), Settings("igr-mmr", link_threshold=0.15)).sections) == 1
    sections = summarize(documents(texts), Settings()).sections
    assert [section.document_indexes for section in sections] == [[0, 1, 2], [3, 4, 5]]


def test_a_stop_word_does_not_become_a_keyword_by_being_another_words_stem():
    text = "Banks will lend, and unions will strike. Lenders acted willfully."
    words = summarize([document(text)], Settings()).words
    assert [word.word for word in words if word.word.startswith("will")] == []


def test_the_pairs_of_a_long_japanese_word_make_one_keyword():
    texts = ["台風が鹿児島県に上陸した。", "鹿児島県では台風の上陸で停電が起きた。"]
    [section] = summarize(documents(texts), Settings(language="ja")).sections
    assert section.keywords == ["台風", "鹿児島県", "上陸"]
