"""Compares libraries that find a page's main text, and Monalign's reader, by the paragraphs read whole."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import lxml.html
import trafilatura
from resiliparse.extract.html2text import extract_plain_text

from corpora.readers import ReadOptions, SourceFile, read
from corpora.text.terms import fold


def with_monalign(page: str) -> str:
    reading = read([SourceFile("page.html", page.encode())], ReadOptions(encoding="utf-8"))
    return "\n".join(document.text for document in reading.documents)


READERS: dict[str, Callable[[str], str]] = {
    "trafilatura": lambda page: trafilatura.extract(page, fast=True, include_comments=False) or "",
    "Resiliparse": lambda page: extract_plain_text(page, main_content=True, list_bullets=False),
    "Monalign": with_monalign,
}


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def paragraphs(page: str) -> set[str]:
    """Those of 80 letters or more, which are seldom a menu's."""
    found = lxml.html.fromstring(page.encode(), parser=lxml.html.HTMLParser(encoding="utf-8"))
    return {text for p in found.xpath("//p[not(.//br)]") if len(text := letters(p.text_content())) >= 80}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it is searched for .html files in UTF-8")
    pages = [
        path.read_text("utf-8", "replace") for path in sorted(parser.parse_args().folder.rglob("*.html"))
    ]
    wanted = [paragraphs(page) for page in pages]
    total = sum(map(len, wanted))
    print(f"{len(pages):,} pages, {total:,} paragraphs")
    for name, reader in READERS.items():
        start = time.process_time()
        texts = [reader(page) for page in pages]
        seconds = time.process_time() - start
        whole = sum(
            len(own & set(map(letters, text.split("\n")))) for own, text in zip(wanted, texts, strict=True)
        )
        size = sum(len(letters(text)) for text in texts)
        print(f"{name:12} {whole / total:6.1%} whole, {size:10,} letters in all, {seconds:5.1f} CPU seconds")


if __name__ == "__main__":
    main()
