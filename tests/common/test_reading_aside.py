import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, connections

from common import reading_aside
from common.reading_aside import snapshot_reading_aside
from jobs.models import Job


def add_a_job_elsewhere():
    with ThreadPoolExecutor(1) as thread:
        thread.submit(Job.objects.create, kind="any").result()
        thread.submit(connections.close_all)


def counted():
    return Job.objects.count(), threading.current_thread(), connections["default"]


def test_both_threads_see_the_same_moment_and_nothing_is_left_open(transactional_db):
    add_a_job_elsewhere()
    added = threading.Event()
    with snapshot_reading_aside(lambda: added.wait(30) and counted()) as aside:
        add_a_job_elsewhere()
        added.set()
        count, thread, its_connection = aside()
        assert count == Job.objects.count() == 1
    assert thread is not threading.current_thread()
    assert its_connection.connection is None
    assert Job.objects.count() == 2


@pytest.mark.parametrize("step", range(3))
def test_a_commit_while_they_start_does_not_part_them(transactional_db, monkeypatch, step):
    asked, value = [], reading_aside._value

    def with_a_commit_after(query):
        asked.append(value(query))
        if len(asked) == min(step + 1, 3 if connection.vendor == "sqlite" else 1):
            add_a_job_elsewhere()
        return asked[-1]

    monkeypatch.setattr(reading_aside, "_value", with_a_commit_after)
    with snapshot_reading_aside(Job.objects.count) as aside:
        assert aside() == Job.objects.count()
    assert Job.objects.count() == 1


def test_within_a_transaction_its_own_rows_are_read(db):
    Job.objects.create(kind="any")
    with snapshot_reading_aside(Job.objects.count) as aside:
        assert aside() == 1


def test_a_failure_aside_is_raised(transactional_db):
    with pytest.raises(Job.DoesNotExist), snapshot_reading_aside(Job.objects.get) as aside:
        aside()
