"""From a heap of files to documents: unpack, read each, place, name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from common.errors import InputError
from corpora.documents import SourceDocument
from corpora.readers.archives import Unpacker
from corpora.readers.drafts import Draft
from corpora.readers.files import SourceFile, is_litter, load_paths, tidy_path, without_page_assets
from corpora.readers.folders import Layout, ordered_sides, place, unpartnered
from corpora.readers.formats import read_file
from corpora.readers.limits import DEFAULT_LIMITS, Limits
from corpora.readers.naming import name_documents, name_segments, unify_spellings
from corpora.readers.options import ReadOptions
from corpora.readers.reports import FileReport, Skipped, Undecided, listing
from corpora.text.languages import check_language, language_names
from corpora.text.recognition import other_language


@dataclass
class Reading:
    documents: list[SourceDocument] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    language_warnings: list[str] = field(default_factory=list)
    # The meaning taken: topics or sides.
    folders: str = "topics"
    sides: list[str] = field(default_factory=list)
    unpartnered: list[str] = field(default_factory=list)
    # The files that were read; the others are in `skipped`.
    files: list[FileReport] = field(default_factory=list)


def read(
    files: Iterable[SourceFile],
    options: ReadOptions,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[float], None] | None = None,
    layout: Layout | None = None,
) -> Reading:
    """A bad file is skipped. Only bad options, or too many bytes in all, raise InputError."""
    options.check()
    options = replace(options, language=check_language(options.language))
    unpacker = Unpacker(limits, options.language)
    unpacked = without_page_assets(list(unpacker.unpack(_admitted(files, limits))))
    reading = Reading(skipped=unpacker.skipped)
    drafts, done, total = [], 0, sum(len(file.content) + 1 for file in unpacked)
    for file in unpacked:
        draft = Draft(file, options.of_file(file.path), limits, FileReport(file.path))
        try:
            if options.by_file.get(file.path, {}).get("leave_out"):
                raise InputError("It is left out by choice.")
            read_file(draft)
        except InputError as error:
            choice = error.choice if isinstance(error, Undecided) else ""
            found = draft.report
            reading.skipped.append(Skipped(file.path, str(error), found.columns_found, choice, found.sheets))
        else:
            drafts.append(draft)
        done += len(file.content) + 1
        if progress:
            progress(done / total)
    _assemble(reading, drafts, options, layout or Layout())
    return reading


def read_paths(paths: Sequence[Path], options: ReadOptions, limits: Limits = DEFAULT_LIMITS) -> Reading:
    files, unopened = load_paths(paths, limits, sides=options.folders == "sides")
    reading = read(files, options, limits)
    reading.skipped += unopened
    return reading


def _admitted(files: Iterable[SourceFile], limits: Limits) -> list[SourceFile]:
    admitted, size = [], 0
    for file in files:
        size += len(file.content)
        limits.check("upload_bytes", size)
        if not is_litter(path := tidy_path(file.path)):
            admitted.append(SourceFile(path, file.content))
    return admitted


def _assemble(reading: Reading, drafts: list[Draft], options: ReadOptions, layout: Layout) -> None:
    reading.notices = [f"{draft.file.path}: {notice}" for draft in drafts for notice in draft.notices]
    reading.folders = place(drafts, options, layout, reading.notices)
    documents = [document for draft in drafts for document in draft.documents]
    unify_spellings(documents, "topic", layout.topics, reading.notices)
    unify_spellings(documents, "side", layout.sides, reading.notices)
    reading.documents = name_documents(documents, reading.notices)
    name_segments(reading.documents, reading.notices)
    first_side = None if reading.folders == "source" else options.first_side
    reading.sides = ordered_sides(reading.documents, first_side, layout.sides)
    reading.unpartnered = unpartnered(reading.documents) if reading.sides else []
    if drafts and options.folders == "sides" and not reading.sides:
        reading.notices.append("Folders were to be sides, but no file is in a folder.")
    if drafts and any(options.columns.values()) and not any(draft.report.columns for draft in drafts):
        reading.notices.append("Columns were chosen, but no file was read as a table.")
    reading.language_warnings = _language_warnings(drafts, options.language)
    reading.files = [replace(draft.report, documents=len(draft.documents)) for draft in drafts]


def _language_warnings(drafts: list[Draft], language: str) -> list[str]:
    paths, names = defaultdict(list), language_names()
    for draft in drafts:
        sample = " ".join(document.text[:2000] for document in draft.documents[:20])
        if other := other_language(sample, language):
            paths[other].append(draft.file.path)
    return [
        f"The text looks more like {names[other]} ({other}) than {names[language]} in: {listing(found)}."
        for other, found in paths.items()
    ]
