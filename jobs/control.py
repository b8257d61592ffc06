"""Starting, cancelling and retrying jobs."""

import logging
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from common.errors import Refused
from jobs.models import STOPPED, Job, State

logger = logging.getLogger(__name__)


def enqueue(kind: str, *, title: str, subject: str = "", serial_key: str = "", **arguments: Any) -> Job:
    job = Job.objects.create(
        kind=kind, title=title[:200], subject=subject, lane=serial_key, arguments=arguments
    )
    transaction.on_commit(send_ready_jobs, robust=True)
    return job


@transaction.atomic
def cancel(job: Job) -> bool:
    """Takes the claim away, so that a running handler stops at its next report and publishes nothing."""
    ending = {"state": State.CANCELLED, "claim": None, "finished_at": Now()}
    was_active = Job.objects.active().filter(pk=job.pk).update(**ending) > 0
    # A statement of its own sees the parts of a job that was splitting just then.
    Job.objects.active().filter(parent=job).update(**ending)
    transaction.on_commit(send_ready_jobs, robust=True)
    return was_active


@transaction.atomic
def retry(job: Job) -> bool:
    ended = Job.objects.filter(pk=job.pk, parent=None, state__in=STOPPED)
    if ended.exists() and job.is_superseded():
        message = _("A later job has taken this one's place, and its result would be lost. Start a new one.")
        raise Refused(message, "superseded")
    fresh = {"attempts": 0, "progress": 0, "error": "", "step": ""}
    if not ended.update(state=State.QUEUED, sent_at=None, started_at=None, finished_at=None, **fresh):
        return False
    job.parts.all().delete()
    transaction.on_commit(send_ready_jobs, robust=True)
    return True


def send_ready_jobs() -> None:
    """Tells Celery of the jobs that it has not heard of. The embedded runner polls instead."""
    if settings.JOB_SENDER is None:
        return
    send = import_string(settings.JOB_SENDER)
    for job_id in Job.objects.ready().filter(sent_at=None).values_list("pk", flat=True):
        try:
            send(job_id)
        except Exception as error:
            logger.warning("Job %s stays queued, as the broker can't be reached: %s", job_id, error)
            return
        Job.objects.filter(pk=job_id, state=State.QUEUED).update(sent_at=Now())
