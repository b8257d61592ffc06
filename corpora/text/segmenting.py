"""Sentences, as trimmed offsets into the text as given."""

import re

import sentencex

from corpora.text.paragraphs import paragraph_spans

_LINE_ENDS_AS_SPACES = str.maketrans("\r\n", "  ")
# sentencex takes the French "M." for the end of a sentence.
_MONSIEUR = re.compile(r"(?<![\w.])MM?\.$")


def sentence_spans(text: str, language: str, rule: str = "auto") -> list[tuple[int, int]]:
    """Sentences never cross a paragraph break, and a headline is a paragraph of its own."""
    return [
        (offset + start, offset + end)
        for offset, stop in paragraph_spans(text, rule)
        for start, end in _sentences(text[offset:stop].translate(_LINE_ENDS_AS_SPACES), language)
    ]


def _sentences(paragraph: str, language: str) -> list[tuple[int, int]]:
    ends = [boundary["end_index"] for boundary in sentencex.get_sentence_boundaries(language, paragraph)]
    spans: list[tuple[int, int]] = []
    start, runs_on = 0, False
    for end in [*ends, len(paragraph)]:
        piece = paragraph[start:end]
        if sentence := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            is_stray_mark = bool(spans) and not any(map(str.isalnum, sentence))
            spans.append((spans.pop()[0] if runs_on or is_stray_mark else first, first + len(sentence)))
            runs_on = language == "fr" and bool(_MONSIEUR.search(sentence[-4:]))
        start = end
    return spans
