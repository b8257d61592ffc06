"""Words and terms. A term is a lower-cased, stemmed word that is not a stop word."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import regex
import snowballstemmer

from corpora.text.languages import STEMMERS, stop_list_code
from corpora.text.stop_lists import is_stop_word

# The scripts that are written without spaces.
UNSPACED_SCRIPTS = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
UNSPACED_RUN = regex.compile(rf"[{UNSPACED_SCRIPTS}&&[\p{{L}}\p{{M}}]]+", regex.VERSION1)
_SPACED_WORD = (
    r"\d+(?:[.,]\d+)+"
    rf"|[[\p{{L}}\p{{N}}]--{UNSPACED_SCRIPTS}]"
    rf"[[\p{{L}}\p{{M}}\p{{N}}\u00ad\u200c\u200d]--{UNSPACED_SCRIPTS}]*"
)
_WORD = regex.compile(rf"(?P<unspaced>{UNSPACED_RUN.pattern})|{_SPACED_WORD}", regex.VERSION1)
# Marks of direction and other invisible signs are no pieces.
_PIECE = regex.compile(rf"(?:{_SPACED_WORD})\p{{M}}*|(?![\s\p{{Cf}}\p{{Cc}}])\X", regex.VERSION1)
# The same words in ASCII text, found several times as fast.
_ASCII_WORD = re.compile(r"[0-9]+(?:[.,][0-9]+)+|[A-Za-z0-9]+")
_CHARACTER = regex.compile(r"\X")
# In these, the lower case of I is ı.
_DOTLESS_I = frozenset({"tr", "az"})
_INVISIBLE = dict.fromkeys([0x00AD, 0x200D])


class Token(NamedTuple):
    start: int
    end: int
    # The stem of a content word; a stop word stands lower-cased and whole.
    term: str
    is_content: bool


def fold(word: str) -> str:
    return unicodedata.normalize("NFKC", word).translate(_INVISIBLE).replace("İ", "i").lower()


def stem_of(word: str, language: str) -> str:
    if language not in STEMMERS:
        return word
    # A stemmer keeps state, so threads must not share one; making one is cheap beside a cache.
    return snowballstemmer.stemmer(STEMMERS[language]).stemWord(word) or word


class Analyzer:
    """Cuts text into words, and scripts written without spaces into overlapping character bigrams."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._term_of = lru_cache(maxsize=2**18)(self._analyse)

    def tokens(self, text: str) -> list[Token]:
        """Every word, stop words too, with its offsets in the text as given."""
        term_of = self._term_of
        return [Token._make(span + term_of(text[span[0] : span[1]])) for span in _word_spans(text)]

    def words(self, text: str) -> Iterator[tuple[str, bool]]:
        """The `term` and `is_content` of each token."""
        words = _ASCII_WORD.findall(text) if text.isascii() else [text[a:b] for a, b in _word_spans(text)]
        return map(self._term_of, words)

    def terms(self, text: str) -> list[str]:
        """The content words' stems in reading order, with repeats."""
        return [term for term, is_content in self.words(text) if is_content]

    def _analyse(self, word: str) -> tuple[str, bool]:
        if self.language in _DOTLESS_I:
            word = unicodedata.normalize("NFC", word).replace("I", "ı")
        word = fold(word)
        # Some stop lists hold stray numbers, and a figure is often what two reports share.
        if word[:1].isdigit():
            return word, True
        if is_stop_word(word, stop_list_code(self.language)):
            return word, False
        return stem_of(word, self.language), True


@cache
def analyzer_for(language: str) -> Analyzer:
    return Analyzer(language)


def piece_spans(text: str) -> list[tuple[int, int]]:
    """What a person can point at: each word, and each sign, emoji or character of a script without spaces."""
    return [match.span() for match in _PIECE.finditer(text)]


def _word_spans(text: str) -> list[tuple[int, int]]:
    if text.isascii():
        return [match.span() for match in _ASCII_WORD.finditer(text)]
    spans: list[tuple[int, int]] = []
    for match in _WORD.finditer(text):
        if match.lastgroup:
            spans.extend(_bigram_spans(text, *match.span()))
        else:
            spans.append(match.span())
    return spans


def _bigram_spans(text: str, start: int, end: int) -> list[tuple[int, int]]:
    edges = [match.start() for match in _CHARACTER.finditer(text, start, end)] + [end]
    return list(zip(edges, edges[2:], strict=False)) or [(start, end)]
