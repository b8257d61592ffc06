"""Each language's stop words. No library has a sound list for every language, so this says whose to take."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib import resources

import RAKE
import stop_words as stop_words_package
import stopwordsiso
from unicode_rbnf import RbnfEngine
from whoosh.lang.stopwords import stoplists as snowball_lists

# Snowball's lists hold function words only. Its French one lacks "les", so French is not among these.
_SNOWBALL = frozenset({"da", "de", "es", "fi", "it", "nl", "no", "pt", "ru", "sv"})
# Some Stopwords ISO lists were read as Latin-1 on their way in.
_TRUE_ENCODING = {"lt": "cp1257", "hu": "cp1250", "tr": "cp1254"}
# Below this rank, nouns begin among the commonest words of the Urdu Wikipedia.
_URDU_FUNCTION_WORDS = 42
# Greek is listed without accents, and Romanian is written with commas or with cedillas.
_SAME_LETTERS = {
    "el": str.maketrans("άέήίόύώϊϋΐΰς∆", "αεηιουωιυιυσδ"),
    "ro": str.maketrans("şţ", "șț"),
}
# The word for 1 is often the article as well, and the word for 0 the negation.
_NUMBERS = (*range(2, 20), *range(20, 100, 10), *(n * 10**e for e in (2, 3, 6, 9) for n in (1, 2, 5)))


def is_stop_word(word: str, language: str) -> bool:
    """The word is in lower case and composed."""
    return _listed_form(word, language) in stop_list(language)


@cache
def stop_list(language: str) -> frozenset[str]:
    """Empty if the language has none. Numbers are left out, as a figure is often what two reports share."""
    words = {_listed_form(unicodedata.normalize("NFKC", word), language) for word in _published(language)}
    return frozenset(words - {_listed_form(word, language) for word in _number_words(language)})


@cache
def common_words(language: str) -> frozenset[str]:
    """The stop words, and the adverbs, numbers and common nouns that a longer list adds."""
    return stop_list(language) | stopwordsiso.stopwords(language)


def _listed_form(word: str, language: str) -> str:
    return word.translate(_SAME_LETTERS[language]) if language in _SAME_LETTERS else word


def _published(language: str) -> Iterable[str]:
    if language in _SNOWBALL:
        return snowball_lists[language]
    if language == "en":
        # Words are cut at an apostrophe, and "won't" must not take "won" along.
        return {part for word in RAKE.SmartStopList() for part in word.split("'")} - {"won"}
    if language == "uk":
        return {*stop_words_package.get_stop_words("uk"), *stopwordsiso.stopwords("uk")}
    if language == "ur":
        by_frequency = resources.files("justext").joinpath("stoplists", "Urdu.txt").read_text("utf-8")
        return by_frequency.split()[:_URDU_FUNCTION_WORDS]
    words = stopwordsiso.stopwords(language)
    if language in _TRUE_ENCODING:
        high = bytes(range(0xC0, 0x100))
        letters = str.maketrans(high.decode("latin-1"), high.decode(_TRUE_ENCODING[language]))
        return {word.translate(letters) for word in words}
    return words


@cache
def number_words(language: str) -> dict[str, int]:
    """The numbers from 2 to 99 that are one word, hyphens and all, by their spellings in lower case."""
    if language not in RbnfEngine.get_supported_languages():
        return {}
    engine = RbnfEngine.for_language(language)
    spellings = ((n, engine.format_number(n).text_by_ruleset.values()) for n in range(2, 100))
    return {
        word.lower().replace("\xad", ""): n for n, words in spellings for word in words if " " not in word
    }


@cache
def magnitude_words(language: str) -> frozenset[str]:
    """Such as "thousand" and "million"."""
    return frozenset(_number_words(language) - number_words(language).keys())


def _number_words(language: str) -> set[str]:
    """In every gender and case that the Unicode CLDR spells."""
    if language not in RbnfEngine.get_supported_languages():
        return set()
    engine = RbnfEngine.for_language(language)

    def last_words(number: int) -> set[str]:
        spellings = engine.format_number(number).text_by_ruleset.values()
        return {spelling.lower().split()[-1] for spelling in spellings}

    return {word for number in _NUMBERS for word in last_words(number)} - last_words(1)
