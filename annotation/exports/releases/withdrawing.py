"""Taking a release's files back. Their names, sizes and checksums stay."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from annotation.models import Release, ReleaseChunk, ReleaseFile, Withdrawal
from corpora.models import Document
from corpora.projects import lock_project
from corpora.restricting import documents_restricted


def files_holding(documents: QuerySet[Document]) -> QuerySet[ReleaseFile]:
    """Those that can still be downloaded, and hold the text of one of these documents."""
    files = ReleaseFile.objects.filter(release__project__in=documents.values("project"), withdrawn_at=None)
    held = list(files.values_list("pk", "documents"))
    wanted = set(documents.values_list("pk", flat=True)) if held else set()
    return files.filter(pk__in=[pk for pk, quoted in held if not wanted.isdisjoint(quoted)])


@receiver(documents_restricted)
def withdraw_restricted(project_id: int, **_signal: Any) -> None:
    marked = Document.objects.filter(project=project_id, restricted=True)
    # The job that is making a release calls this when it has stored the files.
    withdraw(files_holding(marked).exclude(release__frozen_at=None), Withdrawal.RESTRICTED)


@transaction.atomic
def withdraw_release(*, release: Release) -> None:
    lock_project(release.project_id)
    withdraw(release.files.filter(withdrawn_at=None), Withdrawal.BY_A_LEAD)


def withdraw(files: QuerySet[ReleaseFile], why: Withdrawal) -> None:
    """Call with the project's lock held."""
    ReleaseChunk.objects.filter(file__in=files).delete()
    files.update(withdrawn_at=timezone.now(), withdrawal=why)
