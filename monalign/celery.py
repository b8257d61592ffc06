"""Celery carries a job's id and nothing else: the job table decides who runs it, and how often."""

import os
import signal
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import close_old_connections

from jobs.registry import load_job_kinds

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "monalign.settings")

app = Celery("monalign", broker=settings.REDIS_URL)
app.conf.update(
    task_ignore_result=True,
    # A busy worker must not hold a message that a free one could take.
    worker_disable_prefetch=True,
    # No cap on unacknowledged messages: one whose acknowledgement is lost with Redis would count against
    # it for ever, and the worker would never listen again.
    worker_prefetch_multiplier=0,
    # A running job needs no broker.
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_prefetch_count_reduction=False,
    worker_enable_remote_control=False,
    broker_transport_options={"socket_keepalive": True, "socket_connect_timeout": 5},
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
)


# Celery imports this module before it sets Django up, so these functions import the models late.
@app.task(name="monalign.run_job")
def run_job_task(job_id: int) -> None:
    from jobs.loops import tried
    from jobs.running import run_job

    close_old_connections()
    tried(lambda: run_job(job_id))


@signals.worker_init.connect
def _load_before_forking(**_: Any) -> None:
    load_job_kinds()


@signals.worker_process_init.connect
def _announce_worker(**_: Any) -> None:
    from jobs.loops import keep_signing_in
    from jobs.models import Duty

    keep_signing_in(Duty.WORKER)


@signals.worker_process_shutdown.connect
def _withdraw_worker(**_: Any) -> None:
    from jobs.endings import dismiss_worker
    from jobs.loops import tried
    from jobs.presence import process_name

    # The pool hurries its last processes along with this signal.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    tried(lambda: dismiss_worker(process_name(), crashed=True))


def send_job(job_id: int) -> None:
    # A request must not wait for a broker that is down; the sweeper sends the job again.
    impatient = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}
    with app.connection_for_write(settings.REDIS_URL, transport_options=impatient) as connection:
        run_job_task.apply_async((job_id,), connection=connection, retry=False)
