"""Which hyphens at the end of a typeset line belong to the word."""

import re
from functools import cache

from spellchecker import SpellChecker

_BROKEN_WORD = re.compile(r"\b((?:\w+-){0,3})([^\W\d_]+)([-\u2010\u00ad])\n([^\W\d_]+)(?=(-\w)?)")
# Marks a mended word, which begins the next line, unless it began its own.
_MOVED = "\0"
# These have a word list, and write compounds with a hyphen. In German any two words may make one.
_LISTED = ("en", "es", "fr", "it", "pt", "ru")


def rejoined(text: str, language: str) -> str:
    """The text's own spelling decides. Else the hyphen stays between two words that make no word together."""
    spelt = set(re.findall(r"(?=\b(\w+-\w+))", text.lower()))
    words = set(re.findall(r"\w+", _BROKEN_WORD.sub(" ", text).lower()))

    def mend(match: re.Match[str]) -> str:
        before, first, hyphen, second, after = match.groups()
        head, tail = first.lower(), second.lower()
        if hyphen == "\u00ad":
            stays = False
        elif f"{head}-{tail}" in spelt or second in ("and", "und", "oder"):
            stays = head + tail not in words or f"{head}-{tail}" in spelt
        elif head + tail in words or (first + second).isupper():
            stays = False
        elif second[0].isupper() or first.isupper():
            stays = True
        else:
            listed = _word_list(language)
            is_pair = all(part in listed or (len(part) > 3 and part in words) for part in (head, tail))
            stays = language in _LISTED and is_pair and (head + tail not in listed or bool(before and after))
        return f"{before}{first}-\n{second}" if stays else f"{_MOVED}{before}{first}{second}"

    return re.sub(f"\n?{_MOVED}", "\n", _BROKEN_WORD.sub(mend, text))


@cache
def _word_list(language: str) -> SpellChecker | tuple[()]:
    return SpellChecker(language=language) if language in _LISTED else ()
