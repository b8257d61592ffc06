"""Which hyphens at the end of a typeset line belong to the word."""

import re
from functools import cache

from spellchecker import SpellChecker

_BROKEN_WORD = re.compile(r"\b((?:\w+-){0,3})([^\W\d_]+)([-\u2010\u00ad])\n([^\W\d_]+)(?=(-\w)?)")
# Marks a mended word, which begins the next line, unless it began its own.
_MOVED = "\0"
# These have a word list, and write compounds with a hyphen. In German any two words may make one.
_LISTED = ("en", "es", "fr", "it", "pt", "ru")
# Both spellings are usual, so the one on the page is kept.
_COMPASS = re.compile("(north|south)-(east|west)")


def rejoined(text: str, language: str) -> str:
    """The text's own spelling decides. Else the hyphen stays between two words that make no word together."""
    spelt = set(re.findall(r"(?=\b(\w+-\w+))", text.lower()))
    words = set(re.findall(r"\w+", _BROKEN_WORD.sub(" ", text).lower()))

    def are_words(*parts: str) -> bool:
        return all(part in _word_list(language) or (len(part) > 3 and part in words) for part in parts)

    # Browsers and word processors seldom divide words, and then every hyphen is the writer's own.
    breaks = [(match[2].lower(), match[4].lower()) for match in _BROKEN_WORD.finditer(text)]
    divides_none = len(breaks) > 2 and all(are_words(*each) and "".join(each) not in words for each in breaks)

    def mend(match: re.Match[str]) -> str:
        before, first, hyphen, second, after = match.groups()
        head, tail = first.lower(), second.lower()
        if hyphen == "\u00ad":
            stays = False
        elif f"{head}-{tail}" in spelt or second in ("and", "und", "oder"):
            stays = head + tail not in words or f"{head}-{tail}" in spelt
        elif head + tail in words or (first + second).isupper():
            stays = False
        elif second[0].isupper() or first.isupper() or _COMPASS.match(f"{head}-{tail}"):
            stays = True
        else:
            is_own = divides_none or head + tail not in _word_list(language) or bool(before and after)
            stays = language in _LISTED and are_words(head, tail) and is_own
        return f"{before}{first}-\n{second}" if stays else f"{_MOVED}{before}{first}{second}"

    return re.sub(f"\n?{_MOVED}", "\n", _BROKEN_WORD.sub(mend, text))


@cache
def _word_list(language: str) -> SpellChecker | tuple[()]:
    return SpellChecker(language=language) if language in _LISTED else ()
