"""Each operation is done twice, through the API and in the reference model, and the answers must agree."""

from datetime import timedelta
from functools import partial
from itertools import count
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from annotation import models
from annotation.models import Assignment
from tests.model.reference import precision, queue, review, side_by_side, steering
from tests.model.reference.pairs import Verdict, Vote
from tests.model.reference.project import Project, Refusal, refuse_if
from tests.model.site import JUDGES, LEAD, LEADS, code_of, ends_of

# Routes that give results, so that fetching one makes the reader's votes final.
RESULTS = ("api-results", "api-agreement", "api-imported-agreement", "api-links", "api-verdicts")
LEADS_RESULTS = ("api-exports", "api-yield")


class Team:
    def __init__(self, site):
        self.site, self.segments = site, site.segments()
        documents = {
            topic: [
                sorted(name for name, each in self.segments.items() if each.document_id == pk) for pk in ids
            ]
            for topic, ids in site.document_ids.items()
        }
        self.model = Project(documents, set(JUDGES), set(LEADS), is_in_share=self._has_second_vote)
        self._numbers = count(1)
        # What people's browsers know: the ids of the pairs that they were shown, and what they sent.
        self.shown = {person: {} for person in JUDGES}
        self.sent_votes, self.verdict_ids, self.check_id = [], {}, None

    def _has_second_vote(self, ends):
        return self.site.stored_pairs("votes_needed").get(ends, 0) > 1

    def agree(self, person, response, change, *, while_archived=False):
        """Makes the change in the model. Whether both accepted it; if not, both must have refused it."""
        try:
            refuse_if(
                not_found=person not in self.model.judges | {LEAD},
                archived=self.model.archived and not while_archived,
            )
            change()
        except Refusal as refusal:
            assert code_of(response) in refusal.args, f"Expected {refusal.args}, got {response.content}"
            return False
        assert code_of(response) is None, response.content
        self.catch_up()
        return True

    def catch_up(self):
        if self.site.run_jobs():
            self._take_pairs()
        if self.model.round and self.model.round.is_open:
            # The product brings a round up to date when somebody looks.
            self.site.get(LEAD, "api-rounds")
        self.model.settle()
        if self.model.groups is not None:
            # Likewise the review.
            self.site.get(LEAD, "api-review")
            review.follow(self.model)

    def _take_pairs(self):
        steering.take_pairs(self.model, self.site.stored_pairs("origin"))
        for ends in self.site.stored_pairs("pk", audits__isnull=False):
            self.model.pairs[ends].audited = True

    # The queue

    def fetch(self, person, size):
        """The pairs in the person's batch."""
        reply = self.site.post(person, "api-queue", count=size)
        if not self.agree(
            person, reply, lambda: check_batch(self.model, person, size, reply), while_archived=True
        ):
            return []
        self.shown[person] |= {ends_of(pair): pair["id"] for pair in reply.json()["pairs"]}
        return [ends_of(pair) for pair in reply.json()["pairs"]]

    def vote(self, person, ends, label, *, quick=False, overtaken=False):
        number, pair = next(self._numbers), self.model.pairs[ends]
        vote = Vote(person, label, f"note-{number}", quick=quick, overtaken=overtaken)
        body = {"pair": self.shown[person][ends], "label": label, "note": vote.note, "uuid": str(uuid4())}
        # The gaps leave room for the numbers that a submission's votes take.
        body |= {"sequence": 0 if overtaken else number * 1000, "duration_ms": 50 if quick else 9000}
        reply = self.site.post(person, "api-votes", **body)
        # An archived project may refuse whatever loses no judgment. What it acknowledges must hold.
        is_refusable = self.model.archived and not label and code_of(reply) == "archived"
        if self.agree(
            person, reply, partial(queue.cast, self.model, pair, vote), while_archived=not is_refusable
        ):
            assert (reply.status_code, reply.json()["surplus"]) == (201, vote.surplus)
            self.sent_votes.append((person, body, reply.json()))
        return reply

    def resend(self, person, body, first_reply):
        reply = self.site.post(person, "api-votes", **body)
        if self.agree(person, reply, lambda: None, while_archived=True):
            assert (reply.status_code, reply.json()) == (200, first_reply)

    def put_off(self, person, ends, undo=False):
        reply = self.site.post(person, "api-put-off", pair=self.shown[person][ends], undo=undo)
        self.agree(
            person, reply, partial(queue.put_off, self.model.pairs[ends], person, undo), while_archived=True
        )

    def expire(self, person):
        held = Assignment.objects.filter(annotator=self.site.annotator_ids[person], vote=None)
        held.update(expires_at=timezone.now() - timedelta(seconds=1))
        queue.expire(self.model, person)

    def propose(self, person, ends):
        a, b = (self.segments[end].pk for end in ends)
        reply = self.site.post(person, "api-proposed-pairs", a=a, b=b)
        self.agree(person, reply, partial(queue.propose, self.model, person, ends))

    # Side by side

    def choose(self, person, topic, choices):
        body = [
            {
                "segment": self.segments[one].pk,
                "partners": [
                    {"segment": self.segments[other].pk, "label": label} for other, label in partners.items()
                ],
            }
            for one, partners in choices.items()
        ]
        reply = self.site.post(person, "api-choices", *self.site.document_ids[topic], choices=body)
        self.agree(person, reply, partial(side_by_side.choose, self.model, person, topic, choices))

    def finish(self, person, topic, links=None, *, change_votes=True):
        """With `links`, every segment of the first document gets its partners first."""
        if links is not None:
            firsts = self.model.documents[topic][0]
            self.choose(
                person, topic, {one: {b: links[a, b] for a, b in links if a == one} for one in firsts}
            )
        ids = self.site.document_ids[topic]
        seen = self.site.request(person, "get", "api-comparison", *ids)
        revision = 0 if code_of(seen) else seen.json()["work"]["revision"]
        reply = self.site.post(person, "api-finish", *ids, revision=revision, change_votes=change_votes)
        self.agree(person, reply, partial(side_by_side.finish, self.model, person, topic, change_votes))

    def reopen(self, person, topic):
        reply = self.site.post(person, "api-reopen", *self.site.document_ids[topic])
        self.agree(person, reply, partial(side_by_side.reopen, self.model, person, topic))

    # Results and verdicts

    def look(self, person, route):
        arguments = self.site.document_ids["storm"] if route == "api-links" else ()
        query = {"show": "all"} if route == "api-results" else {}
        reply = self.site.request(person, "get", route, *arguments, **query)
        self.agree(person, reply, partial(self.model.look_at_results, person), while_archived=True)

    def show_example(self, person, ends):
        pair = self.model.pairs[ends]
        if not pair.pinned:
            reply = self.site.post(LEAD, "api-examples", pair=self._id_of(ends), explanation="Clear.")
            self.agree(LEAD, reply, lambda: setattr(pair, "pinned", True))
        reply = self.site.request(person, "get", "api-examples")
        self.agree(person, reply, partial(self.model.look_at_examples, person), while_archived=True)

    def decide(self, person, ends, label, kind):
        verdict = Verdict(person, label, kind, f"reason-{next(self._numbers)}")
        body = {"pair": self._id_of(ends), "label": label, "kind": kind, "reason": verdict.reason}
        reply = self.site.post(person, "api-verdicts", **body)
        if self.agree(person, reply, partial(steering.decide, self.model, self.model.pairs[ends], verdict)):
            self.verdict_ids[verdict.reason] = reply.json()["id"]
            assert self.site.post(person, "api-verdicts", **body).json() == reply.json(), (
                "Sent twice, it is one."
            )

    def undo_verdict(self, ends, verdict):
        reply = self.site.post(verdict.author, "api-undo-verdict", self.verdict_ids[verdict.reason])
        self.agree(
            verdict.author, reply, partial(steering.undo_verdict, self.model, self.model.pairs[ends], verdict)
        )

    def _id_of(self, ends):
        known = [ids[ends] for ids in self.shown.values() if ends in ids]
        return known[0] if known else self.site.stored_pairs("pk")[ends]

    # What brings pairs

    def select(self, size):
        """Under the adaptive method, a refit follows."""
        reply = self.site.post(LEAD, "api-selections", count=size)
        if code_of(reply) != "nothing_to_add":
            self.agree(LEAD, reply, lambda: None)

    def rank(self, method):
        self.agree(LEAD, self.site.post(LEAD, "api-rankings", method=method, min_words=0), lambda: None)

    def withdraw(self):
        if self.agree(LEAD, self.site.post(LEAD, "api-withdraw"), self._take_pairs):
            assert not [pair.ends for pair in self.model.current() if pair.is_withdrawable]

    def audit(self, size):
        reply = self.site.post(LEAD, "api-audits", size=size)
        if code_of(reply) == "not_ranked":
            self.rank("adaptive")
            reply = self.site.post(LEAD, "api-audits", size=size)
        is_waiting = any(pair.audited and not pair.is_complete for pair in self.model.current())
        if not (is_waiting and code_of(reply) == "audit_under_way"):
            self.agree(LEAD, reply, lambda: None)

    def align(self):
        self.agree(LEAD, self.site.post(LEAD, "api-automatic"), lambda: None)
        self.site.post(LEAD, "api-automatic-versions", threshold=0.1)

    def check_precision(self, size):
        def start():
            refuse_if(check_under_way=precision.is_under_way(self.model))

        if not self.site.get(LEAD, "api-precision-check-costs").get("results"):
            return
        reply = self.site.post(LEAD, "api-precision-checks", size=size)
        if self.agree(LEAD, reply, start):
            self.check_id = reply.json()["id"]
            drawn = self.site.stored_pairs("checks__is_link", checks__precision_check=self.check_id)
            for ends in drawn:
                self.model.pairs[ends].checks.add(self.check_id)
            self.model.sampled_links = [self.model.pairs[ends] for ends, is_link in drawn.items() if is_link]
            precision.bar_openers(self.model)
            self.catch_up()

    def abandon_check(self):
        reply = self.site.post(LEAD, "api-abandon-check", self.check_id)
        if self.agree(LEAD, reply, partial(precision.abandon, self.model, self.check_id)):
            self.check_id = None

    def open_predictions(self, person, topic):
        documents = self.site.document_ids[topic]
        reply = self.site.request(person, "get", "api-automatic-links", *documents, confirm=True)
        change = partial(precision.open_predictions, self.model, person, topic)
        self.agree(person, reply, change, while_archived=True)

    def import_table(self, kind, settle, rows):
        """`rows` has each pair's labels by annotator. Gold has one, and a table of pairs ignores them."""
        width = {"pairs": 2, "gold": 3, "votes": 4}[kind]
        lines = [("a", "b", "label", "annotator")]
        lines += [(*ends, label, name) for ends, labels in rows.items() for name, label in labels.items()]
        table = SimpleUploadedFile(
            "table.tsv", "".join("\t".join(line[:width]) + "\n" for line in lines).encode()
        )
        reply = self.site.send_files("api-imports", {"settle": settle}, kind=kind, file=table)
        self.site.run_jobs()
        self.agree(LEAD, reply, partial(steering.import_table, self.model, kind, settle, rows))

    # Steering

    def start_round(self, size):
        reply = self.site.post(LEAD, "api-rounds", size=size)
        drawn = {} if code_of(reply) else self.site.stored_pairs("pk", calibration=reply.json()["id"])
        self.agree(LEAD, reply, partial(steering.start_round, self.model, size, drawn))

    def close_round(self):
        reply = self.site.post(LEAD, "api-close-round", self.site.rows(LEAD, "api-rounds")[-1]["id"])
        self.agree(LEAD, reply, self.model.close_round)

    def set_aside(self, person, *, only_quick=False):
        votes = len(steering.to_set_aside(self.model, person, only_quick))
        body = {"only_quick": only_quick, "reason": "Careless.", "votes": votes}
        reply = self.site.post(LEAD, "api-set-aside", self.site.annotator_ids[person], **body)
        number = self.site.get(LEAD, "api-set-asides")["count"] - 1
        self.agree(LEAD, reply, partial(steering.set_aside, self.model, person, only_quick, number))

    def restore(self, number):
        reply = self.site.post(
            LEAD, "api-restore-votes", self.site.rows(LEAD, "api-set-asides")[number]["id"]
        )
        self.agree(LEAD, reply, partial(steering.restore, self.model, number))
        # A verdict that comes back is a new row.
        given = models.Verdict.objects.filter(is_undo=False).order_by("pk")
        self.verdict_ids |= dict(given.values_list("reason", "pk"))

    def change_rule(self, votes, double_percent=0, *, ask_again=False):
        body = {"votes": votes, "double_percent": double_percent, "ask_again": ask_again}
        reply = self.site.post(LEAD, "api-votes-needed", **body)
        self.agree(LEAD, reply, partial(steering.change_rule, self.model, **body))

    def give_topic(self, topic, people, *, in_turn=False):
        given = {
            "topic": self.site.topic_ids[topic],
            "annotators": [self.site.annotator_ids[each] for each in people],
        }
        reply = self.site.post(LEAD, "api-topic-plan", give=[given], in_turn=in_turn)
        self.agree(LEAD, reply, partial(steering.give_topic, self.model, topic, people))

    def resegment(self, action, *old):
        first, last = self.segments[old[0]], self.segments[old[-1]]
        body = {"split": {"at": [len(first.text) // 2]}, "join": {"other": last.pk}}.get(action, {})
        reply = self.site.post(LEAD, "api-recut", first.pk, action=action, **body)
        # An excluded text may lie between two segments.
        if code_of(reply) != "not_adjacent" or last.start - first.end <= len("\n\n"):
            self.segments = self.site.segments()
            new = [each["name"] for each in reply.json().get("results", [])]
            self.agree(LEAD, reply, partial(steering.resegment, self.model, old, new))

    def leave(self, person):
        (member,) = (each for each in self.site.rows(LEAD, "api-members") if each["username"] == person)
        reply = self.site.request(LEAD, "delete", "api-member", member["id"])
        self.agree(LEAD, reply, partial(self.model.judges.remove, person), while_archived=True)

    def come_back(self, person):
        reply = self.site.post(LEAD, "api-invitations", role="lead" if person in LEADS else "annotator")
        if not code_of(reply):
            reply = self.site.people[person].client.post(reverse("api-join", args=[reply.json()["token"]]))
        self.agree(LEAD, reply, partial(self.model.judges.add, person))

    def set_archived(self, archived):
        reply = self.site.request(LEAD, "patch", "api-project", archived=archived)
        self.agree(LEAD, reply, partial(steering.set_archived, self.model, archived), while_archived=True)


def check_batch(model, person, size, response):
    """The product chooses among the pairs that it may put to this person, and the model reserves those."""
    assert response.status_code == 200, response.content
    reply = response.json()
    batch = [model.pairs[ends_of(pair)] for pair in reply["pairs"]]
    assert [pair["id"] for pair in reply["pairs"]] == reply["held"]
    if model.archived:
        assert (batch, reply["empty"]["code"]) == ([], "archived")
        return
    queue.renew(model, person)
    held, available = model.held_by(person), model.available_to(person)
    assert not [pair.ends for pair in batch if pair not in held + available], f"Not to be asked of {person}."
    assert len(batch) == len(set(batch)) >= min(size, len(held + available))
    for pair in set(batch) - set(held):
        pair.reserve(person)
    due = [pair for pair in model.held_by(person) if pair.in_open_round or not pair.slots[person].put_off]
    assert set(batch[: len(due)]) == set(due), "A pair that was put off comes after the others."
    assert batch == sorted(batch, key=lambda pair: not pair.in_open_round), "A round's pairs come first."
    assert reply["progress"] == model.progress_of(person)
    assert bool(reply["empty"]) == (not batch)
