"""The first release's backup, project file and archives."""

import json
import zipfile
from collections import Counter

import pytest
from django.contrib.contenttypes.models import ContentType

from monalign.backup.saving import save_backup
from monalign.cli import main
from tests.released.comparing import losses, lost_rows, parsed
from tests.released.kept import KEPT, files_in, restore_backup
from tests.support.people import Person, rows_of
from tests.support.transfer import bring_in, tables_of, take

PROJECT_FILE = (KEPT / "project.monalign").read_bytes()


@pytest.mark.system
def test_a_backup_is_restored_row_for_row(transactional_db, tmp_path):
    restore_backup()
    ContentType.objects.clear_cache()
    save_backup(tmp_path / "today.zip")
    assert lost_rows((tmp_path / "today.zip").read_bytes()) == []


@pytest.fixture
def mover(db):
    """A lead who has brought the project in."""
    person = Person("mover")
    page = bring_in(person, PROJECT_FILE)
    assert person.project, page
    return person


def _rows(tables, label, columns):
    """A reference is a line number, and pairs may come in another order."""
    pairs = [(pair["a"], pair["b"]) for pair in tables["annotation.Pair"]]
    return Counter(
        json.dumps({name: pairs[row[name] - 1] if name == "pair" else row[name] for name in columns})
        for row in tables[label]
    )


def test_a_project_file_comes_in_whole(mover):
    released, today = tables_of(PROJECT_FILE), tables_of(take(mover, names="real", confirmed=True))
    for label, rows in released.items():
        old, new = (_rows(tables, label, rows[0]) for tables in (released, today))
        # Whoever brings it in is added, as having seen its open pairs.
        assert old <= new if label in ("annotation.Annotator", "annotation.Sighting") else old == new, label

    archive = mover.archive(text="all", names="real")
    tables = {
        name: content for name, content in files_in("archive.zip").items() if "datasheet" not in name.lower()
    }
    assert len(tables) == 13
    for name, content in tables.items():
        assert list(losses(parsed(content, name), parsed(archive[name], name), name)) == []


def test_work_goes_on_in_a_project_that_was_brought_in(mover):
    before = len(rows_of(mover.archive(text="all")["judged.tsv"]))
    mover.call("api-close-round", mover.project.calibration_rounds.get(closed_at=None).pk)
    mover.rank("adaptive")
    mover.select(count=5)
    for name in ("gil", "hal"):
        Person(name, mover.project, "annotator").judge(["similar"] * 5)
    assert len(rows_of(mover.archive(text="all")["judged.tsv"])) >= before + 5


def test_text_is_put_back_into_an_archive(tmp_path):
    zipfile.ZipFile(KEPT / "documents.zip").extractall(tmp_path / "copy")
    # The import of a table of texts made these two.
    (tmp_path / "copy/pairs-a.txt").write_text("The tide rose.")
    (tmp_path / "copy/pairs-b.txt").write_text("The sea came up.")
    bare, whole = KEPT / "archive-without-text.zip", tmp_path / "whole.zip"
    assert main(["add-text", str(bare), str(tmp_path / "copy"), "-o", str(whole)]) == 0
    released, filled = (parsed(path.read_bytes(), "zip") for path in (KEPT / "archive.zip", whole))
    for name in ("documents.jsonl", "segments.tsv"):
        assert released[name] != parsed(bare.read_bytes(), "zip")[name]
        assert list(losses(released[name], filled[name], name)) == []
