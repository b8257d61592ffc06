"""The labels and scores that come with pairs of segments: in a file, or in a caller's lists and dicts."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from aligner.pair_tables import PairTable, labels_of, read_labels, read_scores, scores_of
from aligner.pools import Labels, Ranking
from aligner.topics import Topic
from common.errors import InputError
from corpora.readers.files import SourceFile
from corpora.readers.rows import Row, Table
from monalign.library.calls import Notify
from monalign.library.texts import Texts, nested_name
from monalign.library.values import as_list, as_rows, as_table, is_collection, wrong

# Records, or (a, b, value), or {(a, b): value}, or a table's path.
GivenPairs: TypeAlias = Iterable[Iterable[object]] | Mapping[tuple[Any, ...], object] | str | os.PathLike[str]


def read_pairs(
    read: Callable[..., PairTable], path: Path, topics: Sequence[Topic], notify: Notify
) -> PairTable:
    table = read(SourceFile(str(path), path.read_bytes()), [topic.segment_names for topic in topics])
    for notice in table.notices:
        notify(notice)
    return table


def given_labels(given: object, texts: Texts, topics: Sequence[Topic], notify: Notify) -> PairTable[Labels]:
    return _given("label", read_labels, labels_of, given, texts, topics, notify)


def given_scores(given: object, texts: Texts, topics: Sequence[Topic], notify: Notify) -> Ranking:
    return _given("score", read_scores, scores_of, given, texts, topics, notify).pairs


def _given(
    noun: str,
    read: Callable[..., PairTable],
    parse: Callable[..., PairTable],
    given: object,
    texts: Texts,
    topics: Sequence[Topic],
    notify: Notify,
) -> PairTable:
    called = f"{noun}s"
    if isinstance(given, str | os.PathLike):
        if texts.nested_in:
            advice = "A file names segments by id, and these have none: read it with `pandas.read_csv`."
            raise wrong(called, "a list or a dict", given, advice)
        return read_pairs(read, Path(given), topics, notify)
    table = as_table(called, _records(noun, given), "a record")
    table.columns = table.columns or ["a", "b", noun]
    try:
        parsed = parse(_by_name(table, texts), [topic.segment_names for topic in topics])
    except InputError as error:
        raise InputError(f"`{called}`: {error}") from None
    for notice in parsed.notices:
        notify(f"`{called}`: {notice}")
    return parsed


def _records(noun: str, given: object) -> Iterable[object]:
    called, due = f"{noun}s", f"a record or (a, b, {noun})"
    if isinstance(given, Mapping):
        for pair in given:
            if not isinstance(pair, tuple) or len(pair) != 2:
                raise wrong(f"a key of {called}", "a pair (a, b)", pair)
        given = [(*pair, value) for pair, value in given.items()]
    for number, row in enumerate(as_rows(called, given, "a list or a dict")):
        if isinstance(row, Mapping):
            yield row
        elif len(cells := as_list(f"{called}[{number}]", row, due)) == 3 and not any(
            map(is_collection, cells)
        ):
            yield dict(zip(("a", "b", noun), cells, strict=True))
        else:
            raise InputError(f"`{called}[{number}]` must be {due}, with three single values.")


def _by_name(table: Table, texts: Texts) -> Table:
    """With the segments' names here for the caller's places, and without the pairs of an empty string."""
    columns = {end: table.require(end, f"id_{end}") for end in "ab"}
    filled = {span.name for document in texts.documents for span in document.segments}
    for row in table.rows:
        for end, column in columns.items():
            place, document = row.cell(column), _document(table, row, end, texts) if texts.nested_in else None
            name = place if document is None else nested_name(document, place)
            if name not in filled and name not in texts.places:
                within = "" if document is None else f" in document {document}"
                raise InputError(f"On {table.where(row)}, {end} is {place!r}, which is no segment{within}.")
            row.cells[column] = name
    return replace(
        table, rows=[row for row in table.rows if filled.issuperset(map(row.cell, columns.values()))]
    )


def _document(table: Table, row: Row, end: str, texts: Texts) -> object:
    if f"document_{end}" in row.cells:
        return row.cells[f"document_{end}"]
    if len(texts.nested_in) > 2:
        raise InputError(
            f"There are more than two documents, so {table.where(row)} needs the keys 'document_a' and "
            "'document_b' too."
        )
    return texts.nested_in[0 if end == "a" else -1]
