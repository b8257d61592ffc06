import threading
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from jobs import control, sweeping
from jobs.claims import Claim, ClaimLost
from jobs.models import Job
from jobs.presence import process_name
from jobs.registry import HANDLERS, Handler
from jobs.running import run_job, run_ready_jobs
from jobs.sweeping import reclaim_silent_jobs
from tests.support.processes import wait_until

pytestmark = pytest.mark.django_db


@pytest.fixture
def job_of(monkeypatch):
    def make(function, serial_key=""):
        monkeypatch.setitem(HANDLERS, function.__name__, Handler(function, (LookupError,)))
        return control.enqueue(function.__name__, title="Test", serial_key=serial_key)

    return make


def state(job):
    return Job.objects.values_list("state", "error").get(pk=job.pk)


def fall_silent():
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
    reclaim_silent_jobs()


def test_a_message_delivered_twice_runs_once(job_of):
    runs = []
    job = job_of(lambda claim: runs.append(claim.job.pk))
    assert [run_job(job.pk), run_job(job.pk)] == [True, False]
    assert (runs, state(job)) == ([job.pk], ("done", ""))


def test_an_explained_error_is_shown_as_it_is(job_of):
    def refuse(claim):
        raise LookupError("No such thing.")

    job = job_of(refuse)
    run_ready_jobs()
    assert state(job) == ("failed", "No such thing.")


def test_jobs_with_one_serial_key_wait_their_turn(job_of):
    first, second, free = (job_of(lambda claim: None, key) for key in ("x", "x", ""))
    assert not run_job(second.pk)
    assert Claim.take(first.pk)
    assert [run_job(second.pk), run_job(free.pk)] == [False, True]
    control.cancel(first)
    assert run_job(second.pk)


def test_a_silent_workers_job_goes_to_another_and_it_can_publish_nothing(job_of):
    job = job_of(lambda claim: None)
    stale = Claim.take(job.pk)
    reclaim_silent_jobs()
    assert state(job)[0] == "running"
    fall_silent()
    with pytest.raises(ClaimLost), stale.publishing():
        pytest.fail("published without the claim")
    assert run_job(job.pk)


def test_a_job_that_keeps_killing_its_worker_stops_being_retried(job_of):
    job = job_of(lambda claim: None)
    for _ in range(3):
        assert Claim.take(job.pk)
        fall_silent()
    assert state(job)[0] == "failed"
    assert "tried 3 times" in state(job)[1]


@pytest.mark.parametrize(
    ("numbers", "ending"), [([0, 1], ("done", "")), ([0, 9, 1], ("failed", "list index out of range"))]
)
def test_a_split_job_ends_as_its_parts_do(job_of, monkeypatch, numbers, ending):
    done = [False, False]
    monkeypatch.setitem(
        HANDLERS, "part", Handler(lambda claim, n: done.__setitem__(n, not done[n]), (LookupError,))
    )

    def whole(claim):
        if not all(done):
            claim.split("part", [{"n": n} for n in numbers])

    job = job_of(whole)
    run_ready_jobs()
    assert state(job) == ending
    assert not Job.objects.active().exists()


def test_progress_never_falls_back_when_a_job_splits(job_of, monkeypatch):
    seen = []

    def note(_claim):
        seen.append(Job.objects.get(pk=job.pk).overall_progress())

    def whole(claim):
        claim.report(0.2)
        if seen:
            seen.append(claim._progress)
        else:
            claim.split("part", [{}, {}])

    monkeypatch.setitem(HANDLERS, "part", Handler(note, ()))
    job = job_of(whole)
    run_ready_jobs()
    assert seen == pytest.approx([0.2, 0.6, 1])


@pytest.mark.django_db(transaction=True)
def test_progress_shows_while_a_job_runs_and_cancel_stops_it(job_of):
    def endless(claim):
        wait_until(lambda: claim.report(0.4, "Busy"))

    def work():
        run_job(job.pk)
        connection.close()

    job = job_of(endless)
    worker = threading.Thread(target=work)
    worker.start()
    wait_until(Job.objects.filter(progress=0.4, step="Busy").exists)
    control.cancel(job)
    worker.join(30)
    assert (worker.is_alive(), state(job)) == (False, ("cancelled", ""))


def test_an_error_that_quotes_odd_input_is_still_stored(job_of):
    def refuse(claim):
        raise LookupError("a\0b\ud800")

    job = job_of(refuse)
    run_ready_jobs()
    assert state(job) == ("failed", "ab?")


def test_a_lost_database_is_tried_again_but_a_faulty_statement_is_not(job_of):
    def lose(claim):
        raise OperationalError("server closed the connection unexpectedly")

    def blunder(claim):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT * FROM no_such_table")

    lost, faulty = job_of(lose), job_of(blunder)
    run_ready_jobs()
    assert dict(Job.objects.values_list("pk", "attempts")) == {lost.pk: 3, faulty.pk: 1}
    assert state(lost)[1].endswith("closed the connection unexpectedly. It was tried 3 times.")
    assert state(faulty)[1].startswith("Unexpected error")


def test_silence_counts_neither_just_after_an_outage_nor_against_a_runner_known_to_live(job_of, monkeypatch):
    def away():
        raise OperationalError

    clock, living = SimpleNamespace(now=0), set()
    monkeypatch.setattr(sweeping, "time", SimpleNamespace(monotonic=lambda: clock.now))
    job, sweeper = job_of(lambda claim: None), sweeping.Sweeper(living)
    Claim.take(job.pk)
    clock.now = 3600
    with monkeypatch.context() as outage, pytest.raises(OperationalError):
        outage.setattr(sweeping, "move_jobs_on", away)
        sweeper()
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
    sweeper()
    assert state(job)[0] == "running"
    clock.now += 60
    living.add(process_name())
    sweeper()
    assert state(job)[0] == "running"
    living.clear()
    sweeper()
    assert state(job)[0] == "queued"


@pytest.mark.django_db(transaction=True)
@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has a single writer.")
def test_a_jobs_transactions_leave_a_gap_for_others_of_which_its_computing_is_a_part(job_of, monkeypatch):
    clock, begun = SimpleNamespace(now=100.0), []
    fake = SimpleNamespace(
        monotonic=lambda: clock.now, sleep=lambda by: setattr(clock, "now", clock.now + by)
    )
    for module in ("jobs.claims", "common.transactions"):
        monkeypatch.setattr(f"{module}.time", fake)

    def work(claim):
        for computing in (0, 0, 0.015, 0.05):
            fake.sleep(computing)
            with claim.holding():
                begun.append(clock.now)

    run_job(job_of(work).pk)
    assert begun == pytest.approx([100, 100.02, 100.04, 100.09])
