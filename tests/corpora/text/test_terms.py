import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.text.terms import analyzer_for


def terms(text, language="en"):
    return analyzer_for(language).terms(text)


def test_terms_are_stems_without_stop_words():
    assert terms("The Storms were flooding the storm's coasts.") == ["storm", "flood", "storm", "coast"]


@given(st.text("ab Z09.,_-'\n") | st.text(st.characters(max_codepoint=127)))
def test_ascii_text_has_the_terms_that_the_general_pattern_finds(text):
    analyzer = analyzer_for("en")
    assert analyzer.terms(text) == [token.term for token in analyzer.tokens(text) if token.is_content]


def test_numbers_stay_whole():
    assert terms("7,000 jobs, 3.5 and 10.") == ["7,000", "job", "3.5", "10"]


@pytest.mark.parametrize("spelling", [unicodedata.normalize("NFD", "café"), "CAFÉ", "ca\u00adfé", "ｃａｆé"])
def test_spellings_of_one_word_are_one_term(spelling):
    assert terms(spelling, "fr") == terms("café", "fr") != []


def test_scripts_without_spaces_give_bigrams():
    assert terms("比赛取消。GM雨", "zh") == ["比赛", "赛取", "取消", "gm", "雨"]


def test_marks_stay_with_their_letters():
    assert [token[:2] for token in analyzer_for("hi").tokens("किताब पानी")] == [(0, 5), (6, 10)]


def test_turkish_capitals_fold_to_their_own_letters():
    assert terms("IRMAK İstanbul", "tr") == terms("ırmak istanbul", "tr")


def test_a_language_without_a_stemmer_keeps_whole_words():
    assert terms("Річки", "uk") == ["річки"]


@given(st.text(), st.sampled_from(["en", "ar", "zh", "tr"]))
def test_tokens_index_the_text_and_agree_with_terms(text, language):
    tokens = analyzer_for(language).tokens(text)
    assert all(0 <= token.start < token.end <= len(text) and token.term for token in tokens)
    assert [token.term for token in tokens if token.is_content] == terms(text, language)
