"""Invented work with one of everything, done through the first release's API. Only make.py runs this."""

import io
import itertools
import json
import uuid
from datetime import timedelta
from pathlib import Path

from annotation.ranking.refits import start_refit
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from annotation.models import Assignment
from corpora.models import Project
from jobs.running import run_ready_jobs

PASSWORD = "correct horse battery"
_REPORTS = sorted(Path("monalign/sample/reports").iterdir())[:7]
DOCUMENTS = {
    f"{'flood' if place < 4 else 'aftermath'}/{path.name}": path.read_bytes()
    for place, path in enumerate(_REPORTS)
}
_REWRITES = {
    "original/bruecke.txt": "Die Brücke wurde gesperrt. Der Verkehr wird über die Fähre umgeleitet.".encode(),
    "einfach/bruecke.txt": "Die Brücke wurde gesperrt. Alle Autos nehmen jetzt die Fähre.".encode(),
}
_sequence = itertools.count(1)


def _file(name, content):
    file = io.BytesIO(content)
    file.name = name
    return file


class Account:
    """An address without a leading slash lies under the project that was last made or joined."""

    def __init__(self, name, admin=False):
        User.objects.create_user(name, f"{name}@example.org", PASSWORD, is_staff=admin, is_superuser=admin)
        self.name, self.client, self.project = name, Client(), None
        assert self.client.post(reverse("login"), {"username": name, "password": PASSWORD}).status_code == 302
        self.token = self.post("/me/tokens/", name="script")["secret"]

    def send(self, method, address, data=None, **options):
        path = address if address.startswith("/") else f"/projects/{self.project}/{address}"
        response = getattr(self.client, method)(f"/api/v1{path}", data, **options)
        assert response.status_code < 300, (path, response.text)
        return response.getvalue() if response.streaming or not response.content else response.json()

    def get(self, address):
        return self.send("get", address)

    def rows(self, address):
        return self.get(address)["results"]

    def post(self, address, verb="post", /, **body):
        return self.send(verb, address, body, content_type="application/json")

    def run(self, address, **body):
        reply = self.post(address, **body)
        run_ready_jobs()
        return reply

    def create(self, **settings):
        self.project = self.post("/projects/", **settings)["id"]

    def invite(self, role="annotator"):
        return self.post("invitations/", role=role)["token"]

    def admit(self, other, role="annotator"):
        other.post(f"/join/{self.invite(role)}/")
        other.project = self.project

    def upload(self, files, preview=False, **options):
        sent = [_file("file", content) for content in files.values()]
        body = {"files": sent, "paths": list(files), "preview": preview, "options": json.dumps(options)}
        return self.send("post", "uploads/", body)

    def import_table(self, kind, rows, preview=False, **options):
        file = _file(f"{kind}.tsv", "".join("\t".join(row) + "\n" for row in rows).encode())
        body = {"kind": kind, "file": file, "preview": preview, "options": json.dumps(options)}
        return self.send("post", "imports/", body)

    def reserve(self, count):
        return self.post("queue/", count=count)["held"]

    def vote(self, pair, label, **fields):
        body = {"pair": pair, "label": label, "uuid": str(uuid.uuid4()), "sequence": next(_sequence)}
        self.last_vote = body | {"duration_ms": 4000 + 100 * pair, "guidelines_version": 1} | fields
        return self.post("votes/", **self.last_vote)

    def judge(self, labels, **fields):
        pairs = self.reserve(len(labels))[: len(labels)]
        for pair, label in zip(pairs, labels, strict=True):
            self.vote(pair, label, **fields)
        return pairs


class Scenario:
    """`notes` says what the tests need to know, such as which pairs were left in whose hands."""

    def __init__(self):
        self.people = {name: Account(name) for name in ("lead", "ann", "ben", "cat", "dan", "gil")}
        self.people["admin"] = Account("admin", admin=True)
        self.lead, self.ann, self.ben, self.cat, self.dan, self.gil, self.admin = self.people.values()
        self.notes = {"password": PASSWORD}

    def work(self):
        self._archived_project()
        self._corpus()
        self._votes()
        self._verdicts()
        self._set_aside()
        self._side_by_side()
        self._imports()
        self._steering()
        self._open_work()

    def _archived_project(self):
        lead = self.lead
        lead.create(name="Brücke", language="de", unit="sentence", annotates=True)
        lead.admit(self.ann)
        lead.upload(_REWRITES, folders="sides", first_side="original")
        run_ready_jobs()
        lead.run("rankings/", method="svsm", scope="cross-side", min_words=0, accepts_identical=True)
        lead.run("selections/", count=4)
        lead.judge(["similar"])
        self.ann.judge(["similar"])
        lead.post("", "patch", archived=True)
        self.notes["archived"] = lead.project

    def _corpus(self):
        lead = self.lead
        lead.create(name="Storm", with_partial=True, annotates=False, guidelines="The same news? 今天 😀")
        lead.admit(self.ann, "lead")
        for person in (self.ben, self.cat, self.dan, self.gil):
            lead.admit(person)
        self.notes["project"] = self.admin.project = lead.project
        lead.upload(DOCUMENTS, folders="topics")
        run_ready_jobs()
        self.topics = {row["name"]: row["id"] for row in lead.rows("topics/")}
        self.flood = [row["id"] for row in lead.rows(f"documents/?topic={self.topics['flood']}")]
        self.segments = [lead.rows(f"segments/?document={document}") for document in self.flood]
        tags = [{"name": "Figures differ", "key": "D"}, {"name": "Quotation", "key": "Q"}]
        self.tags = [tag["code"] for tag in lead.post("labels/", tags=tags)["tags"]]
        lead.run("rankings/", method="adaptive", scope="cross-document", min_words=0)
        lead.run("selections/", count=70)

    def _votes(self):
        ann, ben, cat = self.ann, self.ben, self.cat
        (late,) = cat.reserve(1)
        Assignment.objects.reserved().update(expires_at=timezone.now() - timedelta(seconds=1))
        self.pairs = ann.judge(["similar"] * 12 + ["partial"] * 2 + ["not"] * 10)
        labels = ["similar"] * 8 + ["not", "not", "unsure", "partial", "partial", "similar"] + ["not"] * 10
        given = dict(zip(self.pairs, labels, strict=True))
        for pair in ben.reserve(len(given)):
            ben.vote(pair, given[pair], tags=self.tags[:1] if given[pair] == "similar" else [])
        assert cat.vote(late, "not", note="Too late.")["surplus"]
        ben.vote(self.pairs[14], None)
        ben.vote(self.pairs[14], "not", note='=On second thoughts,\t"no".\nReally.')
        ben.vote(self.pairs[15], "similar")
        ben.reserve(1)
        run_ready_jobs()

    def _verdicts(self):
        lead, pairs = self.lead, self.pairs
        lead.post("verdicts/", pair=pairs[8], label="similar", kind="adjudicated", reason="The same figures.")
        undone = lead.post("verdicts/", pair=pairs[9], label="not", kind="adjudicated")
        lead.post(f"verdicts/{undone['id']}/undo/")
        self.ann.post("verdicts/", pair=pairs[10], label="partial", kind="joint")
        self.ben.post(f"pairs/{pairs[11]}/discussion/", uuid=str(uuid.uuid4()), text="Only half is <shared>.")
        self.ben.post(f"pairs/{pairs[11]}/proposal/", uuid=str(uuid.uuid4()), label="partial")
        lead.post("guidelines/", text="The same news, in any words? 今天 😀", summary="Wider.", based_on=1)
        lead.post("guidelines/examples/", pair=pairs[0], explanation="A plain case.")
        unpinned = lead.post("guidelines/examples/", pair=pairs[1])
        lead.post(f"guidelines/examples/{unpinned['id']}/unpin/")
        self.ben.post("guidelines/read/", version=2)
        self.notes |= {"disputed": pairs[9], "discussed": pairs[11]}

    def _set_aside(self):
        lead = self.lead
        self.dan.judge(["similar"] * 3, duration_ms=200)
        (dan,) = [row["id"] for row in lead.rows("annotators/") if row["name"] == "dan"]
        lead.post(f"annotators/{dan}/set-aside/", reason="Too quick.", votes=3)
        (member,) = [row["id"] for row in lead.rows("members/") if row["username"] == "dan"]
        lead.post(f"members/{member}/", "delete")

    def _side_by_side(self):
        def link(person, other, *places):
            address = f"side-by-side/{self.flood[0]}/{self.flood[other]}/"
            partners = {a: [{"segment": self.segments[other][b]["id"]}] for a, b in places}
            choices = [
                {"segment": segment["id"], "partners": partners.get(place, [])}
                for place, segment in enumerate(self.segments[0])
            ]
            return address, person.post(f"{address}choices/", choices=choices)["revision"]

        for person, other, places in [
            (self.ben, 1, [(1, 1), (2, 4)]),
            (self.cat, 1, [(1, 1), (3, 2)]),
            (self.cat, 2, [(1, 5)]),
        ]:
            address, revision = link(person, other, *places)
            person.run(f"{address}finish/", revision=revision)
        self.notes["draft"], _ = link(self.gil, 2, (1, 5), (2, 2))
        self.ben.post("proposed-pairs/", a=self.segments[2][3]["id"], b=self.segments[3][6]["id"])

    def _imports(self):
        def ends(a, b):
            return self.segments[1][a]["name"], self.segments[3][b]["name"]

        lead, votes, gold = self.lead, ("a", "b", "annotator", "label"), ("a", "b", "label")
        for kind, rows, settle in [
            ("pairs", [("text_a", "text_b", "score"), ("The tide rose.", "The sea came up.", "0.7")], None),
            ("votes", [votes, (*ends(0, 5), "eve", "yes"), (*ends(0, 5), "fay", "yes")], "as-they-are"),
            ("votes", [votes, (*ends(0, 6), "eve", "yes"), (*ends(0, 6), "fay", "no")], "as-they-are"),
            ("votes", [votes, (*ends(1, 5), "eve", "no")], "afresh"),
            ("gold", [gold, (*ends(2, 5), "similar"), (*ends(2, 6), "not")], "as-they-are"),
            ("gold", [gold, (*ends(3, 5), "similar")], "afresh"),
        ]:
            started = lead.import_table(kind, rows, **({"settle": settle} if settle else {}))
            run_ready_jobs()
            assert lead.get(f"imports/{started['id']}/")["state"] == "imported"

    def _steering(self):
        lead = self.lead
        lead.run("summary-jobs/", source="every-topic")
        lead.run("rankings/", method="adaptive", scope="cross-document", min_words=0)
        lead.run("selections/", count=15)
        closed = lead.run("calibration/", size=3)
        for person in (self.ann, self.ben, self.cat):
            person.judge(["similar", "not", "not" if person is self.cat else "similar"])
        lead.run(f"calibration/{closed['id']}/close/")
        lead.run("pilots/")
        lead.run("audits/", size=10)
        for person in (self.ann, self.cat):
            person.judge(["not", "not", "similar", "not"])
        last = [document[-1] for document in self.segments]
        lead.run(f"segments/{last[2]['id']}/recut/", action="split", at=[last[2]["text"].index(" ", 30)])
        lead.run(f"segments/{self.segments[2][1]['id']}/recut/", action="exclude")
        self.ben.post(f"segments/{last[1]['id']}/flag/", note="Two thoughts in one.")
        lead.post("restricted-documents/", documents=self.flood[3:], restricted=True)
        ids = {row["name"]: row["id"] for row in lead.rows("annotators/")}
        give = [{"topic": self.topics["aftermath"], "annotators": [ids["ann"], ids["ben"]]}]
        lead.run("topics/plan/", give=give, first=[self.topics["flood"]])

    def _open_work(self):
        lead, cat = self.lead, self.cat
        changeable, retracted = cat.judge(["similar", "not"])
        cat.vote(retracted, None)
        self.notes |= {"changeable": changeable, "last_vote": cat.last_vote}
        self.notes["round"] = lead.run("calibration/", size=3)["id"]
        self.ann.judge(["similar"])
        cat.post("queue/put-off/", pair=cat.reserve(4)[0])
        self.notes["held"] = {person.name: person.reserve(6) for person in (self.ben, cat)}
        self.notes["invitation"] = lead.invite()
        preview = lead.upload({"late.txt": b"The wall is mended.\n\nThe ferry runs."}, True, topic="later")
        table = lead.import_table("pairs", [("text_a", "text_b"), ("It rained.", "Rain fell.")], True)
        self.notes["previews"] = [f"uploads/{preview['id']}/", f"imports/{table['id']}/"]
        run_ready_jobs()

    def queue_jobs(self, project_file):
        """None of these has begun when the server is upgraded."""

        lead, project = self.lead, Project.objects.get(pk=self.lead.project)
        start_refit(project, project.rankings.current())
        lead.post("selections/", count=5)
        lead.post("summary-jobs/", source="topic", topic="flood")
        lead.upload({"queued.txt": b"The school opens on Monday."}, topic="queued")
        lead.import_table("gold", [("text_a", "text_b"), ("The pumps ran.", "Pumps were running.")])
        self.admin.send("post", "/arrivals/", {"file": _file("storm.monalign", project_file)})
