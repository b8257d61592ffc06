"""`monalign.read_documents`, and the reading of every command that takes PATH."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from common.errors import InputError
from corpora.readers import Limits, ReadOptions, read_paths
from corpora.readers.reports import listing
from corpora.text.languages import check_language, language_notice
from monalign.library.calls import from_python, reworded
from monalign.library.records import Records, Segment
from monalign.library.texts import Texts
from monalign.library.values import as_cells, as_key, as_list, as_text, is_collection, wrong


class Documents(Records[Segment]):
    """A record for each segment that was read. `rank`, `align` and `summarize` take it, with its language."""

    def __init__(self, texts: Texts) -> None:
        super().__init__(texts.segments(), reworded(texts.notices))
        self._texts = texts

    @property
    def language(self) -> str:
        return self._texts.language


def read_documents(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    language: str = "en",
    unit: str = "paragraph",
    encoding: str | None = None,
    folders: str | None = None,
    first_side: str | None = None,
    rule: str = "auto",
    topic: str | None = None,
    columns: Mapping[str, str | int] | None = None,
    date_order: str | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
) -> Documents:
    """Read files, folders or zip archives, as `monalign segments` does, and return a record for each segment.

    `language` is an ISO 639-1 code, and `unit` is "paragraph" or "sentence". `folders` says whether folders
    stand for "topics", "sides" or a "source".
    `columns` names a table's columns by role, such as `{"text": "body"}`.
    A file that can't be read is skipped, and named in the result's `notices`.
    """
    with from_python():
        if not isinstance(header, bool | None):
            raise wrong("header", "True, False or None", header)
        optional = {
            "encoding": encoding,
            "folders": folders,
            "first_side": first_side,
            "topic": topic,
            "date_order": date_order,
        }
        for name, value in optional.items():
            as_text(name, "" if value is None else value)
        options = ReadOptions(
            language=as_text("language", language),
            unit=as_text("unit", unit),
            encoding=encoding,
            folders=folders,
            first_side=first_side,
            rule=as_text("rule", rule),
            topic=topic,
            columns=as_cells("columns", columns),
            date_order=date_order,
            sheet=None if sheet is None else str(as_key("sheet", sheet)),
            header=None if header is None else "yes" if header else "no",
        )
        return Documents(read_texts(_paths(paths), options))


def _paths(given: object) -> list[Path]:
    due = "a path or a list of paths"
    paths: list[Any] = as_list("paths", given, due) if is_collection(given) else [given]
    if not paths:
        raise InputError("`paths` is empty, so there are no files to read.")
    for path in paths:
        # An empty string would read the whole working folder.
        if not isinstance(path, str | os.PathLike) or path == "":
            raise wrong("paths", due, path)
        if isinstance(path, str) and "\n" in path:
            raise wrong("paths", due, path, "`rank`, `align` and `summarize` take the texts themselves.")
    return [Path(os.path.expanduser(path)) for path in paths]  # noqa: PTH111, as Path's refuses `~draft.txt`


def read_texts(paths: list[Path], options: ReadOptions) -> Texts:
    options = replace(options, language=check_language(options.language))
    reading = read_paths(paths, options, Limits.from_environment())
    causes = [f"{skipped.path}: {skipped.cause}" for skipped in reading.skipped]
    if not reading.documents:
        raise InputError(_why_nothing(causes, paths))
    notices = [*(f"Skipped {cause}" for cause in causes), *reading.notices, *reading.language_warnings]
    if lacking := language_notice(options.language, options.unit):
        notices.append(lacking)
    if reading.unpartnered:
        notices.append(f"No partner on another side: {listing(reading.unpartnered, 20)}.")
    names = [document.name for document in reading.documents]
    return Texts(reading.documents, names, reading.sides, options.language, notices)


def _why_nothing(causes: list[str], paths: list[Path]) -> str:
    if not causes:
        return f"There are no files to read in {listing(paths)}."
    rest = f" Nor could {len(causes) - 3:,} more be read." if len(causes) > 3 else ""
    return " ".join(causes[:3]) + rest
