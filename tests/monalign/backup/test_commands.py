"""`backup`, `restore` and the server's own backup, as real processes on both databases."""

import json
import sqlite3
from contextlib import closing

import psycopg2
import pytest

from tests.support.backups import FIRST_STORED, Installation, altered, content_of
from tests.support.people import unzipped
from tests.support.processes import Postgres, Server

pytestmark = pytest.mark.system

ODD_ROWS = """
from datetime import date
project = Project.objects.get()
Document.objects.update(date=date(999, 1, 2), extra={"zz": [1.5, None], "a": "\\u2028\\r\\n😀 100%s"})
Pair.objects.filter(pk=1).update(score=0.1 + 0.2)
UploadChunk.objects.create(upload=project.uploads.get(), data=bytes(range(256)) * 5000)
project.pairs.filter(begun=False).latest("position").delete()
"""
NEXT_PAIR = """
pair = Pair.objects.get(pk=1)
b = pair.b.document.segments.create(project=pair.project, name="x", start=0, end=1, content_words=1)
print(Pair.objects.create(project=pair.project, topic=pair.topic, a=pair.a, b=b, position=0).pk)
"""


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def embedded(tmp_path):
    return Installation(tmp_path / "embedded")


@pytest.fixture
def team(tmp_path, postgres):
    with closing(psycopg2.connect(postgres.url)) as connection, connection, connection.cursor() as cursor:
        cursor.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return Installation(tmp_path / "team", postgres.url)


@pytest.fixture(params=["embedded", "team"])
def either(request):
    return request.getfixturevalue(request.param)


def exported(installation):
    """Without the datasheet, which says when it was made."""
    archive = installation.folder / "export.zip"
    installation.run("export", "--format", "archive", "-o", archive)
    files = unzipped(archive.read_bytes())
    return {
        name: [json.loads(line) for line in content.splitlines()] if name.endswith(".jsonl") else content
        for name, content in files.items()
        if not name.lower().startswith("datasheet")
    }


def test_a_team_moves_to_postgresql_and_back_with_the_same_content(embedded, team, tmp_path):
    back = Installation(tmp_path / "back")
    embedded.run("restore", FIRST_STORED)
    embedded.evaluate(ODD_ROWS)
    embedded.run("backup", tmp_path / "backup.zip")
    team.run("restore", tmp_path / "backup.zip")
    moved = team.run("backup", "-").stdout
    back.run("restore", "-", stdin=moved)
    assert content_of((tmp_path / "backup.zip").read_bytes()) == content_of(moved) == back.content()
    first = exported(embedded)
    assert b"The same figures." in first["verdicts.tsv"]
    assert first == exported(team) == exported(back)
    # The deleted pair's id, 20, is not given out again.
    assert int(team.evaluate(NEXT_PAIR)) == int(back.evaluate(NEXT_PAIR)) == 21


def test_a_restore_overwrites_only_when_asked_and_a_failed_one_loses_nothing(either, tmp_path):
    either.run("restore", FIRST_STORED)
    either.evaluate("Project.objects.create(name='Later work')")
    present = either.content()
    assert "--overwrite" in either.refusal("restore", FIRST_STORED)
    with Server(environment=either.environment):
        assert "Stop " in either.refusal("restore", FIRST_STORED, "--overwrite")
    orphan = altered(FIRST_STORED.read_bytes(), lines={"annotation_sighting": b"[1,999,999]\n"})
    (tmp_path / "orphan.zip").write_bytes(orphan)
    assert "nothing has changed" in either.refusal("restore", tmp_path / "orphan.zip", "--overwrite")
    assert either.content()["corpora_project"] == present["corpora_project"]

    said = either.run("restore", FIRST_STORED, "--overwrite").stderr.decode()
    (project,), last_id = either.content()["corpora_project"]
    assert ("Stored" in project, last_id) == (True, 2)
    kept = max((either.folder / "backups").iterdir())
    assert str(kept) in said
    assert content_of(kept.read_bytes())["corpora_project"] == present["corpora_project"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda record: record["migrations"].append(["annotation", "9999_future"]), "newer Monalign"),
        (lambda record: record["tables"].pop(), "damaged"),
        (lambda record: record.update(demo=True), "never go into real data"),
    ],
)
def test_a_backup_that_does_not_belong_here_is_refused(embedded, tmp_path, change, cause):
    (tmp_path / "other.zip").write_bytes(altered(FIRST_STORED.read_bytes(), manifest=change))
    assert cause in embedded.refusal("restore", tmp_path / "other.zip")
    assert not (embedded.folder / "monalign.sqlite3").exists()


def test_the_demo_and_real_work_never_mix(embedded, tmp_path):
    with Server("--demo", environment=embedded.environment):
        embedded.run("backup", "--demo", tmp_path / "demo.zip")
    assert "add --demo" in embedded.refusal("backup", tmp_path / "real.zip")
    inside = Installation(embedded.folder / "demo")
    assert json.loads(unzipped(inside.run("backup", "-").stdout)["manifest.json"])["demo"]
    assert "holds the demo" in inside.refusal("serve", "--port", 0, "--no-browser")
    assert "never goes into the demo" in embedded.refusal("restore", "--demo", "--overwrite", FIRST_STORED)
    embedded.run("restore", "--demo", "--overwrite", tmp_path / "demo.zip")


@pytest.mark.parametrize(
    "words",
    [("backup", "-"), ("backup", "-", "--demo"), ("export",), ("import", "gold", __file__, "--project", "P")],
)
def test_a_mistyped_data_folder_is_named_and_not_made(either, words):
    assert "There is no Monalign data" in either.refusal(*words)
    assert not either.folder.exists()


def test_an_import_of_a_missing_file_makes_no_data_folder(embedded):
    assert "No such file" in embedded.refusal("import", "gold", "missing.tsv", "--project", "P", "--create")
    assert not embedded.folder.exists()


def test_checking_a_backup_makes_no_data_folder(embedded):
    embedded.run("restore", "--check", FIRST_STORED)
    assert not embedded.folder.exists()


def test_a_damaged_database_can_be_restored_over_and_is_kept(embedded):
    embedded.folder.mkdir()
    (embedded.folder / "monalign.sqlite3").write_bytes(b"damaged" * 1000)
    embedded.run("restore", "--check", FIRST_STORED)
    assert "--overwrite" in embedded.refusal("restore", FIRST_STORED)
    embedded.run("restore", "--overwrite", FIRST_STORED)
    assert [path.read_bytes() for path in (embedded.folder / "backups").iterdir()] == [b"damaged" * 1000]
    assert len(embedded.content()["annotation_vote"][0]) == 25


def test_the_server_backs_up_before_it_migrates_and_that_backup_restores(embedded, team):
    embedded.run("restore", FIRST_STORED)
    assert embedded.python("-m", "django", "migrate", "accounts", "0001").returncode == 0
    for _ in range(2):
        with Server(environment=embedded.environment):
            pass
    (older,) = (embedded.folder / "backups").iterdir()
    assert "accounts_apitoken" not in content_of(older.read_bytes())
    team.run("restore", older)
    upgraded, restored = embedded.content(), team.content()
    for table in ("accounts_user", "accounts_apitoken", "annotation_vote"):
        assert restored[table][0] == upgraded[table][0]

    with closing(sqlite3.connect(embedded.folder / "monalign.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations VALUES (999, 'annotation', '9999_future', '2030-01-01')"
        )
    assert "newer Monalign" in embedded.refusal("serve", "--port", 0, "--no-browser")
    embedded.run("restore", "--overwrite", older)
