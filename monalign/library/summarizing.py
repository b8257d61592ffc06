"""`monalign.summarize`, and the work of `monalign summarize`."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import Any

from common.errors import InputError
from monalign.library.calls import Notify, from_python, reworded
from monalign.library.lists import Given, texts_of
from monalign.library.records import Records, SummarySentence
from monalign.library.texts import Texts
from monalign.library.values import as_number, as_whole_number
from summarizer.methods import Settings, TopicResult
from summarizer.methods.pipeline import summarize_topics


def summarize(
    documents: Given,
    *,
    language: str | None = None,
    words: int | None = None,
    characters: int | None = None,
    share: float | None = None,
    method: str = "coverage",
    alpha: float = Settings().alpha,
    lambda_: float | None = None,
    link_threshold: float | None = None,
) -> Records[SummarySentence]:
    """Return the sentences of a summary of each topic, as `monalign summarize` does.

    Give a list or dict of documents, or what `read_documents` returned. The length is at most `words`,
    `characters` or a `share` of the topic's words, and 100 words by default.
    `method` is "coverage", "igr-mmr" or "lead".
    """
    with from_python():
        texts = texts_of(documents, None, language, None)
        notices = list(texts.notices)
        lengths = {
            "words": None if words is None else as_whole_number("words", words),
            "characters": None if characters is None else as_whole_number("characters", characters),
            "share": None if share is None else as_number("share", share),
        }
        settings = checked_settings(
            lengths,
            notices.append,
            method=method,
            language=texts.language,
            alpha=as_number("alpha", alpha),
            lambda_=None if lambda_ is None else as_number("lambda_", lambda_),
            link_threshold=None if link_threshold is None else as_number("link_threshold", link_threshold),
        )
        results = summarized(texts, settings, notices.append)
        return Records(_sentences(results, texts), reworded(notices))


def checked_settings(lengths: Mapping[str, float | None], notify: Notify, **chosen: Any) -> Settings:
    """`lengths` has a length or None for each unit, and `chosen` the other fields of `Settings`."""
    given = {unit: length for unit, length in lengths.items() if length is not None}
    if len(given) > 1:
        raise InputError("Give only one of `words`, `characters` and `share`.")
    for unit, length in given.items():
        chosen |= {"unit": unit, "length": length}
    settings = Settings(**chosen)
    if settings.lambda_ is not None and settings.method != "igr-mmr":
        notify("--lambda has no effect without --method igr-mmr.")
    return settings


def summarized(texts: Texts, settings: Settings, notify: Notify) -> list[TopicResult]:
    """Fails only where no topic has a summary."""
    results = list(summarize_topics(texts.documents, settings))
    if not any(result.summary for result in results):
        first = results[0]
        several = f"None of the {len(results):,} topics has a summary. {first.topic!r}: "
        raise InputError((several if len(results) > 1 else "") + first.error)
    topics_by_message: dict[str, list[str]] = {}
    for result in results:
        for message in result.summary.notices if result.summary else [result.error]:
            topics_by_message.setdefault(message, []).append(result.topic)
    for message, topics in topics_by_message.items():
        if message not in texts.notices:
            notify(message if len(topics) == len(results) else f"{_some(topics)}: {message}")
    return results


def _some(topics: list[str]) -> str:
    return ", ".join(map(repr, topics[:5])) + (f" and {len(topics) - 5:,} more" if len(topics) > 5 else "")


def _sentences(results: list[TopicResult], texts: Texts) -> Iterator[SummarySentence]:
    members = texts.by_topic()
    for result in results:
        for number, section in enumerate(result.summary.sections if result.summary else ()):
            for sentence in section.sentences:
                key, document = members[result.topic][sentence.document_index]
                within = bisect_right(document.segments, sentence.start, key=lambda span: span.start) - 1
                yield {
                    "topic": result.topic,
                    "section": number,
                    "keywords": ", ".join(section.keywords),
                    "document": key,
                    "segment": texts.place_of(document.segments[within].name),
                    "date": sentence.date.isoformat() if sentence.date else None,
                    "reported_by": sentence.reported_by,
                    "text": sentence.text,
                }
