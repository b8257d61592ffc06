"""Which reader a file goes to. Those that need a heavy library are imported when a file needs them."""

import re

from common.errors import InputError
from corpora.readers.drafts import Draft
from corpora.readers.files import refuse_unreadable, split_extension
from corpora.readers.newswire import add_newswire
from corpora.readers.refusals import markup_refusal
from corpora.readers.rows import Asked
from corpora.readers.table_documents import add_rows
from corpora.readers.tables import TABLE_EXTENSIONS, looks_like_table, unpacked_table

_PROLOGUE = r"\s*(?:(?:<[?!][^<>]*>|<(?!html|doc\b)\w[^<>]*>)\s*){0,8}"
_NEWSWIRE = re.compile(_PROLOGUE + r"<DOC[\s>]", re.IGNORECASE)
# Declarations and comments may come first.
_TEI = re.compile(r"(?=\s*<).{0,20000}?<(?:\w+:)?(?:TEI|TEI\.2|teiCorpus)[\s>]", re.DOTALL)
_WEB_PAGE = re.compile(r"\s*(?:<[?!][^<>]*>\s*){0,8}<(?:!doctype html|html[\s>])", re.IGNORECASE)


def read_file(draft: Draft) -> None:
    refuse_unreadable(draft.file)
    extension = split_extension(draft.file.path)[1]
    if extension == "pdf" or draft.file.content.startswith(b"%PDF-"):
        from corpora.readers.pdf import add_pdf

        draft.report.format = "PDF"
        add_pdf(draft)
    elif extension == "docx":
        from corpora.readers.word import add_word_document

        draft.report.format = "DOCX"
        add_word_document(draft)
    elif extension in TABLE_EXTENSIONS:
        _read_table(draft)
    else:
        _read_text(draft, draft.decode(), extension)
    if not draft.documents:
        raise InputError("It holds no text.")


def _read_table(draft: Draft) -> None:
    options = draft.options
    asked = Asked(options.column_names(), options.sheet, options.header)
    add_rows(draft, unpacked_table(draft.file, asked, options.encoding, draft.limits))


def _read_text(draft: Draft, text: str, extension: str) -> None:
    if _NEWSWIRE.match(text):
        draft.report.format = "SGML"
        add_newswire(draft, text)
    elif extension in ("html", "htm", "xhtml") or _WEB_PAGE.match(text):
        from corpora.readers.web_pages import add_web_page

        draft.report.format = "HTML"
        add_web_page(draft, text)
    elif extension in ("md", "markdown"):
        from corpora.readers.markdown import add_markdown

        draft.report.format = "Markdown"
        add_markdown(draft, text)
    elif _TEI.match(text):
        from corpora.readers.tei import add_tei

        draft.report.format = "TEI"
        add_tei(draft, text)
    elif refusal := markup_refusal(text, extension):
        raise InputError(refusal)
    elif looks_like_table(text, draft.options):
        _read_table(draft)
    else:
        draft.report.format = "text"
        draft.add(draft.paragraphs(text))
