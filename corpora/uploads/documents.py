"""The two jobs of an upload of documents. Both read the files alike, so a preview shows what is stored."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

from django.utils.translation import gettext as _

from common.errors import InputError
from corpora.documents import SourceDocument
from corpora.models import Upload
from corpora.readers import Limits, Reading, read
from corpora.storing import discard_unpublished, layout_of, store_documents
from corpora.uploads.additions import Additions
from corpora.uploads.lifecycle import (
    claimed_upload,
    publish,
    publish_preview,
    read_options,
    source_files,
    without_command_options,
)
from jobs.claims import Claim

# A preview is loaded whole, so its samples are bounded however large the upload.
_SAMPLE_DOCUMENTS = 20
_FILES_WITH_A_SAMPLE = 500
_SAMPLE_SEGMENTS = 4
_SAMPLE_CHARACTERS = 400


def preview_upload(claim: Claim, upload_id: int) -> None:
    upload = claimed_upload(claim, upload_id)
    reading, additions = _read(upload, claim.reporter(0, 0.9, _("Reading the files")))
    step = max(1, -(-len(additions.documents) // _SAMPLE_DOCUMENTS))
    report = _report(reading, additions) | {
        "files": _files(upload, reading, additions.documents),
        "samples": [_sample(document) for document in additions.documents[::step]],
    }
    obstacle = "" if additions.documents else _("All of it is in the project already.")
    publish_preview(claim, upload, report, obstacle if reading.documents else _("Nothing could be read."))


def import_upload(claim: Claim, upload_id: int) -> None:
    upload = claimed_upload(claim, upload_id)
    project = upload.project
    discard_unpublished(claim, project)
    reading, additions = _read(upload, claim.reporter(0, 0.3, _("Reading the files")))
    _require_documents(reading)
    store_documents(claim, upload, additions.documents, claim.reporter(0.3, 1, _("Storing the documents")))
    with claim.publishing():
        project.sides += [side for side in reading.sides if side not in project.sides]
        project.save(update_fields=["sides"])
        publish(upload, _report(reading, additions))


def _read(upload: Upload, progress: Callable[[float], None]) -> tuple[Reading, Additions]:
    project, options = upload.project, read_options(upload)
    # With no preview nobody can be asked, and a name that the user gave may mean a true second copy.
    is_previewed = not upload.confirmed or bool(upload.report)
    options = replace(options, copies=options.copies or ("leave-out" if is_previewed else "keep-named"))
    reading = read(source_files(upload), options, Limits.from_environment(), progress, layout_of(project))
    return reading, Additions(project, reading.documents, options)


def _require_documents(reading: Reading) -> None:
    if not reading.documents:
        causes = [f"{skipped.path}: {skipped.cause}" for skipped in reading.skipped]
        more = [_("%d more files were skipped.") % (len(causes) - 5)] if len(causes) > 5 else []
        found = causes[:5] + more or [_("There were only hidden files or empty folders.")]
        raise InputError(" ".join([_("Nothing could be read."), *found]))


def _report(reading: Reading, additions: Additions) -> dict[str, Any]:
    return {
        "documents": len(additions.documents),
        "segments": _count_segments(additions.documents),
        "topics": len({document.topic for document in additions.documents}),
        "folders": reading.folders,
        "sides": reading.sides,
        "unpartnered": additions.unpartnered(),
        "alone": additions.alone(),
        "copies": [vars(copy) for copy in additions.copies],
        "skipped": [
            asdict(skipped) | {"cause": without_command_options(skipped.cause)} for skipped in reading.skipped
        ],
        "notices": [*map(without_command_options, reading.notices), *additions.notices()],
        "language_warnings": reading.language_warnings,
    }


def _count_segments(documents: Sequence[SourceDocument]) -> int:
    return sum(len(document.segments) for document in documents)


def _files(upload: Upload, reading: Reading, documents: list[SourceDocument]) -> list[dict[str, Any]]:
    by_path = defaultdict(list)
    for document in documents:
        by_path[document.path].append(document)
    files = []
    for number, file in enumerate(reading.files):
        # Of two files under one path, the first is listed with the documents of both.
        own = by_path.pop(file.path, [])
        is_sampled = own and (number < _FILES_WITH_A_SAMPLE or file.path in upload.options.get("by_file", {}))
        counts = {"documents": len(own), "segments": _count_segments(own)}
        files.append(vars(file) | counts | {"sample": _sample(own[0]) if is_sampled else None})
    return files


def _sample(document: SourceDocument) -> dict[str, Any]:
    texts = (document.text[span.start : span.end] for span in document.segments[:_SAMPLE_SEGMENTS])
    return {
        **{name: getattr(document, name) for name in ("name", "topic", "side", "path")},
        "title": document.title[:_SAMPLE_CHARACTERS],
        "date": document.date.isoformat() if document.date else None,
        "segments": len(document.segments),
        "texts": [text[:_SAMPLE_CHARACTERS] + "…" * (len(text) > _SAMPLE_CHARACTERS) for text in texts],
    }
