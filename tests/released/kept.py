"""The files that the first release made, and the people in them."""

import json
import uuid
from pathlib import Path

from django.test import Client

from monalign.backup.archive import Backup
from monalign.backup.restoring import restore
from tests.support.people import unzipped

KEPT = Path(__file__).parent / "stored" / "0.1"
NOTES = json.loads((KEPT / "notes.json").read_text())


def files_in(name):
    return unzipped((KEPT / name).read_bytes())


def restore_backup():
    with (KEPT / "backup.zip").open("rb") as file:
        restore(backup=Backup(file))


class Script:
    """A program written against the release, with a token of that time."""

    def __init__(self, name, project=NOTES["project"]):
        self.client = Client(headers={"Authorization": f"Bearer {NOTES['tokens'][name]}"})
        self.base = f"/api/v1/projects/{project}/"

    def get(self, address):
        response = self.client.get(self.base + address)
        assert response.status_code == 200, response.text
        return response.json()

    def rows(self, address):
        return self.get(address)["results"]

    def send(self, address, **body):
        return self.client.post(self.base + address, body, content_type="application/json")

    def post(self, address, **body):
        response = self.send(address, **body)
        assert response.status_code < 300, response.text
        return response.json() if response.content else None

    def send_vote(self, pair, label):
        return self.send("votes/", pair=pair, label=label, uuid=uuid.uuid4(), sequence=1000)

    def vote(self, pair, label):
        response = self.send_vote(pair, label)
        assert response.status_code == 201, response.text
        assert not response.json()["surplus"]
