"""The long-running loops, none of which ends because the database is away for a while."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, NoReturn

from django.conf import settings
from django.db import connection

from common.disk import is_full
from common.outages import is_outage, summary
from jobs.endings import give_back_own_jobs
from jobs.models import Duty
from jobs.presence import sign_in
from jobs.registry import Urgency, load_job_kinds
from jobs.running import run_ready_jobs
from jobs.sweeping import Sweeper

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.25


def sweep_forever(living: Collection[str] = ()) -> NoReturn:
    keep_signing_in(Duty.SWEEPER)
    _repeat(Sweeper(living), settings.JOB_TIMEOUT.total_seconds() / 10)


def poll_forever(spare_for: Urgency | None = None) -> NoReturn:
    # Now, so that the first job doesn't wait for it.
    load_job_kinds()
    keep_signing_in(Duty.WORKER)
    while True:
        if tried(give_back_own_jobs):
            while tried(partial(run_ready_jobs, spare_for)):
                time.sleep(_POLL_SECONDS)
        time.sleep(1)


def keep_signing_in(duty: Duty) -> None:
    pause = settings.JOB_TIMEOUT.total_seconds() / 4
    threading.Thread(target=_repeat, args=(partial(sign_in, duty), pause), daemon=True).start()


def tried(work: Callable[[], Any]) -> bool:
    """Logs a failure, and drops the connection, which a restart of the database has left useless."""
    try:
        work()
    except Exception as error:
        if not is_outage(error):
            logger.exception("Background work failed")
        elif not is_full():  # The sweeper says that once.
            logger.warning("The database can't be used just now: %s", summary(error))
        connection.close()
        return False
    return True


def _repeat(work: Callable[[], None], pause: float) -> NoReturn:
    while True:
        time.sleep(pause if tried(work) else 1)
