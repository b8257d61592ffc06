"""The product under test: a tiny project, its people, and the few stored facts that no reply gives."""

import json
import re
from collections import defaultdict
from contextlib import contextmanager

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from annotation.models import Pair
from corpora.models import Project, Segment
from jobs.models import Job
from jobs.running import run_ready_jobs
from tests.support.people import Person

# The lead never judges, so whatever they look at makes no vote final. Ann is a lead who does.
LEAD, OUTSIDER = "lead", "eve"
JUDGES, LEADS = ("ann", "ben", "cat"), (LEAD, "ann")
SIDES = ("old", "new")
# So few pairs that operations often meet on one. Two texts would be a formula and markup, if let through.
CORPUS = {
    "old/storm.txt": [
        "=The storm broke the sea wall at night.",
        "The harbour stays <b>closed</b> after the storm.",
        "The mayor promised money for the sea wall.",
    ],
    "new/storm.txt": ["A storm broke the wall by the sea.", "The mayor closed the harbour after the storm."],
    "old/fire.txt": ["The fire destroyed the old mill.", "Nobody was hurt in the fire at the mill."],
    "new/fire.txt": ["The old mill burnt down in a fire.", "The fire at the mill hurt nobody at all."],
}
NOTE = re.compile(rb"note-\d+")


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class Site:
    def __init__(self):
        self.project = Project.objects.create(name="Storm", with_partial=True)
        self.people = {
            name: Person(name, self.project, "lead" if name in LEADS else "annotator", annotates=name != LEAD)
            for name in (LEAD, *JUDGES)
        } | {OUTSIDER: Person(OUTSIDER, self.project)}
        # The notes that have stood in a reply, by its reader.
        self.notes_shown = defaultdict(set)
        files = [SimpleUploadedFile("file", "\n\n".join(texts).encode()) for texts in CORPUS.values()]
        options = {"folders": "sides", "first_side": SIDES[0]}
        self.send_files("api-uploads", options, files=files, paths=list(CORPUS))
        self.run_jobs()
        self.post(LEAD, "api-rankings", method="adaptive", min_words=0)
        self.run_jobs()
        documents = self.project.documents.values_list("topic__name", "side", "pk", "topic")
        self.topic_ids = {topic: topic_id for topic, _side, _pk, topic_id in documents}
        by_place = {(topic, side): pk for topic, side, pk, _topic_id in documents}
        self.document_ids = {
            topic: [by_place[topic, side] for side in SIDES] for topic in sorted(self.topic_ids)
        }
        self.annotator_ids = {each["name"]: each["id"] for each in self.rows(LEAD, "api-annotators")}

    def request(self, person, method, route, /, *arguments, **body):
        caller = self.people[person]
        send = getattr(caller.client, method)
        as_json = {} if method == "get" else {"content_type": "application/json"}
        response = send(caller.url(route, *arguments), body, **as_json)
        response.body = response.getvalue()
        self.notes_shown[person].update(note.decode() for note in NOTE.findall(response.body))
        return response

    def post(self, person, route, *arguments, **body):
        return self.request(person, "post", route, *arguments, **body)

    def download(self, person, route, *arguments, **query):
        response = self.request(person, "get", route, *arguments, **query)
        assert response.status_code == 200, response.body
        return response.body

    def get(self, person, route, *arguments, **query):
        return json.loads(self.download(person, route, *arguments, **query))

    def rows(self, person, route, *arguments, **query):
        return self.get(person, route, *arguments, limit=1000, **query)["results"]

    def send_files(self, route, options, **fields):
        lead = self.people[LEAD]
        return lead.client.post(lead.url(route), fields | {"options": json.dumps(options), "preview": False})

    def run_jobs(self):
        """Whether there were any."""
        if not Job.objects.filter(state="queued").exists():
            return False
        run_ready_jobs()
        assert not list(Job.objects.filter(state="failed").values_list("kind", "error"))
        return True

    def segments(self):
        return {segment.name: segment for segment in Segment.objects.filter(project=self.project)}

    def stored_pairs(self, *fields, **filters):
        """These fields of the current pairs, by their segments' names."""
        rows = Pair.objects.filter(project=self.project, **filters)
        rows = rows.values_list("a__document__side", "a__name", "b__name", *fields)
        return {in_order(side, a, b): rest[0] if len(rest) == 1 else rest for side, a, b, *rest in rows}


def in_order(side_of_a, a, b):
    return (a, b) if side_of_a == SIDES[0] else (b, a)


def ends_of(shown):
    return shown["a"]["name"], shown["b"]["name"]


def code_of(response):
    """None unless the request was refused."""
    return response.json()["error"]["code"] if response.status_code >= 400 else None
