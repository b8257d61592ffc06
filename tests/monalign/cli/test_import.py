import json
import os
import subprocess
import sys

import pytest

from annotation.candidates.ranking.scoring import start_ranking
from corpora.archiving import set_archived
from corpora.models import Document, Project, Upload
from jobs.models import Job
from monalign.cli import import_, main
from tests.support.processes import CHECKOUT
from tests.support.sample import SAMPLE, gold


@pytest.fixture
def run(db, capsys, monkeypatch):
    monkeypatch.setattr(import_, "set_up_django", lambda _, may_create: None)
    monkeypatch.setattr(import_, "open_installation", lambda _: None)

    def run(*arguments):
        return main(["import", *map(str, arguments)]), *capsys.readouterr()

    return run


def command(*arguments, environment):
    done = subprocess.run(
        [sys.executable, "-m", "monalign", "import", *map(str, arguments), "--json"],
        cwd=CHECKOUT,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_it_makes_the_project_and_brings_in_documents_and_gold(run, lead):
    assert (
        "documents 10"
        in run(
            "documents", SAMPLE / "reports", "--project", "Wall", "--create", "--lead", "lead", "--partial"
        )[1]
    )
    project = Project.objects.get(name="Wall", members__user=lead.user)
    assert run("gold", SAMPLE / "gold.tsv", "--project", project.pk, "--dry-run")[1].startswith(
        "Would import"
    )
    assert not project.pairs.exists()
    # With no server, a job that is in the way is run too.
    start_ranking(project=project, method="svsm", scope="cross-document", min_words=0)
    assert run("gold", SAMPLE / "gold.tsv", "--project", "Wall")[0] == 0
    found = {frozenset((pair.a.name, pair.b.name)) for pair in project.pairs.filter(outcome="similar")}
    assert found == set(map(frozenset, gold()))
    assert "new pairs 0" in run("gold", SAMPLE / "gold.tsv", "--project", "Wall")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--project", "New"], "add --create"),
        (["--project", "New", "--create"], "Line 2: The project has no segment"),
        (["--project", "New", "--create", "--lead", "nobody"], "no account named"),
        (["--project", "Storm", "--language", "de"], "language is en"),
        (["--project", "Storm", "--label", "2=good"], "use one of similar"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(run, project, arguments, cause):
    status, output, error = run("gold", SAMPLE / "gold.tsv", *arguments)
    assert (status, output, error.count("\n"), cause in error) == (1, "", 1, True)
    assert [model.objects.count() for model in (Project, Upload, Job)] == [1, 0, 0]


def test_an_archived_project_takes_nothing(run, project):
    set_archived(project=project, archived=True)
    assert "is archived" in run("documents", SAMPLE / "reports", "--project", "Storm")[2]


@pytest.mark.system
def test_it_works_on_a_new_data_folder(tmp_path):
    arguments = ("documents", SAMPLE / "reports", "--project", "Wall", "--create", "--data-dir", tmp_path)
    assert command(*arguments, environment={"DATABASE_URL": ""})["documents"] == 10


def test_it_works_beside_a_running_server(server, database_environment, project):
    command("documents", SAMPLE / "reports", "--project", "Storm", environment=database_environment)
    assert Document.objects.of(project).count() == 10


def test_copies_are_treated_alike_in_a_dry_run_and_in_earnest(run, project, lead, tmp_path):
    lead.upload({"news.csv": "text\nWind.", "a.txt": "Rain."})
    (tmp_path / "news.csv").write_text("text\nSnow.\nWind.")
    (tmp_path / "a (1).txt").write_text("Rain.")
    words = ("documents", tmp_path, "--project", "Storm")
    assert "documents 1," in run(*words, "--copies", "leave-out", "--dry-run")[1]
    for extra in (["--dry-run"], []):
        _, said, warned = run(*words, *extra)
        assert "documents 2," in said
        assert "not added again: news-2 = news-1." in warned and "asked twice: a (1) = a." in warned


def test_a_folder_that_is_named_like_a_side_is_that_side(run, project, lead, tmp_path):
    lead.upload({"original/x.txt": "Long.", "simple/y.txt": "Other."}, folders="sides")
    (tmp_path / "Simple").mkdir()
    (tmp_path / "Simple" / "x.txt").write_text("Short.")
    assert "No partner" not in run("documents", tmp_path / "Simple", "--project", "Storm")[2]
    assert Document.objects.filter(topic__name="x", side="simple", text="Short.").exists()


def test_a_projects_first_side_may_come_alone(run, project, tmp_path):
    for side, flags in (("original", ["--folders", "sides"]), ("simple", [])):
        (tmp_path / side).mkdir()
        (tmp_path / side / "x.txt").write_text(f"The {side} text.")
        run("documents", tmp_path / side, "--project", "Storm", *flags)
    assert sorted(Document.objects.values_list("topic__name", "side")) == [("x", "original"), ("x", "simple")]
