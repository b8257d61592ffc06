"""The operations of the review and the releases, each through the API and in the reference model."""

import hashlib
from functools import partial
from itertools import count
from uuid import uuid4

from django.utils import timezone

from annotation.models import ReviewedGroup, TaskSlot
from tests.model.reference import review
from tests.model.reference.pairs import POSITIVE
from tests.model.site import JUDGES, LEAD, code_of

QUESTIONS = [
    {"name": "Tone", "kind": "choice", "options": ["Plain", "Formal"]},
    {"name": "Meaning", "kind": "rating"},
]


class Reviewers:
    def __init__(self, team):
        self.team, self.site, self.model = team, team.site, team.model
        # What people's browsers know: the ids of the groups that they were shown.
        self.shown, self._sequence = {person: {} for person in JUDGES}, count(1)

    def start(self):
        if self.model.groups is None and not self.model.archived:
            self.site.post(LEAD, "api-schemes", questions=QUESTIONS)
            self.team.agree(
                LEAD, self.site.post(LEAD, "api-review"), lambda: setattr(self.model, "groups", {})
            )
        return self.model.groups is not None

    def _groups_by_id(self):
        names = {segment.pk: name for name, segment in self.team.segments.items()}
        rows = ReviewedGroup.objects.values_list("task", "links")
        return {
            pk: self.model.groups[frozenset((names[a], names[b]) for a, b in links)] for pk, links in rows
        }

    def fetch(self, person):
        reply, batch = self.site.post(person, "api-review-queue", count=50), []
        if self.team.agree(
            person, reply, lambda: batch.extend(review.fetch(self.model, person)), while_archived=True
        ):
            known = self._groups_by_id()
            assert {known[pk] for pk in reply.json()["held"]} == set(batch)
            self.shown[person] |= {known[pk]: pk for pk in reply.json()["held"]}
        return sorted(batch, key=lambda group: sorted(group.links))

    def answer(self, person, group, said):
        values = dict(zip(("tone", "meaning"), said, strict=True)) if isinstance(said, tuple) else None
        body = {"task": self.shown[person][group], "uuid": str(uuid4()), "sequence": next(self._sequence)}
        body |= {"values": values, "wrong": said == review.WRONG}
        reply = self.site.post(person, "api-review-answers", **body)
        if self.team.agree(person, reply, partial(review.answer, self.model, person, group, said)):
            again = self.site.post(person, "api-review-answers", **body)
            assert (again.status_code, again.json()) == (200, reply.json()), "Sent twice, it is one."

    def expire(self):
        TaskSlot.objects.update(expires_at=timezone.now())
        for group in self.model.groups.values():
            group.holders.clear()

    def look(self, person):
        reply = self.site.request(person, "get", "api-review-figures")
        self.team.agree(person, reply, partial(review.look, self.model, person), while_archived=True)

    def decide(self, group, tone, *, undone):
        (pk,) = (pk for pk, each in self._groups_by_id().items() if each is group)
        reply = self.site.post(LEAD, "api-group-verdicts", task=pk, values={"tone": tone})
        if self.team.agree(LEAD, reply, partial(review.decide, self.model, group, tone)) and undone:
            self.team.agree(
                LEAD, self.site.post(LEAD, "api-undo-group-verdict", reply.json()["id"]), group.verdicts.pop
            )

    def release(self):
        reply = self.site.post(LEAD, "api-releases", name=f"1.{len(self.model.releases)}", text="none")
        self.team.agree(LEAD, reply, partial(review.release, self.model))

    def download(self, person):
        """The first release, whose bytes and checksums hold whatever has happened since."""
        stored, made = self.site.rows(LEAD, "api-releases")[-1], self.model.releases[0]
        file = stored["files"][0]
        reply = self.site.request(person, "get", "api-release-file", stored["id"], file["id"])
        self.team.agree(
            person, reply, partial(review.download, self.model, person, made), while_archived=True
        )
        assert code_of(reply) or hashlib.sha256(reply.body).hexdigest() == file["sha256"]
        changes = self.site.get(LEAD, "api-release-changes", stored["id"])
        now = {pair.ends for pair in self.model.results() if pair.outcome in POSITIVE}
        assert (changes["alignments_added"], changes["alignments_gone"]) == (
            len(now - made.alignments),
            len(made.alignments - now),
        )

    def check(self):
        """The lead sees the complete groups as the links stand today, with the answers that count."""
        if self.model.groups is not None:
            known = self._groups_by_id()
            shown = {
                known[row["id"]]: ({each["reviewer"] for each in row["answers"]}, row["settled"])
                for row in self.site.rows(LEAD, "api-review-results")
            }
            groups = [each for each in self.model.groups.values() if each.is_complete and not each.outdated]
            assert shown == {each: (set(each.values), each.settled) for each in groups}
