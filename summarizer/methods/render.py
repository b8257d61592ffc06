"""Summaries as text, Markdown and JSON Lines, for the command and the downloads alike."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

import regex

from common.lines import json_line
from summarizer.methods.results import Section, SummarySentence, TopicResult

# Control characters would act on a terminal, and a line break would start a new Markdown block.
_BLANKS = regex.compile(r"[\s\p{Cc}]+")
_MARKUP = regex.compile(r"[\\`*_\[\]<>#|~&$@]|^[-+=]|(?<=^\d+)[.)]|:(?=//)|(?<=\bwww)\.", regex.IGNORECASE)


def as_text(results: Sequence[TopicResult], notes: Sequence[str] = ()) -> str:
    return _joined(_blocks(results, notes, _one_line, topic="== {} ==", heading="[{}]", item="{} ({})"))


def as_markdown(results: Sequence[TopicResult], notes: Sequence[str] = ()) -> str:
    return _joined(_blocks(results, notes, _escaped, topic="# {}", heading="## {}", item="- {} ({})"))


def as_json_lines(results: Sequence[TopicResult]) -> str:
    return "".join(json_line(result.to_json()) for result in results)


def _blocks(
    results: Sequence[TopicResult],
    notes: Sequence[str],
    clean: Callable[[str], str],
    *,
    topic: str,
    heading: str,
    item: str,
) -> Iterator[str]:
    """`notes` has a line, or an empty one, to put above each result."""
    for result, note in zip_longest(results, notes):
        if len(results) > 1:
            yield topic.format(clean(result.topic))
        if note:
            yield clean(note)
        if result.summary is None:
            yield f"No summary. {clean(result.error)}"
            continue
        for section in result.summary.sections:
            yield heading.format(clean(_title(section)))
            yield "\n".join(item.format(clean(one.text), clean(_source(one))) for one in section.sentences)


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
