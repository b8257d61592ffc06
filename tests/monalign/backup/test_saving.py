import io
import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from annotation.models import Vote
from common.chunks import CHUNK_BYTES
from common.errors import InputError
from corpora.models import UploadChunk
from monalign.backup import rows
from monalign.backup.archive import Backup
from monalign.backup.saving import save_backup, write_backup
from tests.support.backups import FIRST_STORED, altered, content_of


def test_votes_cast_during_a_backup_neither_wait_for_it_nor_show_in_part(
    transactional_db, queued, ann, monkeypatch
):
    ann.judge(["similar"])
    before, during = io.BytesIO(), io.BytesIO()
    write_backup(before)
    dump_rows, interrupted = rows.dump_rows, []

    def vote():
        ann.judge(["not"])
        connection.close()

    def dump_after_a_vote(model):
        if model._meta.app_label == "annotation" and len(interrupted) < 25:
            with ThreadPoolExecutor(1) as elsewhere:
                interrupted.append(elsewhere.submit(vote).result())
        return dump_rows(model)

    monkeypatch.setattr(rows, "dump_rows", dump_after_a_vote)
    write_backup(during)
    assert Vote.objects.count() == 1 + len(interrupted) > 5
    expected, found = (
        [held for held, _ in content_of(each.getvalue()).values()] for each in (before, during)
    )
    assert found == expected


def test_every_table_but_the_sign_ins_is_saved(db):
    saved = {table.name for table in write_backup(io.BytesIO()).tables}
    left = {
        table for table in connection.introspection.table_names() if not table.startswith("axes_")
    } - saved
    assert left == {"django_migrations", "django_session"}


def test_memory_does_not_grow_with_the_data(project, tmp_path):
    upload = project.uploads.create()
    for _ in range(40):
        UploadChunk.objects.create(upload=upload, data=bytes(CHUNK_BYTES))
    save_backup(tmp_path / "backup.zip")
    tracemalloc.start()
    for _ in rows.dump_rows(UploadChunk):
        pass
    with (tmp_path / "backup.zip").open("rb") as file:
        Backup(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15 * CHUNK_BYTES


def test_a_backup_replaces_only_a_backup_and_only_when_it_is_whole(db, tmp_path):
    thesis, path = tmp_path / "thesis.docx", tmp_path / "backup.zip"
    thesis.write_text("Three years")
    with pytest.raises(InputError, match="not a Monalign backup"):
        save_backup(thesis)
    save_backup(path)
    save_backup(path)
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    good = path.read_bytes()
    MigrationRecorder(connection).record_applied("annotation", "9999_future")
    with pytest.raises(InputError, match="newer Monalign"):
        save_backup(path)
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {
        "thesis.docx": b"Three years",
        "backup.zip": good,
    }


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda good: b"", "not a Monalign backup"),
        (lambda good: good[:-500], "cut short"),
        (lambda good: good[:5000] + bytes(8) + good[5008:], "damaged"),
        (lambda good: altered(good, lines={"annotation_vote": b"[]\n"}, checksums=False), "annotation_vote"),
        (lambda good: altered(good, manifest=lambda record: record.pop("tables")), "not a Monalign backup"),
        (
            lambda good: altered(good, manifest=lambda record: record.update(format_version=2)),
            "newer Monalign",
        ),
    ],
)
def test_a_spoilt_archive_is_refused_with_the_cause(spoil, cause):
    with pytest.raises(InputError, match=cause):
        Backup(io.BytesIO(spoil(FIRST_STORED.read_bytes())))
