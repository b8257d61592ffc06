"""Summaries as text, Markdown and JSON Lines, for the command and the downloads alike."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import regex

from common.lines import json_line
from common.wording import counted
from summarizer.methods.results import Section, Summary, SummarySentence, TopicResult

# Control characters would act on a terminal, and a line break would start a new Markdown block.
_BLANKS = regex.compile(r"[\s\p{Cc}]+")
_MARKUP = regex.compile(r"[\\`*_\[\]<>#|~&$@]|^[-+=]|(?<=^\d+)[.)]|:(?=//)|(?<=\bwww)\.", regex.IGNORECASE)
_REASONS = {"stray": "an unrelated document", "boilerplate": "boilerplate", "caption": "a caption"}


def as_text(results: Sequence[TopicResult], notes: Sequence[str] = (), *, support: bool = False) -> str:
    return _joined(_blocks(results, notes, _TEXT, support))


def as_markdown(results: Sequence[TopicResult], notes: Sequence[str] = (), *, support: bool = False) -> str:
    return _joined(_blocks(results, notes, _MARKDOWN, support))


def as_json_lines(results: Sequence[TopicResult]) -> str:
    return "".join(json_line(result.to_json()) for result in results)


class _Style(NamedTuple):
    clean: Callable[[str], str]
    topic: str
    heading: str
    item: str
    remark: str


def _blocks(
    results: Sequence[TopicResult], notes: Sequence[str], style: _Style, support: bool
) -> Iterator[str]:
    """`notes` has a line, or an empty one, to put above each result."""
    for result, note in zip_longest(results, notes):
        if len(results) > 1:
            yield style.topic.format(style.clean(result.topic))
        if note:
            yield style.clean(note)
        if result.summary is None:
            yield f"No summary. {style.clean(result.error)}"
        else:
            yield from _of_summary(result.summary, style, support and result.summary.shortlist is not None)


def _of_summary(summary: Summary, style: _Style, support: bool) -> Iterator[str]:
    documents = summary.document_count

    def lines(sentence: SummarySentence) -> Iterator[str]:
        yield style.item.format(style.clean(sentence.text), style.clean(_source(sentence)))
        if support:
            yield from (style.remark.format(style.clean(each)) for each in _remarks(sentence, documents))

    for section in summary.sections:
        yield style.heading.format(style.clean(_title(section)))
        yield "\n".join(line for sentence in section.sentences for line in lines(sentence))
    if support and summary.left_out:
        yield style.heading.format("Left out")
        yield "\n".join(
            style.item.format(
                style.clean(each.text), style.clean(f"{each.document}, {_REASONS[each.reason]}")
            )
            for each in summary.left_out
        )


def _remarks(sentence: SummarySentence, documents: int) -> Iterator[str]:
    if sentence.edit:
        yield "Pinned by a lead." if sentence.edit == "pinned" else "Swapped in by a lead."
    verified = {each.document_index: each.document for each in sentence.support if each.verified}
    automatic = {
        each.document_index: each.document for each in sentence.support if each.document_index not in verified
    }
    said = [f"Reported by {sentence.reported_by:,} of {counted(documents, 'document')}."]
    for kind, count, names in (
        ("Verified", sentence.verified_documents, verified),
        ("Automatic", sentence.automatic_documents, automatic),
    ):
        if count:
            said.append(
                f"{kind}: {count:,} ({', '.join(names.values())})." if names else f"{kind}: {count:,}."
            )
    yield " ".join(said)
    for other in sentence.support:
        kind = "verified" if other.verified else "automatic"
        yield from (
            f"Differs: {own} here, {theirs} in {other.document} ({kind})."
            for own, theirs in other.differences
        )


def _joined(blocks: Iterator[str]) -> str:
    return "\n".join(block + "\n" for block in blocks)


def _title(section: Section) -> str:
    return ", ".join(section.keywords) or "No keywords"


def _source(sentence: SummarySentence) -> str:
    return f"{sentence.document}, {sentence.date.isoformat()}" if sentence.date else sentence.document


def _one_line(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _one_line(text))


_TEXT = _Style(_one_line, topic="== {} ==", heading="[{}]", item="{} ({})", remark="    {}")
_MARKDOWN = _Style(_escaped, topic="# {}", heading="## {}", item="- {} ({})", remark="  - {}")
