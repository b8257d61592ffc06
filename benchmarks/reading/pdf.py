"""Compares PDF libraries, and Monalign's reader, on PDFs whose text is known from an HTML edition."""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import lxml.html
import pdf_oxide
import pypdf
import pypdfium2
from pdfminer.high_level import extract_text

from benchmarks.reading.printing import print_all
from corpora.readers import ReadOptions, read_paths

# Japanese has no spaces, so each of its characters counts as a word.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
RUN = 4


def with_pdf_oxide(path: Path, language: str) -> str:
    document = pdf_oxide.PdfDocument(str(path))
    return "\n".join(document.extract_text(page) for page in range(document.page_count()))


def with_monalign(path: Path, language: str) -> str:
    return "\n".join(document.text for document in read_paths([path], ReadOptions(language)).documents)


READERS: dict[str, Callable[[Path, str], str]] = {
    "pypdf": lambda path, _: "\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages),
    "pdfminer.six": lambda path, _: extract_text(path),
    "pdf_oxide": with_pdf_oxide,
    "pypdfium2": lambda path, _: "\n".join(
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)
    ),
    "Monalign": with_monalign,
}


def runs(text: str) -> Counter[tuple[str, ...]]:
    # Persian's zero-width non-joiner leaves no mark on a page.
    words = WORD.findall(text.replace("\u200c", ""))
    return Counter(zip(*(words[start:] for start in range(RUN)), strict=False))


def source_runs(path: Path) -> Counter[tuple[str, ...]]:
    paragraphs = re.findall(r"<p[ >].*?</p>", path.read_text(encoding="utf-8"), re.DOTALL)
    found: Counter[tuple[str, ...]] = Counter()
    for paragraph in paragraphs:
        found.update(runs(lxml.html.fromstring(paragraph).text_content()))
    return found


def evened(text: str) -> str:
    """What any user of a bare library would do: spell out ligatures, and join words at a line's end."""
    for ligature, letters in zip("ﬀﬁﬂﬃﬄ", ("ff", "fi", "fl", "ffi", "ffl"), strict=True):
        text = text.replace(ligature, letters)
    return re.sub(r"-\r?\n(?=[^\W\d_])|\ufffe", "", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="NAME.pdf beside NAME.html; NAME.de.pdf is German")
    parser.add_argument("--print", action="store_true", help="first add Hebrew, Arabic and Persian files")
    parser.add_argument("--readers", nargs="+", choices=READERS, default=list(READERS))
    arguments = parser.parse_args()
    if arguments.print:
        print_all(arguments.folder)
    print(f"Share of the source's runs of {RUN} words that were read, in %")
    print(f"{'':24}" + "".join(f"{name:>14}" for name in arguments.readers))
    seconds: Counter[str] = Counter()
    for path in sorted(arguments.folder.glob("*.pdf")):
        wanted, shares = source_runs(path.with_suffix(".html")), []
        for name in arguments.readers:
            start = time.process_time()
            text = READERS[name](path, Path(path.stem).suffix[1:] or "en")
            seconds[name] += time.process_time() - start
            shares.append(100 * (wanted & runs(evened(text))).total() / wanted.total())
        print(f"{path.stem:24}" + "".join(f"{share:14.1f}" for share in shares), flush=True)
    print(f"{'CPU seconds':24}" + "".join(f"{seconds[name]:14.1f}" for name in arguments.readers))


if __name__ == "__main__":
    main()
