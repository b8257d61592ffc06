"""The one function that runs a job, under the embedded runner and under Celery alike."""

import logging
import time
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.db import Error, connection
from django.db.models import Exists
from django.utils.translation import gettext as _

from common.disk import give_back_room
from common.outages import is_disk_full, is_outage, summary
from jobs.claims import Claim, ClaimLost
from jobs.control import send_ready_jobs
from jobs.endings import fail, finish, give_back, resume_split_jobs
from jobs.models import Job, JobQuerySet, State
from jobs.registry import HANDLERS, Handler, Urgency, load_job_kinds

logger = logging.getLogger(__name__)


def run_job(job_id: int) -> bool:
    """False if the job was not there to take, as when a message is delivered twice."""
    load_job_kinds()
    claim = Claim.take(job_id)
    if claim is None:
        return False
    with claim.heartbeat():
        _attempt(claim)
    resume_split_jobs()
    send_ready_jobs()
    give_back_room()
    return True


def neglected_jobs(urgency: Urgency) -> JobQuerySet:
    """The ready jobs of this urgency, unless one of theirs is running."""
    load_job_kinds()
    jobs = Job.objects.filter(kind__in=[kind for kind, each in HANDLERS.items() if each.urgency == urgency])
    return jobs.ready().filter(~Exists(jobs.filter(state=State.RUNNING)))


def run_next_job(spare_for: Urgency | None = None) -> bool:
    ready = neglected_jobs(spare_for) if spare_for else Job.objects.ready()
    return any(map(run_job, ready.values_list("pk", flat=True)[:5]))


def run_ready_jobs(spare_for: Urgency | None = None) -> None:
    while run_next_job(spare_for):
        pass


def _attempt(claim: Claim) -> None:
    job = claim.job
    handler = HANDLERS.get(job.kind)
    if handler is None:
        fail(claim.row, _("This version of Monalign can't run a job of the kind %r.") % job.kind)
        return
    try:
        handler.function(claim, **job.arguments)
    except ClaimLost:
        return
    except Exception as error:
        ending = _ending(claim, handler, error)
    else:
        ending = partial(finish, claim.row)
    _record(ending)


def _ending(claim: Claim, handler: Handler, error: Exception) -> Callable[[], None]:
    if isinstance(error, handler.explained):
        cause = str(error)
    elif isinstance(error, MemoryError):
        cause = _("The worker ran out of memory.")
    elif is_disk_full(error):
        cause = _("The server's disk is full. Once an admin has made room, try again.")
    elif is_outage(error):
        logger.warning("Job %s lost the database: %s", claim.job.pk, summary(error))
        return partial(give_back, claim.row, _("The database reported: %s.") % summary(error).rstrip("."))
    else:
        logger.error("Job %s failed", claim.job.pk, exc_info=error)
        cause = _("Unexpected error (%(kind)s): %(error)s") % {"kind": type(error).__name__, "error": error}
    return partial(fail, claim.row, cause)


def _record(ending: Callable[[], None]) -> None:
    """Waits out a restart of the database. After a longer outage, the sweeper finds the job."""
    deadline = time.monotonic() + settings.JOB_TIMEOUT.total_seconds()
    while True:
        try:
            ending()
            return
        except Error as error:
            if connection.in_atomic_block or not is_outage(error) or time.monotonic() > deadline:
                raise
            connection.close()
            time.sleep(0.5)
