"""What holds for every method."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import InputError
from corpora.documents import SourceDocument, Span
from corpora.text.segmenting import sentence_spans
from summarizer.methods import METHODS, Settings, Summary, pipeline
from summarizer.methods.background import Background
from summarizer.methods.pipeline import summarize, summarize_topics
from summarizer.methods.tree import MAX_LEAVES
from summarizer.methods.word_count import count_words
from tests.summarizer.methods.stories import CHESS, COMET, FLOOD, document, documents, texts_of

pytestmark = pytest.mark.filterwarnings("error")
each_method = pytest.mark.parametrize("method", METHODS)

WORDS = st.sampled_from(
    ["river", "Flood", "bridge", "comet", "the", "of", "GM", "7,000", "雨が", "“", "\n\n"]
)
SENTENCES = st.lists(WORDS, min_size=1, max_size=9).map(lambda words: " ".join(words) + ".")
TEXTS = st.lists(st.lists(SENTENCES, max_size=4).map(" ".join), min_size=1, max_size=6)
LENGTHS = st.sampled_from([("words", 6), ("words", 30), ("characters", 70), ("share", 0.5)])


def leaves(node):
    return [leaf for child in node.children for leaf in leaves(child)] or [node]


@each_method
@settings(max_examples=60)
@given(texts=TEXTS, length=LENGTHS, others=st.none() | TEXTS)
def test_a_summary_is_whole_unrepeated_sentences_within_the_budget(method, texts, length, others):
    unit, amount = length
    chosen = Settings(method=method, unit=unit, length=amount)
    background = others and Background.of(documents(others), "en")
    try:
        summary = summarize(documents(texts), chosen, background)
    except InputError as error:
        assert str(error).startswith(("No sentence fits", "There is nothing to summarise"))
        return
    measure = len if unit == "characters" else count_words
    limit = amount * sum(map(count_words, texts)) if unit == "share" else amount
    assert 0 < sum(map(measure, texts_of(summary))) == summary.length <= summary.budget <= limit
    assert len(set(texts_of(summary))) == len(summary.sentences)
    for sentence in summary.sentences:
        text = texts[sentence.document_index]
        assert text[sentence.start : sentence.end] == sentence.text
        assert (sentence.start, sentence.end) in sentence_spans(text, "en")
    assert Summary.from_json(json.loads(json.dumps(summary.to_json(), allow_nan=False))) == summary
    assert summarize(documents(texts), chosen, background) == summary


@each_method
def test_identical_documents_give_the_summary_of_one(method):
    one, three = (summarize(documents([FLOOD[0]] * count), Settings(method=method)) for count in (1, 3))
    assert " ".join(texts_of(one)) == " ".join(texts_of(three)) == FLOOD[0]
    assert (three.tree.document_indexes, three.tree.children) == ([0, 1, 2], [])


@each_method
def test_dated_documents_come_first_and_oldest_first(method):
    given_order = [
        document(COMET[0], "undated"),
        document(FLOOD[0], "late", "2021-03-09"),
        document(CHESS[0], "early", "2021-03-01"),
    ]
    summary = summarize(given_order, Settings(method=method))
    firsts = [section.sentences[0] for section in summary.sections]
    assert [(first.document, first.document_index) for first in firsts] == [
        ("early", 2),
        ("late", 1),
        ("undated", 0),
    ]
    assert [first.to_json()["date"] for first in firsts] == ["2021-03-01", "2021-03-09", None]
    assert Summary.from_json(summary.to_json()) == summary


@each_method
@pytest.mark.parametrize(
    ("texts", "cause"),
    [([], "no documents"), (["", " ... "], "no words"), (["It is as it was."], "only stop words")],
)
def test_nothing_to_summarise(method, texts, cause):
    with pytest.raises(InputError, match=cause):
        summarize(documents(texts), Settings(method=method))


@each_method
def test_a_document_of_stop_words_is_left_out_by_name(method):
    summary = summarize([document("It is as it was.", "empty"), document(COMET[0])], Settings(method=method))
    assert summary.notices == ["Left out for having no words but stop words: 'empty'."]
    assert {sentence.document_index for sentence in summary.sentences} == {1}


@each_method
def test_a_budget_below_every_sentence_says_what_would_fit(method):
    with pytest.raises(InputError, match=r"limited to 9, and the shortest usable sentence needs 10\."):
        summarize(documents(COMET), Settings(method=method, length=9))
    assert summarize(documents(COMET), Settings(method=method, length=10)).length == 10


@each_method
@pytest.mark.parametrize(
    ("language", "texts", "subject"),
    [
        ("zh", ["台风今天登陆沿海城市。学校全部停课。", "台风登陆以后，沿海城市停电。比赛取消了。"], "台风"),
        (
            "ja",
            [
                "台風が九州に上陸した。学校は休校になった。",
                "九州では台風の上陸で停電が起きた。試合は中止された。",
            ],
            "台風",
        ),
    ],
)
def test_text_without_spaces(method, language, texts, subject):
    summary = summarize(
        documents(texts), Settings(method=method, language=language, unit="characters", length=20)
    )
    assert subject in "".join(texts_of(summary))
    assert all(section.keywords for section in summary.sections)
    in_words = summarize(documents(texts), Settings(method=method, language=language, length=10))
    assert len("".join(texts_of(in_words))) <= 24
    assert "Words are estimated" in in_words.notices[0]


def test_lead_takes_every_first_sentence_before_any_second():
    summary = summarize(documents([CHESS[0], COMET[0]]), Settings(method="lead", length=33))
    assert texts_of(summary) == [*CHESS[0].replace(". ", ".|").split("|"), COMET[0].partition(" The")[0]]


def test_no_sentence_crosses_a_segment():
    text = "storm hits coast flood closes bridge"
    cut = SourceDocument("notes", text, [Span("notes:1", 0, 16), Span("notes:2", 17, len(text))])
    assert texts_of(summarize([cut], Settings(method="lead"))) == ["storm hits coast", "flood closes bridge"]


@each_method
def test_the_link_threshold_sets_the_subtopics(method):
    joined, apart = (
        summarize(documents(FLOOD), Settings(method=method, link_threshold=link)) for link in (0, 1)
    )
    assert (len(joined.sections), len(apart.sections)) == (1, 3)


@each_method
def test_the_heaviest_words_are_as_written(method):
    words = summarize(documents(FLOOD), Settings(method=method)).words
    assert words[0].weight == 1
    assert [word.weight for word in words] == sorted((word.weight for word in words), reverse=True)
    assert all(word.word in " ".join(FLOOD) for word in words)


def test_the_tree_of_many_documents_stays_small_and_loses_none():
    draw = random.Random(0)
    texts = [" ".join(f"w{draw.randrange(400)}" for _ in range(12)) + "." for _ in range(300)]
    ends = leaves(summarize(documents(texts), Settings()).tree)
    assert len(ends) <= MAX_LEAVES
    assert sorted(index for leaf in ends for index in leaf.document_indexes) == list(range(300))
    assert any(leaf.clusters > 1 for leaf in ends)


def test_the_tree_groups_the_documents_of_a_story():
    tree = summarize(documents([*FLOOD, *CHESS, *COMET]), Settings(alpha=0.9)).tree
    groups = [
        sorted(index for leaf in leaves(child) for index in leaf.document_indexes) for child in tree.children
    ]
    assert groups == [[0, 1, 2], [3, 4], [5]]
    assert tree.children[2].keywords[0] == "comet"


def test_taking_a_topic_out_of_the_background_equals_counting_the_rest():
    flood, rest = documents(FLOOD[:1]), documents([*FLOOD[1:], *CHESS])
    subtracted, counted = Background.of(flood + rest, "en").without(flood), Background.of(rest, "en")
    assert (subtracted.documents, subtracted.tokens) == (counted.documents, counted.tokens)
    assert {term: count for term, count in subtracted.occurrences.items() if count} == counted.occurrences
    assert summarize(flood, Settings("igr-mmr"), subtracted) == summarize(flood, Settings("igr-mmr"), counted)


def test_a_background_counts_only_where_it_outnumbers_the_documents():
    def top_word(copies):
        background = Background.of(documents(["A comet, a comet again."] * copies), "en")
        return summarize(documents(COMET), Settings(), background).sections[0].keywords[0]

    assert (top_word(1), top_word(2)) == ("comet", "Astronomers")


def test_a_topic_that_fails_does_not_stop_the_others():
    mixed = documents(FLOOD, "flood") + documents(["It is."], "empty") + documents(CHESS, "chess")
    results = list(summarize_topics(mixed, Settings()))
    assert [(result.topic, bool(result.summary)) for result in results] == [
        ("flood", True),
        ("empty", False),
        ("chess", True),
    ]
    assert "only stop words" in results[1].error


@pytest.mark.parametrize("limit", ["MAX_DOCUMENTS", "MAX_CHARACTERS"])
def test_too_much_input_is_refused(monkeypatch, limit):
    monkeypatch.setattr(pipeline, limit, 2)
    with pytest.raises(InputError, match="divide the documents into topics"):
        summarize(documents(FLOOD), Settings())
