"""People who use the product through HTTP, as the pages and the judging screen do."""

import csv
import io
import itertools
import uuid
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from accounts.models import User
from annotation.core.voting import cast_vote
from annotation.models import Annotator
from corpora.models import Member
from jobs.running import run_ready_jobs

PASSWORD = "correct horse battery"
_sequence = itertools.count(1)


def rows_of(tsv):
    return list(csv.DictReader(io.StringIO(tsv.decode(), newline=""), delimiter="\t"))


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class Person:
    def __init__(self, name, project=None, role=None, *, annotates=True, admin=False):
        self.name, self.project = name, project
        self.user = User.objects.create_user(name, password=PASSWORD, is_staff=admin, is_superuser=admin)
        if role:
            self.member = Member.objects.create(
                project=project, user=self.user, role=role, annotates=annotates
            )
        self.client = Client()
        self.client.force_login(self.user)

    def url(self, name, *arguments):
        return reverse(name, args=[self.project.pk, *arguments])

    def get(self, name, *arguments, **query):
        return self.client.get(self.url(name, *arguments), query)

    def page(self, name, *arguments, **query):
        response = self.get(name, *arguments, **query)
        assert response.status_code == 200
        return " ".join(response.text.split())

    def submit(self, name, /, *arguments, **fields):
        """Sends a form, lets its jobs run, and returns the page that follows."""
        response = self.client.post(self.url(name, *arguments), fields)
        run_ready_jobs()
        if response.status_code == 302:
            response = self.client.get(response.url)
        return " ".join(response.text.split())

    def call(self, name, /, *arguments, **body):
        return self.client.post(self.url(name, *arguments), body, content_type="application/json")

    def upload(self, files, **options):
        """Ends with the documents stored."""
        return self.preview(files, without_preview=True, **options)

    def preview(self, files, **options):
        contents = [content.encode() if isinstance(content, str) else content for content in files.values()]
        sent = [SimpleUploadedFile("file", content) for content in contents]
        return self.submit("upload", files=sent, paths=list(files), **options)

    def rank(self, method="svsm", scope="cross-document", min_words=0, **options):
        return self.submit("candidates", method=method, scope=scope, min_words=min_words, **options)

    def select(self, **choice):
        return self.submit("select", by=next(iter(choice)), **choice)

    def reserve(self, count=200):
        response = self.call("api-queue", count=count)
        assert response.status_code == 200, response.text
        return response.json()

    def batch(self, count=200):
        return self.reserve(count)["held"]

    def send_vote(self, pair, label, **fields):
        body = {"pair": pair, "label": label, "uuid": str(uuid.uuid4()), "sequence": next(_sequence)}
        return self.call("api-votes", **body | fields)

    def vote(self, pair, label, **fields):
        response = self.send_vote(pair, label, **fields)
        assert response.status_code == 201, response.text
        return response.json()

    def vote_on_many(self, labels):
        """Labels by pair. It skips the requests, which take as long as the votes themselves."""
        annotator = Annotator.objects.of(self.member)
        for pair, label in labels.items():
            fields = {"pair_id": pair, "label": label, "uuid": uuid.uuid4(), "sequence": next(_sequence)}
            cast_vote(project=annotator.project, annotator=annotator, **fields)

    def judge(self, labels):
        """Gives these labels to the next pairs, and returns the pairs' ids."""
        pairs = self.batch(len(labels))[: len(labels)]
        for pair, label in zip(pairs, labels, strict=True):
            self.vote(pair, label)
        return pairs

    def decide(self, pair, label, kind="adjudicated", reason=""):
        return self.call("api-verdicts", pair=pair, label=label, kind=kind, reason=reason)

    def post(self, pair, **fields):
        """Comments on a complete pair or, given a label, proposes it."""
        route = "api-propose-label" if "label" in fields else "api-discussion"
        return self.call(route, pair, **{"uuid": str(uuid.uuid4())} | fields)

    def agreement(self):
        return self.get("api-agreement").json()

    def download(self, name, **query):
        response = self.get("download", name, **query)
        assert response.status_code == 200
        return b"".join(response.streaming_content)

    def archive(self, **query):
        return unzipped(self.download("archive", **query))
