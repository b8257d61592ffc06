"""Where two sentences that say the same give another number or date."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from annotation.display.highlights import tokens_as_read
from corpora.text.stop_lists import number_words
from corpora.text.terms import Token, fold

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_YEARS = range(1500, 2200)
# Two numbers answer the same question if one of this many words after each is the same, or the one before.
_WORDS_AFTER = 2


class _Figure(NamedTuple):
    written: str
    value: str
    # What it could be mistaken for: a weekday, a month, a year, or a number among these words.
    slots: frozenset[str]


def differences(one: str, other: str, language: str) -> list[tuple[str, str]]:
    """Each as the first text writes it, and as the other does. A figure in one text only is none."""
    own, theirs = list(_figures(one, language)), list(_figures(other, language))
    shared = {each.value for each in own} & {each.value for each in theirs}
    left, found = [each for each in theirs if each.value not in shared], []
    for figure in (each for each in own if each.value not in shared):
        rival = max(left, key=lambda each: len(each.slots & figure.slots), default=None)
        if rival and rival.slots & figure.slots:
            left.remove(rival)
            found.append((figure.written, rival.written))
    return found


def _figures(text: str, language: str) -> Iterator[_Figure]:
    tokens, names, numbers = tokens_as_read(language, text), _names_of_dates(language), number_words(language)
    for place, token in enumerate(tokens):
        written = text[token.start : token.end]
        if name := _date_named(written, place, names, language):
            yield _Figure(written, name, frozenset(["(weekday)" if name in _WEEKDAYS else "(month)"]))
        elif token.term.isdecimal() and len(token.term) == len(written) == 4 and int(token.term) in _YEARS:
            yield _Figure(written, token.term, frozenset(["(year)", *_around(tokens, place)]))
        elif token.term[:1].isdigit() or fold(written) in numbers:
            yield _Figure(
                written, str(numbers.get(fold(written), token.term)), frozenset(_around(tokens, place))
            )


def _date_named(written: str, place: int, names: dict[str, str], language: str) -> str | None:
    # In English, "may" and "march" are months only with a capital that the sentence's start doesn't explain.
    is_verb = language == "en" and fold(written) in ("may", "march") and (written.islower() or not place)
    return None if is_verb else names.get(fold(written))


def _around(tokens: list[Token], place: int) -> Iterator[str]:
    after = [each.term for each in tokens[place + 1 : place + 2 + _WORDS_AFTER] if each.is_content]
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
