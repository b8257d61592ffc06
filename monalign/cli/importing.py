"""What `monalign import` does: the pages' own upload, with its job run in this process."""

import argparse
import io
import sys
import time
from typing import Any

from django.db.models import Q

from annotation.candidates.imports.importing import start_import
from annotation.candidates.predictions.importing import start_predictions
from common.errors import InputError
from corpora.documents import DEFAULT_TOPIC
from corpora.models import Project, Upload, UploadKind
from corpora.readers import Limits
from corpora.readers.files import load_paths
from corpora.readers.reports import listing
from corpora.readers.sides import is_side_name
from corpora.storing import layout_of
from corpora.uploads.lifecycle import Files, discard_upload, start_upload
from jobs.control import cancel
from jobs.models import Job, State
from jobs.running import run_job
from jobs.sweeping import Sweeper
from monalign.backup.upgrading import bring_up_to_date
from monalign.cli.import_report import print_report
from monalign.cli.output import open_output, warn
from monalign.cli.projects import lead_named, make_project, project_to_import_into
from workspace.deletion import delete_project
from workspace.models import Arrival
from workspace.transfer.importing import discard_project_import, start_project_import

_OPTIONS = ("encoding", "topic", "folders", "first_side", "rule", "date_order", "settle", "annotators")
_TABLE_OPTIONS = ("sheet", "header", "cutoff", "partial_cutoff")
_POLL_SECONDS = 0.2


def import_from_disk(arguments: argparse.Namespace) -> None:
    if arguments.kind == "project":
        _import_project(arguments)
        return
    files = _load(arguments)
    bring_up_to_date()
    found = project_to_import_into(arguments)
    project, is_kept = found or make_project(arguments), found is not None
    try:
        upload = _start(project, files, arguments)
        report = _finish(upload)
        is_kept = is_kept or not arguments.dry_run
        print_report(upload, report, arguments)
    finally:
        if not is_kept:
            delete_project(project=project, judgments=sys.maxsize)


def _import_project(arguments: argparse.Namespace) -> None:
    with arguments.file.open("rb") as file:
        bring_up_to_date()
        project_import = start_project_import(
            user=lead_named(arguments.lead), name=arguments.file.name, file=file
        )
    job = project_import.job
    assert job is not None
    try:
        see_through(job)
        project = Arrival.objects.get(pk=project_import.pk).project if job.state == State.DONE else None
    finally:
        discard_project_import(project_import=project_import)
    if project is None:
        raise InputError(job.error or "The import was cancelled.")
    with open_output(None) as output:
        print(
            f"Imported {project.name} (project {project.pk}): pairs {project.pairs.count():,}.", file=output
        )


def _load(arguments: argparse.Namespace) -> Files:
    if arguments.kind != UploadKind.DOCUMENTS:
        Limits.from_environment().check("upload_bytes", arguments.file.stat().st_size)
        return [(arguments.file.name, io.BytesIO(arguments.file.read_bytes()))]
    files, unopened = load_paths(arguments.paths, Limits.from_environment(), arguments.folders == "sides")
    for skipped in unopened:
        warn(f"Skipped {skipped.path}: {skipped.cause}")
    if not files:
        raise InputError(f"There are no files to read in {listing(arguments.paths)}.")
    return [(file.path, io.BytesIO(file.content)) for file in files]


def _start(project: Project, files: Files, arguments: argparse.Namespace) -> Upload:
    given = vars(arguments)
    options = {name: given[name] for name in (*_OPTIONS, "skip_bad_rows", "copies") if given.get(name)}
    options |= {name: given[name] for name in _TABLE_OPTIONS if given.get(name) is not None}
    options |= {name: dict(given[name]) for name in ("columns", "labels") if given.get(name)}
    if arguments.kind == UploadKind.DOCUMENTS:
        options.setdefault("folders", "auto" if project.sides else None)
        files = _under_known_folder(project, files, arguments)
        return start_upload(project=project, files=files, options=options, preview=arguments.dry_run)
    if arguments.kind == UploadKind.PREDICTIONS:
        options |= {name: given[name] for name in ("model", "replace") if given[name]}
        return start_predictions(project=project, file=files[0], options=options, preview=arguments.dry_run)
    return start_import(
        project=project, kind=arguments.kind, file=files[0], options=options, preview=arguments.dry_run
    )


def _under_known_folder(project: Project, files: Files, arguments: argparse.Namespace) -> Files:
    """A single folder is the root of the paths, unless it is a side, or one of the project's topics."""
    layout, (folder, *others) = layout_of(project), arguments.paths
    name = folder.resolve().name
    is_known = name in layout.sides or (name in layout.topics and name != DEFAULT_TOPIC)
    is_known |= is_side_name(name) and (arguments.folders in ("sides", "auto") or bool(project.sides))
    if others or arguments.topic or not (is_known and folder.is_dir()):
        return files
    return [(f"{name}/{path}", file) for path, file in files]


def _finish(upload: Upload) -> dict[str, Any]:
    """The upload's report. Unless it was imported, the upload and its job are removed."""
    job = upload.job
    assert job is not None
    try:
        see_through(job)
    finally:
        cancel(job)
        upload.refresh_from_db()
        if upload.state != "imported":
            discard_upload(upload=upload)
            Job.objects.filter(pk=job.pk).delete()
    if stored := upload.report.pop("pairs_stored", 0):
        warn(f"The import stopped after {stored:,} pairs. Run it again to finish; nothing comes in twice.")
    if not upload.report:
        raise InputError(job.error or "The import was cancelled.")
    return upload.report


def see_through(job: Job) -> None:
    """A server may take the job first. With none running, the project's earlier jobs fall to us too."""
    sweep = Sweeper()
    while job.is_active:
        in_the_way = Job.objects.ready().filter(Q(lane=job.subject) | Q(parent__lane=job.subject))
        if not any(map(run_job, [job.pk, *in_the_way.values_list("pk", flat=True)])):
            sweep()
            time.sleep(_POLL_SECONDS)
        job.refresh_from_db()
