import pytest

from corpora.text.stop_lists import stop_list
from corpora.text.terms import analyzer_for, fold, stem_of
from corpora.text.word_index import stems_of


def terms(text, language):
    return analyzer_for(language).terms(text)


def test_two_reports_of_different_deaths_have_different_terms():
    assert terms("Three people were killed in the fire", "en") == ["three", "peopl", "kill", "fire"]
    assert terms("Ten million people were killed", "en") == ["ten", "million", "peopl", "kill"]


def test_contractions_leave_no_terms_and_a_win_is_one():
    assert terms("They didn't, we'll see, isn’t it? She won.", "en") == ["won"]


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("el", "Είναι από ότι όμως αυτός ήδη ΕΙΝΑΙ ΤΟΥΣ της"),
        ("ro", "și şi ești eşti îți în să"),
        ("lt", "ir į iš už aš šis jūs tačiau"),
        ("ur", "کے میں کی اور سے کا نے نہیں تھا"),
        ("uk", "і в на не у це я він що з й"),
        ("hu", "ő ők előtt"),
        ("fr", "les ils cette"),
        ("nb", "og ikke før"),
    ],
)
def test_the_commonest_words_are_stop_words_as_people_write_them(language, words):
    assert terms(words, language) == []


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("de", "drei zehn Mann Jahr"),
        ("pt", "três dez estado trabalho"),
        ("es", "cuatro país trabajo"),
        ("it", "tre governo ministro"),
        ("fr", "deux vingt mille"),
        ("el", "δύο τρεις"),
        ("ro", "trei șase"),
        ("uk", "три десять"),
        ("ru", "два три"),
        ("tr", "üç beş milyon"),
        ("ur", "نام شہر"),
    ],
)
def test_numbers_and_nouns_are_terms(language, words):
    assert len(terms(words, language)) == len(words.split())


@pytest.mark.parametrize("language", ["en", "de", "el", "ro"])
def test_the_word_index_does_not_depend_on_the_stop_list(language):
    words = sorted(word for word in stop_list(language) if word.isalpha())
    assert stems_of(" ".join(words), language) == [stem_of(fold(word), language) for word in words]
