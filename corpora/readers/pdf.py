"""PDF with a text layer, without page numbers and running heads."""

import io
import logging
import re
import unicodedata
from collections import Counter
from itertools import pairwise
from typing import Any, NamedTuple

import pypdf

from common.errors import InputError
from corpora.readers.decoding import storable
from corpora.readers.drafts import Draft
from corpora.readers.reports import listing, refusing_damage

# pypdf logs each flaw that it works around.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)

_PAGE_NUMBER = re.compile(r"[-– ]*(page )?\d{1,3}( ?(/|of) ?\d+)?[-– ]*", re.IGNORECASE)
_BROKEN_WORD = re.compile(r"\b([^\W\d_]+)[-\u00ad]\n([^\W\d_]+)")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# A step down the page of this many usual line heights is a gap between paragraphs.
_GAP = 1.3


class _Line(NamedTuple):
    text: str
    left: float
    height: float


def add_pdf(draft: Draft) -> None:
    with refusing_damage("a PDF file"):
        reader = pypdf.PdfReader(io.BytesIO(draft.file.content))
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError("It is protected by a password: save a copy without one.")
        pages, size = [], 0
        for page in reader.pages:
            pages.append(_lines(page))
            size += sum(len(line.text) for line in pages[-1])
            draft.limits.check("unpacked_bytes", size)
        title = str(reader.metadata.title or "") if reader.metadata else ""
    if not any(pages):
        raise InputError("It has no text layer, as with a scan: run it through text recognition (OCR) first.")
    if blank := [number for number, lines in enumerate(pages, 1) if not lines]:
        draft.notices.append(f"There is no text layer on page {listing(blank)}.")
    text = "\n".join(_page_text(lines) for lines in _without_furniture(pages) if lines)
    draft.add(
        draft.paragraphs(_rejoined(text.translate(_LIGATURES)), usual="short-lines"),
        title=storable(title).strip(),
    )


def _lines(page: pypdf.PageObject) -> list[_Line]:
    lines = [_Line("", 0, 0)]

    def visit(text: str, matrix: Any, text_matrix: Any, *_: object) -> None:
        left = text_matrix[4] * matrix[0] + text_matrix[5] * matrix[2] + matrix[4]
        height = text_matrix[4] * matrix[1] + text_matrix[5] * matrix[3] + matrix[5]
        for number, piece in enumerate(text.split("\n")):
            if number:
                lines.append(_Line("", left, height))
            begun = lines[-1] if lines[-1].text.strip() else _Line("", left, height)
            lines[-1] = begun._replace(text=begun.text + piece)

    page.extract_text(visitor_text=visit)
    return [line._replace(text=line.text.strip()) for line in lines if line.text.strip()]


def _without_furniture(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Drop a page's outer lines where they are its number, or recur on most pages."""

    def shape(line: _Line) -> tuple[str, int]:
        return line.text.strip("0123456789"), round(line.height)

    def outer(lines: list[_Line]) -> set[_Line]:
        ordered = sorted(lines, key=lambda line: line.height)
        return {*ordered[:1], *ordered[-1:]}

    counts = Counter(found for lines in pages for found in set(map(shape, outer(lines))))
    running = {found for found, count in counts.items() if count >= max(3, len(pages) / 3)}
    kept = []
    for lines in pages:
        dropped = {
            line for line in outer(lines) if shape(line) in running or _PAGE_NUMBER.fullmatch(line.text)
        }
        kept.append([line for line in lines if line not in dropped])
    return kept


def _page_text(lines: list[_Line]) -> str:
    steps = [above.height - below.height for above, below in pairwise(lines)]
    downward = sorted(step for step in steps if step > 5) or [0]
    gap = _GAP * downward[len(downward) // 4]
    margins = [
        left for left, count in Counter(round(line.left) for line in lines).most_common(4) if count > 1
    ]
    breaks = [
        "\n\n" if step > gap > 0 or _is_indented(below, above, margins) else "\n"
        for step, (above, below) in zip(steps, pairwise(lines), strict=True)
    ]
    return "".join(line.text + end for line, end in zip(lines, [*breaks, ""], strict=True))


def _is_indented(line: _Line, above: _Line, margins: list[int]) -> bool:
    runs_on = above.text[-1].isalnum() or above.text[-1] in ",-" or line.text[0].islower()
    return not runs_on and any(5 < line.left - margin < 50 for margin in margins)


def _rejoined(text: str) -> str:
    """Mend words hyphenated at a line's end, unless the text spells them with a hyphen elsewhere."""
    compounds = set(re.findall(r"\b\w+-\w+", text.lower()))

    def mend(match: re.Match[str]) -> str:
        is_compound = match[2][0].isupper() or f"{match[1]}-{match[2]}".lower() in compounds
        return match[0] if is_compound else f"\n{match[1]}{match[2]}"

    return _BROKEN_WORD.sub(mend, text)
