"""Importing pairs, votes or gold. All of a table is checked before any of it is written.

A large one is written in steps. What is stored already adds nothing, so a second run finishes a first.
"""

from collections.abc import Mapping
from typing import IO, Any

from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.candidates.imports.matching import Passage, new_documents
from annotation.candidates.imports.options import KINDS, WorkOptions, check_among
from annotation.candidates.imports.plans import Plan
from annotation.candidates.imports.storing import PairStore
from common.errors import InputError
from common.transactions import batches
from corpora.models import Project, Segment, Upload
from corpora.storing import FreeNames, discard_unpublished, store_documents
from corpora.uploads.lifecycle import (
    claimed_upload,
    publish,
    publish_preview,
    receive,
    without_command_options,
)
from jobs.claims import Claim


def start_import(
    *,
    project: Project,
    kind: str,
    file: tuple[str, IO[bytes]],
    options: Mapping[str, Any] | None = None,
    preview: bool = False,
) -> Upload:
    """`options` are fields of `WorkOptions`. From here on it is an upload like any other."""
    check_among([kind], KINDS)
    WorkOptions(**(options or {})).check()
    return receive(
        Upload(project=project, kind=kind, options=dict(options or {}), confirmed=not preview), [file]
    )


def preview_work(claim: Claim, upload_id: int) -> None:
    claim.report(0.1, _("Reading the table"))
    plan = Plan(claimed_upload(claim, upload_id))
    for batch in batches(plan.pairs):
        plan.compare(batch)
    obstacle = without_command_options(plan.obstacle())
    if not any(plan.counts[name] for name in ("new_pairs", "new_labels", "changed_labels", "unqueued")):
        obstacle = obstacle or _("All of it is in the project already.")
    publish_preview(
        claim, plan.upload, plan.report(len(plan.new_passages)) | {"samples": plan.samples()}, obstacle
    )


def import_work(claim: Claim, upload_id: int) -> None:
    upload = claimed_upload(claim, upload_id)
    discard_unpublished(claim, upload.project)
    claim.report(0.1, _("Reading the table"))
    plan = Plan(upload)
    if obstacle := plan.obstacle():
        raise InputError(obstacle)
    new_segments = _store_texts(claim, plan)
    store = PairStore(plan)
    *steps, last = store.steps()
    progress = claim.reporter(0.6, 1, _("Storing the pairs"))
    holder, stored = None, 0
    for step in steps:
        stored += len(step)
        with claim.holding():
            if new_segments and holder is None:
                holder = _show_texts(upload)
            store.store(step)
            Upload.objects.filter(pk=upload.pk).update(report=upload.report | {"pairs_stored": stored})
        progress(stored / len(plan.pairs))
    with claim.publishing():
        store.store(last)
        if holder:
            holder.documents.update(upload=upload)
            holder.delete()
        publish(upload, plan.report(new_segments))


def _show_texts(upload: Upload) -> Upload:
    """Stored pairs need their texts even if this upload never ends, so a finished one holds them."""
    holder = Upload.objects.create(
        project=upload.project, kind=upload.kind, files=upload.files, published_at=timezone.now()
    )
    upload.documents.update(upload=holder)
    return holder


def _store_texts(claim: Claim, plan: Plan) -> int:
    """As documents of the upload, which stay invisible until it is published."""
    passages = plan.new_passages
    if not passages:
        return 0
    names = FreeNames(plan.project)
    documents, by_name = [], dict[str, Passage]()
    for document, members in new_documents(passages, plan.name, plan.upload.files[0][0], plan.project.sides):
        documents.append(names.named(document))
        by_name.update(zip((span.name for span in documents[-1].segments), members, strict=True))
    store_documents(claim, plan.upload, documents, claim.reporter(0.3, 0.6, _("Storing the texts")))
    stored = Segment.objects.filter(document__upload=plan.upload)
    for name, segment_id, topic_id in stored.values_list("name", "pk", "document__topic").iterator():
        by_name[name].id, by_name[name].topic_id = segment_id, topic_id
    return len(passages)
