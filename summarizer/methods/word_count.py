"""How many words a text has, in any script."""

import math

import regex

from corpora.text.terms import UNSPACED_SCRIPTS

UNSPACED = regex.compile(UNSPACED_SCRIPTS)
_IDEOGRAPHIC = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]")
# Rough lengths of a word in the scripts that don't mark where words end.
_IDEOGRAPHS_A_WORD = 2
_LETTERS_A_WORD = 4


def count_words(text: str) -> int:
    """What spaces separate; a script written without spaces is counted by its characters."""
    if not UNSPACED.search(text):
        return len(text.split())
    return sum(map(_words_in_run, text.split()))


def length_of(text: str, unit: str) -> int:
    """As a summary's length counts it."""
    return len(text) if unit == "characters" else count_words(text)


def _words_in_run(run: str) -> int:
    ideographs = len(_IDEOGRAPHIC.findall(run))
    letters = len(UNSPACED.findall(run)) - ideographs
    return max(1, math.ceil(ideographs / _IDEOGRAPHS_A_WORD + letters / _LETTERS_A_WORD))
