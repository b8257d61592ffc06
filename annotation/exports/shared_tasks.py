"""The layouts of two public benchmarks: the MSR Paraphrase Corpus, and PAN's text alignment."""

from collections.abc import Iterable, Iterator

from annotation.exports.contents import Contents, Link, Source
from annotation.exports.linking import connected, document_pairs, one_line
from annotation.exports.tables import Rows
from annotation.exports.unlinked import every_link
from annotation.labels import NOT, POSITIVE
from common.lines import tsv_lines
from corpora.models import Document


def msrp_lines(contents: Contents) -> Iterator[str]:
    """Its readers split at tabs and know no quoting."""
    yield "Quality\t#1 ID\t#2 ID\t#1 String\t#2 String\n"
    numbers = contents.segment_numbers
    for a, b, label, _settled_by in every_link(contents):
        if a.text and b.text:
            texts = f"{one_line(a.text)}\t{one_line(b.text)}"
            yield f"{int(label in POSITIVE)}\t{numbers[a.pk]}\t{numbers[b.pk]}\t{texts}\n"


def pan_files(contents: Contents) -> Iterator[tuple[str, Iterable[str]]]:
    """No name or text of a user's goes into the XML, so it is well-formed without escaping."""
    pairs: list[str] = []
    copies: dict[int, set[str]] = {}
    for source, suspicious, links in document_pairs(contents):
        names = (_name("suspicious", suspicious), _name("source", source))
        copies.setdefault(source.pk, set()).add(f"src/{names[1]}.txt")
        copies.setdefault(suspicious.pk, set()).add(f"susp/{names[0]}.txt")
        if aligned := [link for link in links if link.label != NOT]:
            pairs.append("{}.txt {}.txt\n".format(*names))
            passages = _consecutive(aligned, contents.segment_numbers)
            yield "truth/{}-{}.xml".format(*names), _xml(*names, "plagiarism", passages)
        # Apart, as PAN takes two listed documents with no case for documents that share nothing.
        if rejected := [[link] for link in links if link.label == NOT]:
            yield "rejected/{}-{}.xml".format(*names), _xml(*names, "not-aligned", rejected)
    yield "pairs", pairs
    yield from _texts(contents, copies)
    yield "documents.tsv", tsv_lines(_document_rows(contents, copies))


def _name(role: str, source: Source) -> str:
    return f"{role}-document{source.number:05}"


def _consecutive(links: list[Link], numbers: dict[int, int]) -> list[list[Link]]:
    """Links join where their segments are the same or neighbours, on both sides."""

    def corners(link: Link) -> list[tuple[int, int]]:
        row, column = numbers[link.a.pk], numbers[link.b.pk]
        return [(row, column), (row + 1, column), (row, column + 1), (row + 1, column + 1)]

    return connected(links, corners)


def _xml(suspicious: str, source: str, feature: str, passages: list[list[Link]]) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<document reference="{suspicious}.txt">\n'
    for links in passages:
        start, end = min(link.b.start for link in links), max(link.b.end for link in links)
        source_start, source_end = min(link.a.start for link in links), max(link.a.end for link in links)
        yield (
            f'<feature name="{feature}" this_offset="{start}" this_length="{end - start}" '
            f'source_reference="{source}.txt" source_offset="{source_start}" '
            f'source_length="{source_end - source_start}" />\n'
        )
    yield "</document>\n"


def _texts(contents: Contents, copies: dict[int, set[str]]) -> Iterator[tuple[str, list[str]]]:
    documents = Document.objects.of(contents.project).order_by("pk")
    for pk, text in documents.values_list("pk", "text").iterator(100):
        if not contents.sources[pk].withheld:
            yield from ((path, [text]) for path in sorted(copies.get(pk, ())))


def _document_rows(contents: Contents, copies: dict[int, set[str]]) -> Rows:
    yield ("file", "topic", "side", "document", "sha256", "included")
    for pk, checksum in Document.objects.of(contents.project).order_by("pk").values_list("pk", "checksum"):
        source = contents.sources[pk]
        for path in sorted(copies.get(pk, ())):
            yield (path, source.topic, source.side, source.name, checksum, int(not source.withheld))
