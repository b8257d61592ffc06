"""Where two sentences that say the same give another number or date."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from annotation.display.highlights import tokens_as_read
from corpora.text.stop_lists import magnitude_words, number_words
from corpora.text.terms import Token, fold

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_YEARS = range(1500, 2200)
# Two numbers answer the same question if one of this many words after each is the same, or the one before.
_WORDS_AFTER = 2
_NUMERAL = re.compile(r"\d[^\Wa-zA-Z]*(?:[\W\d]*|h\d*|st|nd|rd|th|[MB]|bn)")
_SHORT_SCALE = re.compile(r"([\d.,]+)(m|bn?)")
_HALF_DAYS = ("am", "pm")
_HYPHENATED = re.compile(r"\w+(?:-\w+)+")
_NEXT_WORD = re.compile(r"\s([ap]\.m\.|\w+)", re.IGNORECASE)


class _Figure(NamedTuple):
    written: str
    value: str
    # What it could be mistaken for: a weekday, a month, a year, or a number among these words.
    slots: frozenset[str]
    # Such as "million" or "pm".
    scale: str = ""

    def is_among(self, others: list["_Figure"]) -> bool:
        """A scale may be shortened, or left to the reader."""
        scales = (sorted((self.scale, each.scale)) for each in others if each.value == self.value)
        return any(longer.startswith(shorter) for shorter, longer in scales)


def differences(one: str, other: str, language: str) -> list[tuple[str, str]]:
    """Each as the first text writes it, and as the other does. A figure in one text only is none."""
    own, theirs = list(_figures(one, language)), list(_figures(other, language))
    left, found = [each for each in theirs if not each.is_among(own)], []
    for figure in (each for each in own if not each.is_among(theirs)):
        rival = max(left, key=lambda each: len(each.slots & figure.slots), default=None)
        if rival and rival.slots & figure.slots:
            left.remove(rival)
            found.append((figure.written, rival.written))
    return found


def _figures(text: str, language: str) -> Iterator[_Figure]:
    tokens, names, numbers = tokens_as_read(language, text), _names_of_dates(language), number_words(language)
    reached = 0
    for place, token in enumerate(tokens):
        written = text[token.start : token.end]
        if token.start < reached:
            continue
        if name := _date_named(written, place, names, language):
            yield _Figure(written, name, frozenset(["(weekday)" if name in _WEEKDAYS else "(month)"]))
        elif token.term.isdecimal() and len(token.term) == len(written) == 4 and int(token.term) in _YEARS:
            yield _Figure(written, token.term, frozenset(["(year)", *_around(tokens, place, token.end)]))
        elif _NUMERAL.fullmatch(written) or fold(written) in numbers:
            value, scale, reached = _read_number(text, token, language)
            slots = {*_around(tokens, place, reached), *(["(hour)"] if scale in _HALF_DAYS else [])}
            yield _Figure(text[token.start : reached], value, frozenset(slots), scale)


def _read_number(text: str, token: Token, language: str) -> tuple[str, str, int]:
    """Its value, its scale and its end, as in "twenty-one", "2.5 billion", "2.5M" and "3 p.m."."""
    numbers, whole = number_words(language), _HYPHENATED.match(text, token.start)
    end = whole.end() if whole and fold(whole[0]) in numbers else token.end
    if short := _SHORT_SCALE.fullmatch(token.term):
        return short[1], short[2][0], end
    written = fold(text[token.start : end])
    value = written.removesuffix(":00") if written.endswith(":00") else str(numbers.get(written, token.term))
    after = _NEXT_WORD.match(text, end)
    word = fold(after[1]).replace(".", "") if after else ""
    if after and (word in magnitude_words(language) or (language == "en" and word in _HALF_DAYS)):
        return value, word, after.end()
    return value, "", end


def _date_named(written: str, place: int, names: dict[str, str], language: str) -> str | None:
    # In English, "may" and "march" are months only with a capital that the sentence's start doesn't explain.
    is_verb = language == "en" and fold(written) in ("may", "march") and (written.islower() or not place)
    return None if is_verb else names.get(fold(written))


def _around(tokens: list[Token], place: int, end: int) -> Iterator[str]:
    following = [each for each in tokens[place + 1 : place + 8] if each.start >= end]
    after = [each.term for each in following[: _WORDS_AFTER + 1] if each.is_content]
    yield from after[:_WORDS_AFTER]
    yield from (f"{each.term} …" for each in tokens[max(place - 1, 0) : place] if each.is_content)


@cache
def _names_of_dates(language: str) -> dict[str, str]:
    """By each one's longest name, as a short one may be another word: "sat", "sun"."""
    from dateparser.data import language_order
    from dateparser.languages.loader import default_loader

    if language not in language_order:
        return {}
    known = default_loader.get_locale(language).info
    return {fold(max(known[name], key=len)).partition("-")[0]: name for name in (*_WEEKDAYS, *_MONTHS)}
