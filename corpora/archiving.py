"""An archived project is read-only and out of the way, until a lead restores it."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refused
from corpora.models import Project
from corpora.projects import lock_project, require_no_job, team_changed
from jobs import control
from jobs.models import Job


@transaction.atomic
def set_archived(*, project: Project, archived: bool) -> None:
    lock_project(project.pk)
    if archived:
        require_no_job(project)
    project.refresh_from_db(fields=["archived_at"])
    project.archived_at = (project.archived_at or timezone.now()) if archived else None
    project.save(update_fields=["archived_at"])
    if not archived:
        team_changed.send(Project, project_id=project.pk)


def require_not_archived(project: Project) -> None:
    if project.archived_at:
        raise Refused(
            _("This project is archived, so nothing in it changes. A lead can restore it."), "archived"
        )


def retry_unless_archived(job: Job) -> bool:
    """For an admin, who reaches a job without going through its project."""
    for project in Project.objects.exclude(archived_at=None).only("archived_at"):
        if project.job_subject in (job.subject, job.lane):
            require_not_archived(project)
    return control.retry(job)
