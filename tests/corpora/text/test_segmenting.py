import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.text.paragraphs import RULES, paragraph_spans, unwrap
from corpora.text.segmenting import sentence_spans

BODY = (
    "The river rose two metres overnight, and the council met at dawn with Mayor Dubois and Dr. Lee "
    "to decide on an evacuation. Nobody was hurt."
)


def paragraphs(text, rule="auto"):
    return [unwrap(text[start:end]) for start, end in paragraph_spans(text, rule)]


def sentences(text, language="en"):
    return [text[start:end] for start, end in sentence_spans(text, language)]


@pytest.mark.parametrize(
    "text", ["One.\n\n\n\nTwo.\n\n", " One. \n \n\t\n\u00a0\nTwo.\n \n", "One.\r\n\r\nTwo."]
)
def test_empty_lines_part_paragraphs(text):
    assert paragraphs(text) == ["One.", "Two."]


def test_an_abbreviation_ends_no_sentence():
    text = "Dr. Lee left. She was tired."
    assert (paragraphs(text), sentences(text)) == ([text], ["Dr. Lee left.", "She was tired."])
    assert sentences("M. Dupont est parti. Il dort.", "fr") == ["M. Dupont est parti.", "Il dort."]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["The vote is on 7 May.", "Councillors meet today."]),
        ("en", ["It opened in May.", "40 people came."]),
        ("en", ['"We vote on 7th May. Police will come," she said.']),
        ("sv", ["Mötet är den 7 maj.", "Kommunen betalar."]),
        ("sv", ["Han talade med maj. Svensson."]),
    ],
)
def test_the_month_of_may_is_no_abbreviation(language, expected):
    assert sentences(" ".join(expected), language) == expected


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("body", [BODY, textwrap.fill(BODY, 72), f"{BODY}\n\n{BODY}", "The river rose."])
def test_a_headline_is_not_glued_to_the_first_sentence(gap, body):
    first, second, *_ = sentences(f"Flood closes bridge{gap}{body}")
    assert (first, second[:14]) == ("Flood closes bridge", "The river rose")


@pytest.mark.parametrize("width", range(30, 100, 3))
def test_wrapping_at_any_width_changes_nothing(width):
    wrapped = textwrap.fill(BODY, width)
    assert paragraphs(wrapped) == [BODY]
    assert paragraphs(f"{wrapped}\n\n{wrapped}") == [BODY, BODY]
    assert len(sentences(wrapped)) == 2


def test_a_title_apart_leaves_one_paragraph_a_line():
    assert paragraphs(f"Flood\n\n{BODY}\n{BODY}") == ["Flood", BODY, BODY]


def test_chinese_has_sentences_and_is_unwrapped_without_spaces():
    assert sentences("今天下雨。比赛取消了。", "zh") == ["今天下雨。", "比赛取消了。"]
    assert unwrap("今天下\n雨。") == "今天下雨。"


def test_a_hyphen_at_a_line_end():
    assert unwrap("a well-\nknown pre-\nand post-war -\ntale") == "a well-known pre- and post-war - tale"


def test_offsets_count_code_points():
    assert sentence_spans("😀 is here. It left.", "en") == [(0, 10), (11, 19)]


@settings(max_examples=300)
@given(
    st.text('aB .!?"“”()\n\r\t。雨😀\u0301'),
    st.sampled_from(list(RULES)),
    st.sampled_from(["en", "de", "zh", "zu"]),
)
def test_spans_are_trimmed_ordered_and_leave_out_only_space(text, rule, language):
    outer, inner = paragraph_spans(text, rule), sentence_spans(text, language, rule)
    for spans in (outer, inner):
        pieces = [text[start:end] for start, end in spans]
        assert all(piece and piece == piece.strip() for piece in pieces)
        assert all(before[1] <= after[0] for before, after in pairwise(spans))
        assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(any(a <= start and end <= b for a, b in outer) for start, end in inner)
