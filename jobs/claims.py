"""A worker's hold on a job. Whatever a handler writes, it writes while the claim is still its own."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import Error, IntegrityError, connection, transaction
from django.db.models import F
from django.db.models.functions import Coalesce, Now

from common.disk import require_room
from common.outages import summary
from common.transactions import let_others_write
from jobs.models import Job, JobQuerySet, State
from jobs.presence import process_name

logger = logging.getLogger(__name__)

_PROGRESS_SECONDS = 0.5


class ClaimLost(Exception):
    """The job was cancelled, or given to another worker."""


class Claim:
    def __init__(self, job: Job) -> None:
        self.job = job
        # A job that goes on after its parts has come this far already.
        self._progress, self._step = job.progress, job.step
        self._lost = threading.Event()
        self._wrote_at = 0.0

    @classmethod
    def take(cls, job_id: int) -> "Claim | None":
        token = uuid.uuid4()
        try:
            with transaction.atomic():
                Job.objects.ready().filter(pk=job_id).update(
                    state=State.RUNNING,
                    claim=token,
                    worker=process_name(),
                    attempts=F("attempts") + 1,
                    started_at=Coalesce("started_at", Now()),
                    heartbeat_at=Now(),
                )
        except IntegrityError:  # Another job with its serial key started in the same instant.
            return None
        job = Job.objects.filter(pk=job_id, claim=token).first()
        return cls(job) if job else None

    @property
    def row(self) -> JobQuerySet:
        return Job.objects.filter(pk=self.job.pk, claim=self.job.claim)

    def report(self, progress: float, step: str | None = None) -> None:
        """Cheap enough to call in a loop: the heartbeat does the writing."""
        if self._lost.is_set():
            raise ClaimLost
        self._progress = max(progress, self.job.progress)
        if step is not None:
            self._step = step[:200]

    def reporter(self, start: float, end: float, step: str) -> Callable[[float], None]:
        """A progress callback for a function that does the stretch from `start` to `end` of the job."""
        self.report(start, step)
        return lambda share: self.report(start + share * (end - start))

    @contextmanager
    def holding(self) -> Iterator[None]:
        """One short transaction of work in progress."""
        require_room()
        with self._transaction(heartbeat_at=Now()):
            began = time.monotonic()
            yield
            # The heartbeat could not write meanwhile, and the sweeper may look before it does.
            if time.monotonic() - began > _PROGRESS_SECONDS:
                self.row.update(heartbeat_at=Now())

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """The transaction that makes the result visible and ends the job."""
        with self._transaction(
            state=State.DONE, progress=1, step="", error="", claim=None, finished_at=Now()
        ):
            yield

    def split(self, kind: str, parts: list[dict[str, Any]]) -> None:
        """Hands parts of the work to any free workers. The handler is run again when all are done."""
        job, so_far = self.job, {"progress": self._progress, "step": self._step}
        with self._transaction(**so_far, state=State.WAITING, claim=None, attempts=0, sent_at=None):
            job.parts.all().delete()
            Job.objects.bulk_create(
                Job(kind=kind, arguments=arguments, title=job.title, subject=job.subject, parent=job)
                for arguments in parts
            )

    @contextmanager
    def _transaction(self, **changes: Any) -> Iterator[None]:
        let_others_write(since=self._wrote_at)
        with transaction.atomic():
            if not self.row.update(**changes):
                raise ClaimLost
            yield
        self._wrote_at = time.monotonic()

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        if connection.in_atomic_block:  # No other connection can see the job yet.
            yield
            return
        stop = threading.Event()
        thread = threading.Thread(target=self._beat_until, args=(stop,), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def _beat_until(self, stop: threading.Event) -> None:
        written, due = None, 0.0
        while not stop.wait(_PROGRESS_SECONDS):
            current = (self._progress, self._step)
            if current == written and time.monotonic() < due:
                continue
            try:
                if not self.row.update(heartbeat_at=Now(), progress=current[0], step=current[1]):
                    self._lost.set()
                written, due = current, time.monotonic() + settings.JOB_TIMEOUT.total_seconds() / 10
            except Error as error:
                logger.warning("Job %s missed a heartbeat: %s", self.job.pk, summary(error))
                connection.close()
        connection.close()
