"""The texts that a caller holds in lists, dicts and data frames, with the way back to each one's place."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from common.errors import InputError
from corpora.documents import DEFAULT_TOPIC, SourceDocument
from corpora.readers import FileReport, Limits, ReadOptions, SourceFile
from corpora.readers.dates import leading_date
from corpora.readers.drafts import PARAGRAPH_BREAK, Draft, joined_spans
from corpora.readers.folders import ordered_sides
from corpora.readers.naming import Spellings
from corpora.text.languages import check_language, language_names, language_notice
from corpora.text.recognition import other_language
from monalign.library.reading import Documents
from monalign.library.records import Key
from monalign.library.texts import Texts, nested_name
from monalign.library.values import (
    as_cell,
    as_key,
    as_list,
    as_rows,
    as_text,
    is_collection,
    is_missing,
    wrong,
)

# A document is a whole text or a list of its segments. A record is one segment.
Given: TypeAlias = (
    Iterable[str | Iterable[str]] | Mapping[Any, str | Iterable[str]] | Iterable[Mapping[str, object]]
)

_COLUMNS = {"document", "text"}
_STRINGS = "a list of strings"
_BLANKS = 'Write "" for a missing text, which keeps the positions.'


def texts_of(documents: object, other: object, language: str | None, unit: str | None) -> Texts:
    options = ReadOptions(
        language=_language(documents, language), unit="paragraph" if unit is None else as_text("unit", unit)
    )
    options.check()
    if other is not None:
        advice = "To cut whole texts into segments, give them in one list: [first, second]."
        pair = {"documents": documents, "other": other}
        texts = _nested(
            [(side, name, as_list(name, pair[name], _STRINGS, advice)) for side, name in enumerate(pair)],
            options,
            are_sides=True,
        )
        given: list[Any] = []
    elif isinstance(documents, Mapping):
        if documents.keys() >= _COLUMNS:
            raise InputError(
                "`documents` looks like a table's columns. Give it as a data frame or as records."
            )
        given = list(documents.values())
        keys = [as_key("a key of documents", key) for key in documents]
        texts = _nested([(key, f"documents[{key!r}]", documents[key]) for key in keys], options)
    else:
        advice = "Put a single text in a list, and read files with `read_documents`."
        given = as_rows("documents", documents, "a list or a dict", advice)
        if isinstance(documents, Documents) and given == list(documents._texts.segments()):
            # As it was read, it still has the documents' titles and the order of the sides.
            texts = documents._texts
        elif given and isinstance(given[0], Mapping):
            texts = _of_records(given, options)
        else:
            texts = _nested([(key, f"documents[{key}]", each) for key, each in enumerate(given)], options)
    if unit is not None and not any(isinstance(each, str) for each in given):
        raise InputError("`unit` says how to cut whole texts, but these are segments already. Leave it out.")
    if not texts.documents:
        raise InputError("`documents` holds no text.")
    return texts


def _language(documents: object, given: str | None) -> str:
    read_as = documents.language if isinstance(documents, Documents) else None
    language = (read_as or "en") if given is None else check_language(as_text("language", given))
    if read_as not in (None, language):
        raise InputError(
            f"`language` is {given!r}, but the documents were read as {read_as!r}. "
            "Give it to `read_documents`."
        )
    return language


def _nested(given: list[tuple[Key, str, object]], options: ReadOptions, *, are_sides: bool = False) -> Texts:
    """Each document comes with its key, and with what a message calls it."""
    documents, places = [], dict[str, Key]()
    _check_distinct("document", (str(key) for key, _, _ in given))
    for key, called, document in given:
        segments = [
            (nested_name(key, n), text) for n, text in enumerate(_segments(called, document, options))
        ]
        places |= {name: position for position, (name, _) in enumerate(segments)}
        documents.append((key, _document(str(key), segments, side=str(key) if are_sides else "")))
    return replace(_assembled(documents, places, options), nested_in=[key for key, _ in documents])


def _segments(called: str, document: object, options: ReadOptions) -> list[str]:
    if isinstance(document, str):
        draft = Draft(SourceFile(called, b""), options, Limits.from_environment(), FileReport(called))
        draft.add(draft.paragraphs(document))
        return [text for each in draft.documents for text in each.segment_texts()]
    advice = (
        _BLANKS
        if is_missing(document)
        else ""
        if is_collection(document)
        else "`read_documents` reads files."
    )
    listed = as_list(called, document, f"a string or {_STRINGS}", advice)
    return [_text(f"{called}[{position}]", text) for position, text in enumerate(listed)]


def _text(called: str, given: object) -> str:
    text = as_text(called, given, _BLANKS if is_missing(given) else "")
    try:
        text.encode()
    except UnicodeError as error:
        raise InputError(f"`{called}` is not valid Unicode: {error}.") from None
    return text


def _of_records(records: list[Any], options: ReadOptions) -> Texts:
    """A record is a segment, as `read_documents` gives them. Without an id, its position stands for it."""
    members: dict[tuple[str, str, Key], list[int]] = {}
    places, texts = [], []
    for number, record in enumerate(records):
        called = f"documents[{number}]"
        if not isinstance(record, Mapping):
            raise wrong(called, "a record, like the first", record)
        if not record.keys() >= _COLUMNS:
            raise InputError(
                f"A table of `documents` needs the columns 'document' and 'text', but row {number} has "
                f"{list(record)}. To compare two columns, give them as two lists."
            )
        topic, side = as_cell(record.get("topic")) or DEFAULT_TOPIC, as_cell(record.get("side"))
        document = as_key(f"{called}['document']", record["document"])
        members.setdefault((topic, side, document), []).append(number)
        places.append(as_key(f"{called}['id']", record.get("id")) if "id" in records[0] else number)
        texts.append(_text(f"{called}['text']", record["text"]))
    names = [str(place).strip() for place in places]
    _check_distinct("id", names)
    documents = []
    for (topic, side, key), numbers in members.items():
        written = as_cell(records[numbers[0]].get("date"))
        if not (date := leading_date(written)) and written:
            raise wrong(f"documents[{numbers[0]}]['date']", "a date, or written as YYYY-MM-DD", written)
        segments = [(names[number], texts[number]) for number in numbers]
        documents.append((key, _document(str(key), segments, topic=topic, side=side, date=date)))
    return _assembled(documents, dict(zip(names, places, strict=True)), options)


def _check_distinct(noun: str, names: Iterable[str]) -> None:
    for name, uses in Counter(names).most_common(1):
        if uses > 1:
            raise InputError(f"`documents` has the {noun} {name!r} more than once.")


def _document(name: str, segments: list[tuple[str, str]], **details: Any) -> SourceDocument:
    filled = [(each, text) for each, text in segments if text.strip()]
    return SourceDocument(
        name, PARAGRAPH_BREAK.join(text for _, text in filled), joined_spans(filled), **details
    )


def _assembled(
    keyed: list[tuple[Key, SourceDocument]], places: dict[str, Key], options: ReadOptions
) -> Texts:
    keys = [key for key, document in keyed if document.segments]
    documents = [document for _, document in keyed if document.segments]
    language, names = options.language, language_names()
    notices = list(filter(None, [language_notice(language, options.unit)]))
    if other := other_language(" ".join(document.text[:2000] for document in documents[:20]), language):
        notices.append(
            f"The text looks more like {names[other]} ({other}) than {names[language]}: check `language`."
        )
    return Texts(documents, keys, ordered_sides(documents, None, Spellings()), language, notices, places)
