"""Starting, stopping and deleting summary jobs, for the page, the admin and the API alike."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from common.errors import InputError, Refused
from corpora.archiving import require_not_archived
from corpora.models import Document, Project, Topic
from corpora.projects import lock_project
from corpora.search import search_documents
from jobs import control
from summarizer.methods import Settings
from summarizer.methods.pipeline import MAX_DOCUMENTS
from summarizer.models import Source, SummaryJob


def start_summary(*, project: Project, user: User, **request: Any) -> SummaryJob:
    """Takes the arguments of `draft_summary`. With no serial key, the job holds up no ranking or upload."""
    draft = draft_summary(project=project, **request)
    with transaction.atomic():
        # Documents are deleted under this lock, and only while no job is active.
        lock_project(project.pk)
        draft.started_by = user
        draft.save()
        draft.job = control.enqueue(
            "summarize",
            title=_("Summarise: %s") % draft,
            subject=project.job_subject,
            summary_job_id=draft.pk,
        )
        draft.save(update_fields=["job"])
    return draft


def draft_summary(
    *,
    project: Project,
    source: str,
    topic: Topic | None = None,
    document_ids: Collection[int] = (),
    query: str = "",
    options: Mapping[str, Any] | None = None,
) -> SummaryJob:
    """The job, checked but not saved. Only the argument that goes with the source is read."""
    require_not_archived(project)
    settings = Settings.from_json({**(options or {}), "language": project.language})
    if not Document.objects.of(project).exists():
        raise InputError(_("There are no documents to summarise yet. Add some first."))
    draft = SummaryJob(project=project, source=source, options=settings.to_json(), title=_("Every topic"))
    if source == Source.TOPIC:
        draft.topic = topic or _only_topic(project)
        draft.title = draft.topic.name
    elif source == Source.DOCUMENTS:
        draft.document_ids = _checked_ids(project, document_ids)
        count = len(draft.document_ids)
        draft.title = ngettext("%s chosen document", "%s chosen documents", count) % f"{count:,}"
    elif source == Source.SEARCH:
        draft.query = " ".join(query.split())
        draft.title = _("Search: %s") % draft.query
        if not search_documents(project, draft.query):
            raise InputError(_("No document has all the words of “%s”. Try fewer.") % draft.query)
    return draft


def topic_named(project: Project, name: str) -> Topic | None:
    if not name:
        return None
    topic = Topic.objects.published().filter(project=project, name=name).first()
    if topic is None:
        raise InputError(_("The project has no topic named “%s”.") % name)
    return topic


def _only_topic(project: Project) -> Topic:
    topics = list(Topic.objects.published().filter(project=project)[:2])
    if len(topics) != 1:
        raise InputError(_("The project has several topics. Say which one to summarise."))
    return topics[0]


def _checked_ids(project: Project, document_ids: Collection[int]) -> list[int]:
    wanted = set(document_ids)
    if not wanted:
        raise InputError(_("Choose at least one document."))
    if len(wanted) > MAX_DOCUMENTS:
        raise InputError(_("One summary takes up to %s documents.") % f"{MAX_DOCUMENTS:,}")
    if unknown := wanted - set(Document.objects.of(project).values_list("pk", flat=True)):
        raise InputError(_("The project has no document with the id %d.") % min(unknown))
    return sorted(wanted)


def cancel_summary(*, summary_job: SummaryJob) -> None:
    if not (summary_job.job and control.cancel(summary_job.job)):
        raise Refused(_("This job has ended already."), "job_ended")


def retry_summary(*, summary_job: SummaryJob) -> None:
    require_not_archived(summary_job.project)
    if not (summary_job.job and control.retry(summary_job.job)):
        raise Refused(_("Only a job that failed or was cancelled can be tried again."), "job_not_stopped")


@transaction.atomic
def delete_summary_job(*, summary_job: SummaryJob) -> None:
    """With its summaries. A worker that is still at it loses its claim."""
    if summary_job.job:
        summary_job.job.delete()
    summary_job.summaries.only("pk", "summary_job").delete()
    summary_job.delete()
