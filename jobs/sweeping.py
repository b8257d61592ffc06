"""Finds the jobs that a dead worker or a lost message left behind."""

import logging
import time
from collections.abc import Collection

from django.conf import settings
from django.db import Error, transaction
from django.db.models.functions import Now

from common.disk import give_back_room, is_full, keep_spare_room
from jobs.control import send_ready_jobs
from jobs.endings import resume_split_jobs, take_from_dead_workers
from jobs.models import Job, Process, State
from jobs.registry import CHORES, load_job_kinds

logger = logging.getLogger(__name__)


class Sweeper:
    """Call it every few seconds. `living` names workers that are known to run, however silent they are."""

    def __init__(self, living: Collection[str] = ()) -> None:
        self._living = living
        self._timeout = settings.JOB_TIMEOUT.total_seconds()
        self._chores_due = time.monotonic() + self._timeout
        self._was_full = False
        self._allow_for_an_outage()

    def __call__(self) -> None:
        was_full, self._was_full = self._was_full, is_full()
        if self._was_full and not was_full:
            logger.warning("The disk is full. People can read, export and delete, but nothing new is saved.")
        try:
            if time.monotonic() > self._silence_counts_from:
                reclaim_silent_jobs(list(self._living))
            move_jobs_on()
        except Error:
            self._allow_for_an_outage()
            raise
        if time.monotonic() > self._chores_due:
            self._chores_due = time.monotonic() + self._timeout
            do_chores()

    def _allow_for_an_outage(self) -> None:
        """While the database was away, healthy workers were silent too."""
        self._silence_counts_from = time.monotonic() + self._timeout / 2


def reclaim_silent_jobs(living: Collection[str] = ()) -> None:
    # The database's clock is the only one that all hosts share.
    silent = Job.objects.filter(state=State.RUNNING, heartbeat_at__lt=Now() - settings.JOB_TIMEOUT)
    silent = silent.exclude(worker__in=living)
    if silent.exists():
        with transaction.atomic():
            # A locked row is in a worker's transaction, which must not hold up the other jobs.
            unlocked = list(silent.select_for_update(skip_locked=True).values_list("pk", flat=True))
            take_from_dead_workers(Job.objects.filter(pk__in=unlocked))


def move_jobs_on() -> None:
    unanswered = Job.objects.filter(state=State.QUEUED, sent_at__lt=Now() - settings.JOB_TIMEOUT)
    # With no worker free, waiting is no sign of a lost message, and copies would pile up in the broker.
    if unanswered.exists() and Process.objects.idle_workers().exists():
        unanswered.update(sent_at=None)
    resume_split_jobs()
    send_ready_jobs()


def do_chores() -> None:
    gone = Process.objects.filter(seen_at__lt=Now() - 10 * settings.JOB_TIMEOUT)
    if gone.exists():
        gone.delete()
    load_job_kinds()
    for chore in CHORES:
        chore()
    give_back_room()
    keep_spare_room()
