"""PDF with a text layer, without page numbers and running heads."""

import re
import threading
import unicodedata
from collections import Counter
from itertools import pairwise

import pypdfium2

from common.errors import InputError
from corpora.readers.decoding import storable
from corpora.readers.drafts import Draft
from corpora.readers.hyphens import rejoined
from corpora.readers.pdf_lines import Line, page_lines
from corpora.readers.reports import listing, refusing_damage

_PAGE_NUMBER = re.compile(r"[-– ]*(page )?\d{1,3}( ?(/|of) ?\d+)?[-– ]*", re.IGNORECASE)
# Ligatures, and the shapes that Hebrew and Arabic letters take in print.
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")
# Devanagari to Sinhala, where PDFium takes the gaps between syllables for spaces.
_INDIC = re.compile("[\u0900-\u0dff]")
# A step down the page of this many usual line heights is a gap between paragraphs.
_GAP = 1.3
# PDFium serves one thread at a time.
_PDFIUM = threading.Lock()


def add_pdf(draft: Draft) -> None:
    with _PDFIUM, refusing_damage("a PDF file"), _opened(draft.file.content) as document:
        pages, size = [], 0
        for page in document:
            pages.append(page_lines(page))
            page.close()
            size += sum(len(line.text) for line in pages[-1])
            draft.limits.check("unpacked_bytes", size)
        title = document.get_metadata_value("Title")
    if not any(pages):
        raise InputError("It has no text layer, as with a scan: run it through text recognition (OCR) first.")
    if blank := [number for number, lines in enumerate(pages, 1) if not lines]:
        draft.notices.append(f"There is no text layer on page {listing(blank)}.")
    text = "\n".join(_page_text(lines) for lines in _without_furniture(pages) if lines)
    text = _PRESENTATION_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
    if _INDIC.search(text):
        draft.notices.append(
            "In a PDF, words in the scripts of India may come with spaces inside or vowels out of place. "
            "Check the text, or give the file that the PDF was made from."
        )
    paragraphs = draft.paragraphs(rejoined(text, draft.options.language), usual="short-lines")
    draft.add(paragraphs, title=storable(title).strip())


def _opened(content: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise InputError("It is protected by a password: save a copy without one.") from None
        raise


def _without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop a page's outer lines where they are its number, or recur on most pages."""

    def shape(line: Line) -> tuple[str, int]:
        return line.text.strip("0123456789"), round(line.height)

    def outer(lines: list[Line]) -> set[Line]:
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


def _page_text(lines: list[Line]) -> str:
    steps = [above.height - below.height for above, below in pairwise(lines)]
    downward = sorted(step for step in steps if step > 5) or [0]
    gap = _GAP * downward[len(downward) // 4]
    if all(line.text.endswith((".", "!", "?", "؟", "。")) for line in lines):
        # No line is wrapped, so the usual step is the one between paragraphs.
        return "\n\n".join(line.text for line in lines)
    margins = [
        start for start, count in Counter(round(line.start) for line in lines).most_common(4) if count > 1
    ]
    breaks = [
        "\n\n" if step > gap > 0 or _is_indented(below, above, margins) else "\n"
        for step, (above, below) in zip(steps, pairwise(lines), strict=True)
    ]
    return "".join(line.text + end for line, end in zip(lines, [*breaks, ""], strict=True))


def _is_indented(line: Line, above: Line, margins: list[int]) -> bool:
    runs_on = above.text[-1].isalnum() or above.text[-1] in ",-" or line.text[0].islower()
    return not runs_on and any(5 < line.start - margin < 50 for margin in margins)
