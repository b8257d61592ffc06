"""The lines of a PDF page, from the characters that PDFium finds and their places."""

import ctypes
import math
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from statistics import median
from typing import NamedTuple

import pypdfium2
import regex
from pypdfium2 import raw

from corpora.readers.raised import raised

_RTL, _LTR = r"[\p{bc=R}\p{bc=AL}]", r"\p{bc=L}"
_RTL_LETTER, _LTR_LETTER = regex.compile(_RTL), regex.compile(_LTR)
# What keeps its order within a line of the other direction: words with all between them, and numbers.
_NUMBER = r"\d+(?:[.,:/٫٬-]\d+)*%?"
_LTR_RUN = regex.compile(rf"(?:\d*{_LTR}(?:(?:(?!{_RTL}).)*(?:{_LTR}|\d))?)|{_NUMBER}|\X")
_RTL_RUN = regex.compile(rf"{_RTL}(?:\P{{bc=L}}*{_RTL})?\p{{M}}*")
_BRACKET = regex.compile(r"(?<=^|\s)([()\[\]])(?=\S)|[()\[\]]")
# How PDFium gives a hyphen at the end of a line.
_LAST_HYPHEN = "\x02"


class Line(NamedTuple):
    text: str
    # Where it begins, counted in the direction of writing.
    start: float
    height: float


class _Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float


def page_lines(page: pypdfium2.PdfPage) -> list[Line]:
    rows = [row for row in _rows(page.get_textpage()) if any(glyph.text.strip() for glyph in row)]
    letters = "".join(glyph.text for row in rows for glyph in row)
    leftward = len(_RTL_LETTER.findall(letters))
    is_rtl = leftward > 0 and leftward > len(_LTR_LETTER.findall(letters)) / 2
    lines = []
    for row in rows:
        inked = [glyph for glyph in row if glyph.text.strip()]
        baseline, size = median(g.baseline for g in inked), median(g.size for g in inked)
        if is_rtl or (leftward and any(_RTL_LETTER.match(glyph.text) for glyph in row)):
            text = _as_read(_as_shown(row, size), is_rtl)
        else:
            text = _with_figures_raised(row, baseline, size)
        start = -max(glyph.right for glyph in inked) if is_rtl else inked[0].left
        # PDFium gives a character beyond U+FFFF in two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        lines.append(Line(regex.sub(" +", " ", text).strip(), start, baseline))
    return lines


def _rows(text_page: pypdfium2.PdfTextPage) -> Iterator[list[_Glyph]]:
    """PDFium also ends a line at a superscript, so its line ends count only where the baseline moves."""
    row: list[_Glyph] = []
    last, end = None, 0
    for glyph in _glyphs(text_page):
        if glyph.text == "\n":
            end = end or len(row)
            continue
        if glyph.text != " " and not unicodedata.combining(glyph.text):
            if end and last:
                size = max(glyph.size, last.size)
                if abs(glyph.baseline - last.baseline) > 0.55 * size:
                    yield row[:end]
                    row = row[end:]
                elif abs(glyph.left - last.right) > 0.15 * size:
                    row.append(glyph._replace(text=" ", right=glyph.left))
            last, end = glyph, 0
        row.append(glyph)
    yield row


def _glyphs(text_page: pypdfium2.PdfTextPage) -> Iterator[_Glyph]:
    handle, box, matrix = text_page.raw, raw.FS_RECTF(), raw.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    for index in range(text_page.count_chars()):
        text = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        glyph = _Glyph(text, box.left, box.right, y.value, box.top - box.bottom)
        if text >= "\u0590" and _RTL_LETTER.match(text):
            # The box of an Arabic letter may be only as large as its ink.
            raw.FPDFText_GetMatrix(handle, index, matrix)
            size = raw.FPDFText_GetFontSize(handle, index) * math.hypot(matrix.c, matrix.d)
            yield glyph._replace(left=min(box.left, x.value), size=size)
        elif text == _LAST_HYPHEN:
            yield from (glyph._replace(text="-"), glyph._replace(text="\n"))
        elif text not in "\0\r":
            yield glyph


def _with_figures_raised(row: list[_Glyph], baseline: float, size: float) -> str:
    def position(glyph: _Glyph) -> str:
        rise = (glyph.baseline - baseline) / (size or 1)
        return "" if not 0 < glyph.size < 0.9 * size else "sup" if rise > 0.15 else "sub" * (rise < -0.08)

    runs = ((place, "".join(glyph.text for glyph in run)) for place, run in groupby(row, position))
    return "".join(raised(text, place) if place else text for place, text in runs)


def _as_shown(row: list[_Glyph], size: float) -> str:
    """From left to right, each letter before its marks. PDFium's own order fails on Arabic and mixed text."""
    marks = [glyph for glyph in row if unicodedata.combining(glyph.text)]
    letters = [g for g in row if not unicodedata.combining(g.text) and (g.text != " " or g.right > g.left)]
    # The letters of a ligature share a place, and its alef is always the last.
    letters.sort(key=lambda glyph: (round(glyph.left + glyph.right, 1), glyph.text not in "اأإآ"))
    for mark in marks if letters else ():
        middle = (mark.left + mark.right) / 2
        n = min(range(len(letters)), key=lambda n: max(letters[n].left - middle, middle - letters[n].right))
        base = letters[n]
        letters[n] = base._replace(text=base.text + mark.text, left=min(base.left, mark.left))
    text, edge = "", 0.0
    for glyph in letters:
        text += " " * (glyph.left - edge > 0.17 * size) + glyph.text
        edge = glyph.right
    return " ".join(text.split())


def _as_read(shown: str, is_rtl: bool) -> str:
    if not is_rtl:
        return _RTL_RUN.sub(lambda run: _as_read(run[0], True), shown)
    if not _RTL_LETTER.search(shown) and shown[:1] not in ".,:;!?،":
        return shown
    text = "".join(reversed(_LTR_RUN.findall(shown)))
    # Writers and PDFium may each have mirrored a bracket, so only its place tells which it is.
    return _BRACKET.sub(lambda found: ("()" if found[0] in "()" else "[]")[not found[1]], text)
