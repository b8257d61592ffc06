"""An upload's life: its files are kept whole, a job previews them, and another imports them at once."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common.chunks import CHUNK_BYTES, joined, pieces
from common.errors import InputError, Refused
from common.transactions import let_others_write
from corpora.archiving import require_not_archived
from corpora.indexing import update_index
from corpora.models import Project, Upload, UploadChunk, UploadKind
from corpora.projects import lock_project
from corpora.readers import Limits, ReadOptions, SourceFile
from corpora.readers.files import is_litter, tidy_path
from jobs.claims import Claim
from jobs.control import cancel, enqueue
from jobs.registry import load_job_kinds

# A path, and the open file.
Files = Sequence[tuple[str, IO[bytes]]]

# The kinds of the jobs that preview and store an upload. The app that owns them adds them in `job_kinds.py`.
JOBS_BY_UPLOAD_KIND: dict[str, tuple[str, str]] = {}

_CHUNKS_PER_TRANSACTION = 8
# The readers' messages name the command line's options, which mean nothing on a page.
_COMMAND_OPTION = re.compile(r" \(--[^()]*\)")


def start_upload(
    *, project: Project, files: Files, options: Mapping[str, Any] | None = None, preview: bool = False
) -> Upload:
    """`options` are fields of `ReadOptions`. With `preview`, nothing is stored until `confirm_upload`."""
    upload = Upload(project=project, options=dict(options or {}), confirmed=not preview)
    read_options(upload).check()
    return receive(upload, files)


def paste_text(
    *, project: Project, text: str, name: str = "", topic: str = "", side: str = "", preview: bool = False
) -> Upload:
    if not text.strip():
        raise InputError(_("There is no text. Paste some first."))
    stem = " ".join(re.split(r"[\s/\\\0]+", name)).strip() or "-".join(re.findall(r"\w+", text[:60])[:5])
    path = tidy_path(f"{stem or 'pasted'}.txt")
    path = f"pasted {path}" if is_litter(path) else path
    own = {"encoding": "utf-8", "side": side} if side else {"encoding": "utf-8"}
    options: dict[str, Any] = {"by_file": {path: own}} | ({"topic": topic} if topic else {})
    if not name.strip():
        options["copies"] = "leave-out"
    file = io.BytesIO(text.encode(errors="replace"))
    return start_upload(project=project, files=[(path, file)], options=options, preview=preview)


def receive(upload: Upload, files: Files) -> Upload:
    """Saves a new upload with its files, and starts its job."""
    require_not_archived(upload.project)
    if not files:
        raise InputError(_("Choose at least one file."))
    upload.files = [(tidy_path(path), file.seek(0, 2)) for path, file in files]
    Limits.from_environment().check("upload_bytes", sum(size for _path, size in upload.files))
    upload.save()
    try:
        _keep_bytes(upload, [file for _path, file in files])
        with transaction.atomic():
            _start_job(upload)
    except Exception:
        upload.delete()
        raise
    return upload


@transaction.atomic
def read_again(*, upload: Upload, options: Mapping[str, Any], kind: str | None = None) -> None:
    """Makes a new preview of the same files, perhaps as another kind. The options replace the earlier."""
    _take_over(upload)
    upload.kind = kind or upload.kind
    upload.options, upload.confirmed, upload.report = dict(options), False, {}
    if upload.kind == UploadKind.DOCUMENTS:
        read_options(upload).check()
    _start_job(upload)


@transaction.atomic
def confirm_upload(*, upload: Upload, preview_id: int | None = None) -> None:
    """`preview_id` is the job whose preview the lead has seen. Confirming twice changes nothing."""
    _lock(upload)
    if upload.state in ("importing", "imported"):
        return
    if upload.state != "previewed":
        raise Refused(_("There is no finished preview to confirm."), "not_previewed")
    if preview_id not in (None, upload.job_id):
        raise Refused(_("Someone has changed how the files are read. Look again first."), "preview_changed")
    if is_outdated(upload):
        message = _("The project's language, unit or labels have changed. Read the files again first.")
        raise Refused(message, "preview_changed")
    if obstacle := upload.report["obstacle"]:
        raise Refused(obstacle, "nothing_to_import")
    upload.confirmed = True
    _start_job(upload)


@transaction.atomic
def discard_upload(*, upload: Upload) -> None:
    _take_over(upload)
    had_documents = upload.documents.exists()
    upload.delete()
    if had_documents:
        update_index(upload.project)


def is_outdated(upload: Upload) -> bool:
    return upload.report.get("settings") != _settings_of(upload.project)


def read_options(upload: Upload) -> ReadOptions:
    options = {"folders": "auto", **upload.options}
    return ReadOptions(**options, language=upload.project.language, unit=upload.project.unit)


def claimed_upload(claim: Claim, upload_id: int) -> Upload:
    upload = Upload.objects.select_related("project").filter(pk=upload_id, job=claim.job).first()
    if upload is None:
        raise InputError(_("This upload has since been discarded or read again."))
    return upload


def source_files(upload: Upload) -> Iterator[SourceFile]:
    content, start = joined(upload.chunks), 0
    for path, size in upload.files:
        yield SourceFile(path, content[start : start + size])
        start += size


def publish_preview(claim: Claim, upload: Upload, report: dict[str, Any], obstacle: str) -> None:
    """`obstacle` says why it can't be confirmed as it is, and is empty if it can."""
    with claim.publishing():
        upload.report = report | {"obstacle": obstacle, "settings": _settings_of(upload.project)}
        upload.report["notices"] = list(map(without_command_options, report["notices"]))
        upload.save(update_fields=["report"])


def publish(upload: Upload, report: dict[str, Any]) -> None:
    """Call while the job is publishing."""
    upload.report, upload.published_at = report, timezone.now()
    upload.save(update_fields=["report", "published_at"])
    upload.chunks.all().delete()


def without_command_options(message: str) -> str:
    return _COMMAND_OPTION.sub("", message)


def _settings_of(project: Project) -> list[Any]:
    return [project.language, project.unit, project.with_partial]


def _lock(upload: Upload) -> None:
    lock_project(upload.project_id)
    try:
        upload.refresh_from_db()
    except Upload.DoesNotExist:
        raise Refused(_("This upload has been discarded."), "discarded") from None


def _take_over(upload: Upload) -> None:
    _lock(upload)
    if upload.state == "imported":
        raise Refused(_("This upload has been imported already."), "imported")
    if upload.state == "importing":
        raise Refused(_("This upload is being imported. Cancel that first."), "importing")
    if upload.job:
        cancel(upload.job)


def _start_job(upload: Upload) -> None:
    subject = upload.project.job_subject
    load_job_kinds()
    preview, store = JOBS_BY_UPLOAD_KIND[upload.kind]
    if upload.confirmed:
        kind, title, serial_key = store, _("Import %s") % upload, subject
    else:
        # No serial key, as a preview changes nothing that the project's other jobs depend on.
        kind, title, serial_key = preview, _("Read %s") % upload, ""
    upload.job = enqueue(kind, title=title, subject=subject, serial_key=serial_key, upload_id=upload.pk)
    upload.save()


def _keep_bytes(upload: Upload, files: list[IO[bytes]]) -> None:
    """Many small files share a chunk, and a large one is written in short transactions."""
    pending = bytearray()
    for file in files:
        file.seek(0)
        for piece in pieces(file):
            pending += piece
            if len(pending) >= _CHUNKS_PER_TRANSACTION * CHUNK_BYTES:
                _write_chunks(upload, pending)
                let_others_write()
    _write_chunks(upload, pending)


def _write_chunks(upload: Upload, pending: bytearray) -> None:
    UploadChunk.objects.bulk_create(
        UploadChunk(upload=upload, data=piece) for piece in pieces(bytes(pending))
    )
    pending.clear()
