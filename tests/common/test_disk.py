"""Room on SQLite's disk. The disk's size is pretended, and the files' sizes are real."""

import io
import os
import random

import openpyxl
import pytest
from django.conf import settings
from django.db import connection
from django.test import Client
from django.urls import reverse

from common import disk, scratch
from corpora.models import Project, UploadChunk
from jobs.loops import tried
from jobs.sweeping import Sweeper, do_chores
from tests.support.people import PASSWORD, rows_of, unzipped
from tests.support.sample import reports
from workspace.deletion import delete_project

pytestmark = pytest.mark.django_db(transaction=True)

MB = 2**20


def size_of(name):
    return (settings.DATA_DIR / name).stat().st_size


def add_megabytes(project, count):
    upload = project.uploads.create()
    UploadChunk.objects.bulk_create(
        UploadChunk(upload=upload, data=random.randbytes(MB)) for _ in range(count)
    )
    return upload


@pytest.fixture
def leave_free(monkeypatch):
    def used():
        return sum(each.stat().st_size for each in os.scandir(settings.DATA_DIR))

    def pretend(free):
        capacity = used() + free
        monkeypatch.setattr(disk, "_free_bytes", lambda: max(capacity - used(), 0))

    return pretend


if connection.vendor == "sqlite":

    def test_room_comes_back_in_a_database_that_could_not_shrink_and_from_then_on(project):
        connection.cursor().executescript("PRAGMA auto_vacuum = NONE; VACUUM")
        add_megabytes(project, 12).delete()
        do_chores()
        assert size_of("monalign.sqlite3") > 12 * MB
        disk.let_database_shrink()
        assert size_of("monalign.sqlite3") + size_of("monalign.sqlite3-wal") < 2 * MB
        add_megabytes(project, 12)
        assert min(size_of("monalign.sqlite3"), size_of("monalign.sqlite3-wal")) > 12 * MB
        delete_project(project=project, judgments=0)
        assert size_of("monalign.sqlite3") < 2 * MB
        assert size_of("monalign.sqlite3-wal") < 5 * MB

    def test_a_job_stops_before_it_reaches_the_reserve(project, lead, leave_free):
        lead.upload(reports(4))
        leave_free(settings.MIN_FREE_BYTES + MB)
        assert "disk is full" in lead.rank("adaptive")
        assert disk._free_bytes() > settings.MIN_FREE_BYTES

    def test_on_a_full_disk_people_sign_in_read_export_and_delete(
        queued, lead, ann, ben, leave_free, monkeypatch
    ):
        (pair,), _ = ann.judge(["similar"]), ben.judge(["similar"])
        disk.keep_spare_room()
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
        leave_free(0)
        monkeypatch.setattr(scratch, "_AMPLE_BYTES", 2**62)
        assert ann.send_vote(pair, "not").status_code == 507
        assert size_of("spare-room") == 8 * MB
        form = {"username": "ann", "password": PASSWORD}
        assert Client().post(reverse("login"), form).status_code == 302
        assert size_of("spare-room") < 8 * MB
        assert ann.get("api-agreement").status_code == 200
        assert len(rows_of(lead.download("tsv"))) == 1
        assert openpyxl.load_workbook(io.BytesIO(lead.download("xlsx"))).active.max_row == 2
        assert "annotation.Vote.jsonl" in unzipped(lead.client.post(lead.url("project-file")).getvalue())
        leave_free(2 * MB)
        assert ann.send_vote(pair, "not").json()["error"]["code"] == "vote_is_final"
        leave_free(0)
        lead.submit("delete-project", judgments=2)
        assert not Project.with_deleted.exists()

    def test_reading_leaves_half_of_the_spare_room_for_deleting(project, leave_free):
        disk.keep_spare_room()
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
        for _ in range(20):
            leave_free(0)
            disk.make_room()
        assert size_of("spare-room") == 4 * MB
        disk.make_room(to_delete=True)
        assert disk._free_bytes() == 4 * MB

    def test_a_full_disk_is_logged_once(leave_free, caplog):
        sweep = Sweeper()
        leave_free(0)
        for _ in range(3):
            tried(sweep)
        assert [message.partition(".")[0] for message in caplog.messages] == ["The disk is full"]
