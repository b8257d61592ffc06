"""A project's state, and what follows by itself from any change to it."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import product

from tests.model.reference.pairs import DISPUTED, NOT, POSITIVE, Pair, Vote


class Refusal(Exception):
    """Its arguments are the error codes that apply. The product may give any one of them."""


def refuse_if(**reasons):
    if codes := [code for code, applies in reasons.items() if applies]:
        raise Refusal(*codes)


@dataclass
class Submission:
    """One person's judgment of many pairs at once: these links, and `not` for the rest that it covers."""

    links: dict
    covers: set
    set_aside: bool = False
    # How many had finished when its author last opened the results.
    finishers_seen: int = 0
    # Who has opened the results since it was made.
    readers: set = field(default_factory=set)


@dataclass
class Project:
    # By topic, the names of the current segments of its two documents.
    documents: dict
    judges: set
    leads: set
    # The product decides which pairs are in the share that gets a second vote.
    is_in_share: object
    votes_needed: int = 2
    double_percent: int = 0
    pairs: dict = field(default_factory=dict)
    # By topic and person. Submissions are in the order of their first finish.
    drafts: dict = field(default_factory=dict)
    submissions: dict = field(default_factory=dict)
    # Each topic and person who saw its links in the results, before a submission was set aside.
    saw_links: set = field(default_factory=set)
    given_to: dict = field(default_factory=dict)
    round: object = None
    # By their place in the product's list, those that have not been restored.
    set_asides: dict = field(default_factory=dict)
    # Each person and topic whose predictions they have opened, and the links of the latest check.
    opened: set = field(default_factory=set)
    sampled_links: list = field(default_factory=list)
    # By their links, once a review has been started.
    groups: dict | None = None
    releases: list = field(default_factory=list)
    # While it is archived: who held which pair then, and the labels that counted.
    archived: bool = False
    in_hand: set = field(default_factory=set)
    labels_when_archived: dict = field(default_factory=dict)

    @property
    def people_needed(self):
        return self.votes_needed + bool(self.double_percent)

    def wanted_for(self, ends):
        return self.votes_needed + bool(self.double_percent and self.is_in_share(ends))

    def every_ends(self, topic=None):
        return [
            ends for name in ([topic] if topic else self.documents) for ends in product(*self.documents[name])
        ]

    def current(self, topic=None):
        pairs = (pair for _ends, pair in sorted(self.pairs.items()))
        return [pair for pair in pairs if not pair.retired and topic in (None, pair.topic)]

    def results(self):
        return [pair for pair in self.current() if pair.is_complete]

    def add_pair(self, ends, origin, needed=None):
        if ends not in self.pairs:
            (topic,) = (name for name in self.documents if ends in self.every_ends(name))
            self.pairs[ends] = Pair(ends, topic, origin, needed or self.wanted_for(ends))
            self.pairs[ends].exposed |= {person for name, person in self.saw_links if name == topic}
        return self.pairs[ends]

    def is_barred(self, person, pair):
        people = self.given_to.get(pair.topic)
        return bool(people) and person not in people and not pair.in_open_round

    def available_to(self, person):
        return [
            pair for pair in self.current() if pair.has_room_for(person) and not self.is_barred(person, pair)
        ]

    def held_by(self, person):
        return [pair for pair in self.current() if person in pair.holders]

    def progress_of(self, person):
        votes = [pair.votes[person] for pair in self.pairs.values() if person in pair.votes]
        left = len(self.held_by(person)) + len(self.available_to(person))
        return {"judged": sum(vote.way == "queue" for vote in votes), "left": left}

    def finishers(self, topic):
        """The submissions that count, by person."""
        submitted = self.submissions.items()
        return {person: each for (name, person), each in submitted if name == topic and not each.set_aside}

    def first_finishers(self, topic):
        """Empty until they are enough."""
        first = dict(list(self.finishers(topic).items())[: self.people_needed])
        return first if len(first) == self.people_needed else {}

    def covered_by_all(self, topic):
        first = self.first_finishers(topic).values()
        return [
            ends for ends in self.every_ends(topic) if first and all(ends in each.covers for each in first)
        ]

    def look_at_results(self, person):
        for pair in self.results():
            pair.exposed.add(person)
            pair.known_to.add(person)
        finishers = Counter(topic for topic, _person in self.submissions)
        for (topic, author), submission in self.submissions.items():
            submission.readers.add(person)
            if author == person:
                submission.finishers_seen = finishers[topic]

    def look_at_examples(self, person):
        for pair in self.results():
            if pair.pinned and pair.outcome != DISPUTED:
                pair.exposed.add(person)

    def settle(self):
        """Follows every operation, so that none of them has to remember what it sets off."""
        for pair in [] if self.archived else self.current():
            pair.release(set(pair.holders) - self.judges)
        for topic in self.documents:
            self._make_linked_pairs(topic)
        # A round's slots depend on the votes that submissions cast, and the other way round.
        for _turn in range(2):
            self._apply_submissions()
            if self.round and self.round.is_open:
                self._keep_round_up()
        self._apply_submissions()
        for pair in self.pairs.values():
            if not pair.is_complete:
                pair.reopen()

    def close_round(self):
        for pair in self._open_in_round():
            pair.release(pair.holders)
            pair.needed = max(len(pair.slots), self.round.usual_votes)
            pair.round = pair.round if pair.slots else None
        self.round.is_open = False

    def _open_in_round(self):
        return [pair for pair in self.current() if pair.round is self.round and not pair.is_complete]

    def _keep_round_up(self):
        present, owed = self.round.participants & self.judges, 0
        for pair in self._open_in_round():
            pair.release(set(pair.holders) - present)
            seated = set(pair.slots) | (present - pair.exposed - pair.barred)
            pair.needed = max(len(seated), self.round.usual_votes)
            owed += len(seated) - len(pair.votes)
        if not owed:
            self.close_round()

    def _make_linked_pairs(self, topic):
        for ends in self.covered_by_all(topic):
            if any(ends in each.links for each in self.first_finishers(topic).values()):
                self.add_pair(ends, "linked", self.people_needed)

    def _apply_submissions(self):
        for pair in self.current():
            for person, submission in self.finishers(pair.topic).items():
                if pair.ends in submission.covers and pair.has_room_for(person):
                    pair.count(Vote(person, submission.links.get(pair.ends, NOT), way="side by side"))


def count_outcomes(pairs):
    outcomes = Counter(pair.outcome for pair in pairs)
    aligned = sum(outcomes[label] for label in POSITIVE)
    return {
        "complete": len(pairs),
        "aligned": aligned,
        "rejected": outcomes[NOT],
        "disputed": outcomes[DISPUTED],
    }
