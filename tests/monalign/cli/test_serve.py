import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from django.core.management import call_command
from django.urls import reverse

from accounts.first_admin import issue_setup_token
from accounts.models import User
from tests.support.people import PASSWORD
from tests.support.processes import Server, fetch


def count(database, table):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.mark.system
def test_the_demo_keeps_apart_from_real_work_which_starts_with_a_setup_link(tmp_path):
    elsewhere = {"DATABASE_URL": f"sqlite:///{tmp_path}/real.sqlite3"}
    for is_first in (True, False):
        with Server("--demo", "--data-dir", tmp_path, environment=elsewhere) as demo:
            assert "with the password: demo" in demo.output
            assert ("Preparing the sample projects" in demo.output) == is_first
    assert count(tmp_path / "demo" / "monalign.sqlite3", "corpora_project") == 2
    assert not (tmp_path / "real.sqlite3").exists()
    with Server("--data-dir", tmp_path, environment={"DATABASE_URL": ""}) as real:
        assert b"Make the first admin" in fetch(re.search(r"http\S+/setup/\S+", real.output)[0])
        second = subprocess.run(
            real.command, env=real.environment, capture_output=True, text=True, check=False
        )
    assert (second.returncode, second.stderr.count("\n")) == (1, 1)
    assert "Choose another --port" in second.stderr
    assert count(tmp_path / "monalign.sqlite3", "accounts_user") == 0


def test_the_setup_link_works_once(db, client):
    earlier, link = (reverse("setup", args=[issue_setup_token()]) for _ in range(2))
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    attempts = [(earlier, "early"), (link, "first"), (link, "second")]
    assert [client.post(url, {"username": name, **passwords}).status_code for url, name in attempts] == [
        404,
        302,
        404,
    ]
    assert User.objects.get().is_superuser
    assert issue_setup_token() is None


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes" in capsys.readouterr().out


def test_commands_that_take_files_load_no_django():
    script = "import sys; from monalign.cli import agreement, candidates, segments; print(*sys.modules)"
    assert "django" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_an_export_loads_neither_the_ranking_nor_the_api():
    script = "import sys, django; django.setup(); import monalign.cli.exporting; print(*sys.modules)"
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"}
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, env=environment).split()
    assert "annotation.exports.formats" in loaded
    assert not {"scipy", "rest_framework.serializers"}.intersection(loaded)
