"""Backups and the installations that they move between, as the commands see them."""

import hashlib
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.support.people import unzipped, zip_of
from tests.support.processes import CHECKOUT

FIRST_STORED = CHECKOUT / "tests/released/stored/small-backup.zip"


@dataclass
class Installation:
    folder: Path
    database_url: str = ""

    @property
    def environment(self):
        return {"MONALIGN_DATA_DIR": str(self.folder), "DATABASE_URL": self.database_url}

    def python(self, *words, stdin=b""):
        environment = os.environ | self.environment | {"DJANGO_SETTINGS_MODULE": "monalign.settings"}
        command = [sys.executable, *map(str, words)]
        return subprocess.run(command, env=environment, cwd=CHECKOUT, input=stdin, capture_output=True)

    def run(self, *words, stdin=b""):
        done = self.python("-m", "monalign", *words, stdin=stdin)
        assert done.returncode == 0, done.stderr.decode()
        return done

    def refusal(self, *words):
        done = self.python("-m", "monalign", *words)
        assert (done.returncode, done.stderr.count(b"\n")) == (1, 1), done.stderr.decode()
        return done.stderr.decode()

    def evaluate(self, code):
        done = self.python("-m", "django", "shell", "--verbosity", 0, "--command", code)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    def content(self):
        return content_of(self.run("backup", "-").stdout)


def content_of(backup):
    """Each table's rows and last id. PostgreSQL orders the keys of a JSON object in its own way."""
    files = unzipped(backup)
    return {
        table["name"]: (
            [json.loads(line) for line in files[f"tables/{table['name']}.jsonl"].splitlines()],
            table["last_id"] or 0,
        )
        for table in json.loads(files["manifest.json"])["tables"]
    }


def altered(backup, *, manifest=lambda record: None, lines=None, checksums=True):
    """A copy with its manifest changed, or with lines added to tables."""
    files = unzipped(backup)
    record = json.loads(files["manifest.json"])
    for table in record["tables"]:
        path = f"tables/{table['name']}.jsonl"
        files[path] += (lines or {}).get(table["name"], b"")
        if checksums:
            table.update(rows=files[path].count(b"\n"), sha256=hashlib.sha256(files[path]).hexdigest())
    manifest(record)
    return zip_of(files | {"manifest.json": json.dumps(record)})
