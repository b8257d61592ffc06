"""On SQLite, whose own cap on pages gives the very error that a full disk does."""

import io
import random
from contextlib import contextmanager

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from corpora.models import Document, Segment, Upload, UploadChunk
from corpora.uploads.lifecycle import start_upload
from jobs import control
from jobs.models import Job
from jobs.running import run_ready_jobs
from jobs.sweeping import do_chores

pytestmark = pytest.mark.django_db(transaction=True)

TEXT = "\n\n".join(random.Random(number).randbytes(200).hex() for number in range(3000)).encode()


@contextmanager
def room_for(size):
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        pages, page_size = cursor.execute("SELECT * FROM pragma_page_count, pragma_page_size").fetchone()
        cursor.execute(f"PRAGMA max_page_count = {pages + size // page_size}").fetchall()
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA max_page_count = {2**30}")


def send(lead):
    return lead.client.post(lead.url("upload"), {"files": SimpleUploadedFile("a.txt", TEXT)})


def test_an_upload_that_does_not_fit_leaves_nothing(lead):
    with room_for(len(TEXT) // 2):
        response = send(lead)
    assert (response.status_code, "disk is full" in response.text) == (507, True)
    assert Upload.objects.count() + UploadChunk.objects.count() + Job.objects.count() == 0


def test_an_import_that_fills_the_disk_shows_nothing_is_cleared_and_can_be_tried_again(project):
    job = start_upload(project=project, files=[("a.txt", io.BytesIO(TEXT))]).job
    with room_for(int(1.7 * len(TEXT))):
        run_ready_jobs()
        job.refresh_from_db()
        assert (job.state, job.attempts, "disk is full" in job.error) == ("failed", 1, True)
        assert (Segment.objects.exists(), Document.objects.of(project).exists()) == (True, False)
        do_chores()
        assert Segment.objects.count() + Document.objects.count() == 0
    control.retry(job)
    run_ready_jobs()
    assert Segment.objects.of(project).count() == 3000


def test_the_last_of_the_disk_is_kept_for_votes(queued, lead, ann, settings):
    settings.MIN_FREE_BYTES = 10**18
    assert send(lead).status_code == 507
    assert "disk is full" in lead.select(count=5)
    assert len(ann.judge(["similar", "not"])) == 2


def test_a_vote_that_does_not_fit_is_not_acknowledged(queued, ann):
    [pair] = ann.batch(1)
    with room_for(0):
        response = ann.send_vote(pair, "similar", note="語" * 5000)
    assert (response.status_code, response.json()["error"]["code"]) == (507, "disk_full")
    ann.vote(pair, "similar")
