"""Whether a text looks like the language that it is said to be in."""

import chardet
import regex

from corpora.text.languages import language_names, stop_list_code
from corpora.text.stop_lists import common_words

# Shorter words are in the stop lists of too many languages.
_WORD = regex.compile(r"[\p{L}\p{M}]{3,}")
_SAMPLE_CHARACTERS = 2000
_FEWEST_LETTERS = 80
_USUAL_STOP_SHARE = 0.2


def other_language(text: str, language: str) -> str | None:
    """The language that the text looks like instead, if it is long enough to tell.

    Two signs must agree: few of its words are in the language's stop list, and its letters suggest another.
    """
    sample = text[:_SAMPLE_CHARACTERS]
    words, stop_words = _WORD.findall(sample.lower()), _stop_words(language)
    if not stop_words or sum(map(len, words)) < _FEWEST_LETTERS:
        return None
    own = sum(word in stop_words for word in words)
    if own >= _USUAL_STOP_SHARE * len(words):
        return None
    guess = chardet.detect(sample.encode())["language"]
    if guess not in language_names() or stop_list_code(guess) == stop_list_code(language):
        return None
    # Lists of names and figures have no stop words in any language.
    fits_better = sum(word in _stop_words(guess) for word in words) > 1.5 * own + 1
    return guess if fits_better or not regex.search(r"\p{Latin}", "".join(words[:10])) else None


def _stop_words(language: str) -> frozenset[str]:
    return common_words(stop_list_code(language))
