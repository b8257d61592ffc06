import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.review.edits import Text, proposals
from annotation.review.schemes.questions import read_questions
from annotation.review.values import checked_values
from common.errors import InputError
from tests.support.reviewing import QUESTIONS, USUAL

PIECES = [
    "cat",
    "Cat",
    "dog",
    "e\u0301te\u0301",
    "👩🏽‍🚒",
    "🇩🇪",
    "1️⃣",
    "שָׁלוֹם",
    "\u200f",
    "مَرحبا",
    "東京",
    "น้ำ",
    "3.5",
    ",",
    " ",
    "\n",
]
texts = st.lists(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join), min_size=1, max_size=3
)


def words(text):
    return [text.text[start:end] for start, end in text.words]


def test_the_pieces_are_words_signs_and_whole_characters():
    assert words(Text(["Cafe\u0301 👩🏽‍🚒🇩🇪 kostet 3,50 €.", "東京 \u200fשָׁלוֹם!"])) == [
        *("Cafe\u0301", "👩🏽‍🚒", "🇩🇪", "kostet", "3,50", "€", "."),
        *("東", "京", "שָׁלוֹם", "!"),
    ]


def test_insertions_deletions_and_replacements_are_proposed_whatever_the_case():
    a, b = (
        Text(["The 🌊 tempest hit, and the old port shut."]),
        Text(["The 🌊 storm hit.", "The port shut today."]),
    )
    cut = [
        tuple(each[end] and text.text[slice(*each[end])] for end, text in (("a", a), ("b", b)))
        for each in proposals(a, b)
    ]
    assert cut == [("tempest", "storm"), (", and", "."), ("old", None), (None, "today")]


@settings(max_examples=150)
@given(texts, texts)
def test_the_proposals_turn_the_source_into_the_target_and_can_all_be_saved(one, other):
    a, b = Text(one), Text(other)
    found = proposals(a, b)

    def untouched(end, text):
        spans = [each[end] for each in found if each[end]]
        kept = [span for span in text.words if not any(start <= span[0] < stop for start, stop in spans)]
        return [text.text[slice(*span)].lower() for span in kept]

    assert untouched("a", a) == untouched("b", b)
    assert not [word for word in words(a) if regex.match(r"\p{M}|\s", word)]
    edits = [each | {"label": "other"} for each in found]
    assert len(checked_values(read_questions(QUESTIONS), USUAL | {"edits": edits}, (a, b))["edits"]) == len(
        found
    )


def test_the_full_stop_of_a_split_or_a_merge_is_proposed_apart():
    one, two = Text(["It fell, which hurt a lot."]), Text(["It fell down.", "That really hurt a lot."])
    for a, b, order in ((one, two, "ab"), (two, one, "ba")):
        found = proposals(a, b)
        cut = [
            [each[end] and text.text[slice(*each[end])] for end, text in zip(order, (one, two), strict=True)]
            for each in found
        ]
        assert cut == [[None, "down"], [None, "."], [", which", "That really"]]


def test_a_sentence_that_is_added_keeps_its_stop():
    a, b = Text(["It fell"]), Text(["Look here!", "Be careful.", "It fell"])
    assert [b.text[slice(*each["b"])] for each in proposals(a, b)] == ["Look here!", "Be careful."]


def test_pages_of_text_get_no_proposals():
    assert proposals(Text(["a b " * 800]), Text(["a c"])) == []


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"tone": None}, "“Tone”: It needs an answer"),
        ({"tone": ["plain"]}, "Its options are plain, formal, unsure"),
        ({"faults": "fact"}, "a list"),
        ({"meaning": 6}, "from 1 to 5"),
        ({"meaning": True}, "from 1 to 5"),
        ({"mood": 1}, "no question 'mood'"),
        ({"edits": [{"label": "other"}]}, "needs words in one text or in both"),
        ({"edits": [{"label": "swap", "a": [0, 1]}]}, "“Swap” needs words in both"),
        ({"edits": [{"label": "cut", "a": [0, 1], "b": [0, 1]}]}, "source alone"),
        ({"edits": [{"label": "cut", "a": [0, 99]}]}, "which has 7 code points"),
        ({"edits": [{"label": "cut", "a": [2, 2]}]}, "runs forwards"),
        ({"edits": [{"label": "cut", "a": [0.0, 1]}]}, "a start and an end"),
        ({"edits": [{"label": "cut", "a": [3, 7]}]}, "cuts a word of the source. Offsets count code points"),
        ({"edits": [{"label": "cut", "start": 0}]}, "An edit has"),
        ({"edits": [{"label": "cut", "a": [0, 1]}] * 301}, "at most 300"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(values, message):
    with pytest.raises(InputError, match=message):
        checked_values(read_questions(QUESTIONS), USUAL | values, (Text(["🌊 storm"]), Text(["A storm"])))
