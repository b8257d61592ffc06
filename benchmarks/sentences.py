"""How often each splitter cuts within a sentence or misses its end, on known sentences joined again.

pip install yasbd-lib simplemma pysbd sentence-splitter icu4py
python -m benchmarks.sentences DATA_FOLDER [TREEBANK.conllu ...]

A treebank's name begins with its language, as in de_pud-ud-test.conllu.
"""

import json
import re
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, groupby
from pathlib import Path

import pysbd
import sentencex
import simplemma
import yasbd
from icu4py.breakers import SentenceBreaker
from sentence_splitter import SentenceSplitter

from benchmarks.gold_sets import data_parser, gold_sets
from corpora.text.segmenting import sentence_spans

SETS = ("deplain-de", "spark-news-en", "cstnews-pt", "porsimples-pt")
SENTENCES_A_PARAGRAPH = 5
_ENDS_IN_A_STOP = re.compile(r"[.!?…。！？।؟]\W*$")

Split = Callable[[str], Iterable[str]]
SPLITTERS: dict[str, Callable[[str], Split]] = {
    "Monalign": lambda code: lambda text: [text[a:b] for a, b in sentence_spans(text, code, "lines")],
    "sentencex": lambda code: lambda text: sentencex.segment(code, text),
    "yasbd": lambda code: yasbd.BoundaryDetector(lang=code).segment,
    "yasbd, in quotes too": lambda code: yasbd.BoundaryDetector(code, preserve_quote_and_paren=False).segment,
    "simplemma": lambda code: lambda text: simplemma.split_sentences(text, lang=code),
    "pySBD": lambda code: pysbd.Segmenter(language=code).segment,
    "Moses": lambda code: SentenceSplitter(code).split,
    "ICU": lambda code: lambda text: SentenceBreaker(text, f"{code}@ss=standard"),
}


def paragraphs_of(sentences: Iterable[str]) -> Iterator[list[str]]:
    """A headline ends its paragraph, as no splitter could see its end. So does a stray mark, which goes."""
    paragraph: list[str] = []
    for sentence in sentences:
        if has_words := any(map(str.isalpha, sentence)):
            paragraph.append(" ".join(sentence.split()))
        ends = not has_words or not _ENDS_IN_A_STOP.search(sentence)
        if paragraph and (ends or len(paragraph) == SENTENCES_A_PARAGRAPH):
            yield paragraph
            paragraph = []
    if paragraph:
        yield paragraph


def of_segments(path: Path) -> Iterator[list[str]]:
    rows = map(json.loads, path.read_text("utf-8").splitlines())
    for _, document in groupby(rows, lambda row: row["document"]):
        yield from paragraphs_of(row["text"] for row in document)


def of_treebank(path: Path) -> Iterator[list[str]]:
    return paragraphs_of(re.findall(r"^# text = (.*)", path.read_text("utf-8"), re.MULTILINE))


def _ends(sentences: Iterable[str]) -> set[int]:
    """Counted without spaces, which splitters treat differently."""
    return set(accumulate(len("".join(sentence.split())) for sentence in sentences))


def compare(name: str, language: str, paragraphs: list[list[str]]) -> None:
    total = sum(map(len, paragraphs))
    print(f"\n{name}: {total:,} sentences; for each 1,000, false cuts / missed ends, and ms of CPU")
    for splitter, make in SPLITTERS.items():
        try:
            split = make(language)
        except Exception as error:
            print(f"  {splitter:22}{type(error).__name__}")
            continue
        start = time.process_time()
        found = [list(split(" ".join(paragraph))) for paragraph in paragraphs]
        seconds = time.process_time() - start
        ends = [(_ends(ours), _ends(true)) for ours, true in zip(found, paragraphs, strict=True)]
        false, missed = sum(len(a - b) for a, b in ends), sum(len(b - a) for a, b in ends)
        rates = f"{1000 * false / total:5.1f} /{1000 * missed / total:6.1f}"
        print(f"  {splitter:22}{rates}{1e6 * seconds / total:8.0f}", flush=True)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("treebanks", nargs="*", type=Path, metavar="TREEBANK")
    arguments = parser.parse_args()
    for each in gold_sets(arguments.data):
        if each.name in SETS:
            compare(each.name, each.language, list(of_segments(each.folder / "segments.jsonl")))
    for path in arguments.treebanks:
        compare(path.name, path.name[:2], list(of_treebank(path)))


if __name__ == "__main__":
    main()
