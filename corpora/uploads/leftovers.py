"""Clearing away what an interrupted or forgotten upload left in the database."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from common.transactions import batches, let_others_write
from corpora.indexing import update_index
from corpora.models import Document, Upload
from corpora.projects import lock_project
from jobs.models import Job, State

# An upload gets its job when its last byte is stored, which takes seconds.
ABANDONED_AFTER = timedelta(hours=1)


def clear_leftovers() -> None:
    unpublished = Upload.objects.filter(published_at=None).only("job", "project")
    has_documents = Exists(Document.objects.filter(upload=OuterRef("pk")))
    abandoned = unpublished.filter(~has_documents, job=None, created_at__lt=timezone.now() - ABANDONED_AFTER)
    for upload in abandoned:
        _delete_chunks(upload)
        upload.delete()
    for upload in unpublished.filter(has_documents, job__state__in=(State.FAILED, State.CANCELLED)):
        _delete_documents(upload)
        update_index(upload.project)
    _discard_forgotten_previews()


def _discard_forgotten_previews() -> None:
    oldest = timezone.now() - settings.PREVIEW_LIFETIME
    forgotten = Upload.objects.filter(confirmed=False, job__finished_at__lt=oldest).only("pk")
    for upload_id, project_id in forgotten.values_list("pk", "project"):
        with transaction.atomic():
            # With the lock, it is not confirmed in the meantime.
            lock_project(project_id)
            forgotten.filter(pk=upload_id).delete()


def _delete_chunks(upload: Upload) -> None:
    for batch in batches(list(upload.chunks.values_list("pk", flat=True)), 8):
        upload.chunks.filter(pk__in=batch).delete()
        let_others_write()


def _delete_documents(upload: Upload) -> None:
    """Its files stay, so that the lead can try again."""
    ended = Job.objects.filter(pk=upload.job_id or 0, state__in=(State.FAILED, State.CANCELLED))
    documents = Document.objects.filter(upload=upload)
    for batch in batches(list(documents.values_list("pk", flat=True)), 200):
        with transaction.atomic():
            # The lock keeps the job from starting again in the meantime.
            if ended.select_for_update().first() is None:
                return
            documents.filter(pk__in=batch).only("pk").delete()
        let_others_write()
