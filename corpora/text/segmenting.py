"""Sentences, as trimmed offsets into the text as given. sentencex proposes the cuts, and we check each."""

from itertools import pairwise

import regex
import sentencex

from corpora.text.false_ends import runs_on
from corpora.text.paragraphs import paragraph_spans
from corpora.text.quotations import past_closing_marks, without_stray_quotes

_LINE_ENDS_AS_SPACES = str.maketrans("\r\n", "  ")
# sentencex knows neither Khmer's stop, which also stands on both sides of "etc.", nor Tibetan's.
_OTHER_STOPS = regex.compile(r"។ ?ល ?។(*SKIP)(*FAIL)|[។៕]+|[།༎][ །༎]*+(?<=[ །༎]{2})")
# sentencex takes these for abbreviations, as it does "Jan." and the Swedish for major.
_MONTH_OF_MAY = regex.compile(r"(?:\bMay|(?<=(?:\d|\bi) )maj)(?=\.)")


def sentence_spans(text: str, language: str, rule: str = "auto") -> list[tuple[int, int]]:
    """Sentences never cross a paragraph break, and a headline is a paragraph of its own."""
    return [
        (offset + start, offset + end)
        for offset, stop in paragraph_spans(text, rule)
        for start, end in _sentences(text[offset:stop].translate(_LINE_ENDS_AS_SPACES), language)
    ]


def _sentences(paragraph: str, language: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    before = ""
    for start, end in pairwise([0, *_proposed_cuts(paragraph, language), len(paragraph)]):
        piece = paragraph[start:end]
        if sentence := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            joins = bool(spans) and runs_on(before, sentence, paragraph[spans[-1][0]], language)
            spans.append((spans.pop()[0] if joins else first, first + len(sentence)))
            before = paragraph[max(spans[-1][0], spans[-1][1] - 80) : spans[-1][1]]
    return spans


def _proposed_cuts(paragraph: str, language: str) -> list[int]:
    plain = _MONTH_OF_MAY.sub("day", without_stray_quotes(paragraph))
    boundaries = sentencex.get_sentence_boundaries(language, plain)
    ends = [boundary["end_index"] for boundary in boundaries]
    if not paragraph.isascii():
        ends += [match.end() for match in _OTHER_STOPS.finditer(paragraph)]
    return sorted({past_closing_marks(paragraph, end) for end in ends})
