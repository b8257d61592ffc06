"""Marking documents as not to be passed on."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _

from common.errors import InputError
from common.transactions import batches
from corpora.models import Document, Project
from corpora.projects import lock_project

# Sent with `project_id`, while its lock is held.
documents_restricted = Signal()


def documents_matching(project: Project, query: str) -> QuerySet[Document]:
    documents = Document.objects.of(project)
    if query := query.replace("\0", "").strip():
        fields = ("name", "title", "topic__name", "side", "source", "licence")
        return documents.filter(Q(*((f"{field}__icontains", query) for field in fields), _connector=Q.OR))
    return documents


@transaction.atomic
def restrict_documents(*, project: Project, document_ids: Collection[int], restricted: bool) -> int:
    """Marks all of them or none, and returns their number."""
    lock_project(project.pk)
    wanted = set(document_ids)
    documents = Document.objects.of(project)
    marked = sum(documents.filter(pk__in=batch).update(restricted=restricted) for batch in batches(wanted))
    if marked < len(wanted):
        raise InputError(_("This project has no such document. A lead may have deleted it."))
    if restricted:
        documents_restricted.send(Document, project_id=project.pk)
    return marked
