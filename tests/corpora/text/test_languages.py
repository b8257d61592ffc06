import pytest
import snowballstemmer

from common.errors import InputError
from corpora.text.languages import STEMMERS, check_language, language_names, language_notice, text_direction
from corpora.text.recognition import other_language
from corpora.text.segmenting import sentence_spans
from corpora.text.terms import Analyzer


@pytest.mark.parametrize("code", ["pt", "PT", " pt-BR ", "pt_PT"])
def test_codes_are_normalised(code):
    assert check_language(code) == "pt"


@pytest.mark.parametrize("code", ["", "xx", "english"])
def test_an_unknown_code_is_refused(code):
    with pytest.raises(InputError, match="ISO 639-1"):
        check_language(code)


def test_every_stemmer_but_the_older_variants_has_its_language():
    assert set(snowballstemmer.algorithms()) - set(STEMMERS.values()) <= {"porter", "dutch_porter"}


def test_every_language_can_be_split_and_analysed():
    for code in language_names():
        assert sentence_spans("Zebra 42", code) == [(0, 8)]
        assert Analyzer(code).terms("Zebra 42")[1] == "42"


def test_the_notice_says_what_is_lacking():
    assert language_notice("en") is language_notice("zh") is language_notice("nb") is None
    assert "no stemmer, so" in language_notice("uk")
    assert "no stemmer and no stop list" in language_notice("wo")


def test_direction():
    assert [text_direction(code) for code in ("he", "ar", "en")] == ["rtl", "rtl", "ltr"]


def test_chinese_is_recognised_and_a_list_of_names_is_let_be():
    chinese = "今天下雨，比赛取消了。市政府决定明天早上开会讨论桥梁的安全问题。" * 4
    assert (other_language(chinese, "zh"), other_language(chinese, "en")) == (None, "zh")
    assert other_language("Rossi Bianchi Ferrari Esposito Romano Colombo Ricci Marino " * 3, "en") is None
