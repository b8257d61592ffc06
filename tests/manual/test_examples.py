"""Runs the manual's commands on the sample and on the files that each page shows."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from monalign import cli
from tests.support.manual import PAGES, blocks, commands, name_of
from tests.support.processes import CHECKOUT
from tests.support.sample import SAMPLE

pytestmark = pytest.mark.system

# The arguments that name what a command writes.
OUTPUTS = ("output", "figure", "order", "data_dir")
SET_UP = """
from accounts.models import User
from annotation.candidates.ranking.scoring import start_ranking
from corpora.projects import create_project
from jobs.running import run_ready_jobs
from monalign.cli import main

project = create_project(lead=User.objects.create(username="maria"), name="Storm")
assert main(["import", "documents", "monalign/sample/reports", "--project", "Storm"]) == 0
start_ranking(project=project, method="svsm", scope=project.scope, min_words=0)
run_ready_jobs()
assert main(["import", "gold", "monalign/sample/gold.tsv", "--project", "Storm"]) == 0
"""


def python(words, folder, data):
    """-P keeps the folder's `monalign/sample` from standing in for the package."""
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "monalign.settings",
        "MONALIGN_DATA_DIR": str(data),
        "DATABASE_URL": "",
    }
    done = subprocess.run([sys.executable, "-P", *words], cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, f"{' '.join(words)}\n{done.stderr.decode()}"
    return done


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    data = tmp_path_factory.mktemp("installation")
    python(["-m", "django", "migrate"], CHECKOUT, data)
    python(["-m", "django", "shell", "--command", SET_UP], CHECKOUT, data)
    return data


class Reader:
    """Someone who follows a page from top to bottom."""

    def __init__(self, folder, installation):
        self.folder, self.data = folder / "work", folder / "data"
        shutil.copytree(SAMPLE, self.folder / "monalign/sample")
        shutil.copytree(installation, self.data)
        self.projects, self.unread, self.printed, self.ran = {"Storm"}, set(), None, []

    def follow(self, text):
        for block in blocks(text):
            if block.title == "Output":
                assert self.printed is not None, f"No command ran before this output:\n{block.text}"
                assert_shows(block.text, self.printed)
            elif ": " in block.title:
                archive, member = block.title.split(": ")
                assert_shows(block.text, zipfile.Path(self.folder / archive, member).read_text("utf-8"))
            elif block.title:
                path = self.folder / block.title
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(block.text, "utf-8")
                self.unread.add(path)
            for command in block.commands():
                self.printed = None
                self.run(command)
        assert not self.unread, "No command read these files."

    def run(self, command):
        if command.is_synopsis or command.is_wrapped or {"--help", "--version"} & set(command.words):
            return
        arguments = vars(cli._parse(command.words))
        inputs = [self.folder / path for path in inputs_of(arguments)]
        if not self.can_run(arguments, inputs):
            return
        done = python(["-m", "monalign", *command.words], self.folder, self.data)
        assert b"Skipped" not in done.stderr, done.stderr.decode()
        if command.redirected_to:
            (self.folder / command.redirected_to).write_bytes(done.stdout)
        if arguments.get("create"):
            self.projects.add(arguments["project"])
        self.unread -= {path for path in self.unread if any(map(path.is_relative_to, inputs))}
        self.printed = done.stdout.decode(errors="replace")
        self.ran.append(command.line)

    def can_run(self, arguments, inputs):
        missing = [path for path in inputs if not path.exists()]
        assert not [path for path in missing if path.is_relative_to(self.folder / "monalign")], missing
        places = [str(arguments.get(name) or "") for name in (*OUTPUTS, "file")]
        return not (
            missing
            or any(place.startswith(("/", "~", "..")) for place in places)
            or arguments["command"] == "serve"
            or arguments.get("demo")
            or arguments.get("data_dir")
            or arguments.get("lead") not in (None, "maria")
            or not (arguments.get("create") or arguments.get("project") in (None, *self.projects))
        )


def inputs_of(arguments):
    if arguments["command"] == "restore":
        yield Path(arguments["file"])
    for name, value in arguments.items():
        if name not in OUTPUTS:
            yield from (
                each for each in (value if isinstance(value, list) else [value]) if isinstance(each, Path)
            )


def assert_shows(excerpt, text):
    """Each line of the excerpt is a line of the text, in the same order."""
    lines = iter(text.splitlines())
    for shown in excerpt.splitlines():
        if shown.strip() not in ("", "…"):
            pattern = ".*".join(map(re.escape, shown.strip().split("…")))
            assert any(re.fullmatch(pattern, line.strip()) for line in lines), f"{shown}\nis not in\n{text}"


def has_examples(page):
    text = page.read_text("utf-8")
    return commands(text) or any(block.title for block in blocks(text))


@pytest.mark.parametrize("page", [page for page in PAGES if has_examples(page)], ids=name_of)
def test_a_reader_can_follow_the_page(page, installation, tmp_path):
    reader = Reader(tmp_path, installation)
    reader.follow(page.read_text("utf-8"))
    for command in commands(page.read_text("utf-8")):
        print("ran   " if command.line in reader.ran else "parsed", command.line)


@pytest.mark.parametrize(
    ("example", "complaint"),
    [
        ('```csv title="a.csv"\ntext\nA dry day.\n```', "No command read"),
        ("```sh\nmonalign segments monalign/sample/report\n```", "sample/report"),
        ("```sh\nmonalign segments monalign/sample/reports --language xx\n```", "xx"),
        (
            '```sh\nmonalign segments monalign/sample/reports\n```\n```text title="Output"\n…a zebra…\n```',
            "is not in",
        ),
        ('```sh\nmonalign segments yours/\n```\n```text title="Output"\n…\n```', "No command ran"),
    ],
)
def test_a_wrong_example_is_caught(example, complaint, installation, tmp_path):
    with pytest.raises(AssertionError, match=complaint):
        Reader(tmp_path, installation).follow(example)
