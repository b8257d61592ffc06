"""One pair, as the manual describes it. Nothing in this folder imports the product."""

from dataclasses import dataclass, field
from itertools import count

SIMILAR, PARTIAL, NOT, UNSURE, DISPUTED = "similar", "partial", "not", "unsure", "disputed"
POSITIVE = (SIMILAR, PARTIAL)
tick = count().__next__


@dataclass(eq=False)
class Vote:
    author: str
    # None takes the vote before it back.
    label: str | None
    # No two votes from the queue have the same note, so it names a vote wherever one is shown.
    note: str = ""
    way: str = "queue"
    quick: bool = False
    # It reached the server after a later one by its author.
    overtaken: bool = False
    surplus: bool = False
    set_aside: bool = False
    # Its pair has had a verdict since.
    decided: bool = False


@dataclass
class Slot:
    """A reservation, until it has a vote."""

    vote: Vote | None = None
    expired: bool = False
    put_off: bool = False


@dataclass
class Verdict:
    author: str
    # None takes the verdict before it back.
    label: str | None
    kind: str
    reason: str
    set_aside: bool = False
    time: int = field(default_factory=tick)


@dataclass(frozen=True)
class Objection:
    group: object
    author: str
    time: int


@dataclass(eq=False)
class SetAside:
    person: str
    submissions: list
    # By pair: the vote, the verdicts that went with it, and how many verdicts had been given.
    lost: dict = field(default_factory=dict)


@dataclass(eq=False)
class Round:
    participants: set
    usual_votes: int
    is_open: bool = True


@dataclass(eq=False)
class Pair:
    # Its segments' names, the first side's first.
    ends: tuple
    topic: str
    origin: str
    needed: int
    # By person, in the order in which they were taken.
    slots: dict = field(default_factory=dict)
    # Every vote that was acknowledged, and every verdict that was given, whether or not it counts.
    sent: list = field(default_factory=list)
    given: list = field(default_factory=list)
    # The verdicts that have not been undone.
    verdicts: list = field(default_factory=list)
    objections: list = field(default_factory=list)
    imported_votes: dict = field(default_factory=dict)
    gold: str | None = None
    taken_as_imported: bool = False
    # Who could have learnt its votes, ever; and who has fetched it since it last became complete.
    exposed: set = field(default_factory=set)
    known_to: set = field(default_factory=set)
    # The settings aside through which it has stayed complete.
    outlasted: set = field(default_factory=set)
    round: Round | None = None
    begun: bool = False
    audited: bool = False
    # The ids of the checks of precision that hold it, and who may not judge it while any does.
    checks: set = field(default_factory=set)
    barred: set = field(default_factory=set)
    pinned: bool = False
    retired: bool = False

    @property
    def votes(self):
        """Those that count, by author."""
        return {person: slot.vote for person, slot in self.slots.items() if slot.vote}

    @property
    def labels(self):
        return {person: vote.label for person, vote in self.votes.items()}

    @property
    def holders(self):
        return [person for person, slot in self.slots.items() if not slot.vote]

    @property
    def is_complete(self):
        return len(self.votes) >= self.needed or bool(self.verdict)

    @property
    def in_open_round(self):
        return bool(self.round and self.round.is_open)

    @property
    def verdict(self):
        return self.verdicts[-1] if self.verdicts and self.verdicts[-1].label else None

    @property
    def result(self):
        """Its outcome, and how it was settled. An objection disputes an alignment until the next verdict."""
        decided_at = self.verdict.time if self.verdict else -1
        is_objected_to = any(each.time > decided_at for each in self.objections)
        return (DISPUTED, None) if is_objected_to and self._result[0] in POSITIVE else self._result

    @property
    def _result(self):
        if not self.is_complete:
            return None, None
        if self.verdict:
            return self.verdict.label, self.verdict.kind
        if not self.taken_as_imported:
            return _unanimous(self.labels.values(), "votes")
        return _unanimous([self.gold] if self.gold else self.imported_votes.values(), "imported")

    @property
    def outcome(self):
        return self.result[0]

    @property
    def is_withdrawable(self):
        is_wanted = self.begun or self.audited or self.checks or self.gold or self.imported_votes
        return self.origin in ("ranked", "check") and not is_wanted

    def is_final_for(self, person):
        return person in self.exposed | self.barred or (person in self.votes and self.votes[person].decided)

    def has_room_for(self, person):
        if self.retired or self.verdict or person in self.slots or person in self.exposed | self.barred:
            return False
        return len(self.slots) < self.needed and (not self.in_open_round or person in self.round.participants)

    def status_of(self, vote):
        """As in an archive's table of votes."""
        if vote.set_aside:
            return "set-aside"
        if self.votes.get(vote.author) is vote:
            return "retired" if self.retired else "calibration" if self.round else "counted"
        return "retraction" if not vote.label else "surplus" if vote.surplus else "superseded"

    def reserve(self, person):
        self.slots[person], self.begun = Slot(), True

    def count(self, vote):
        """Taking a vote back leaves its author a reservation."""
        self.slots[vote.author], self.begun = Slot(vote if vote.label else None), True
        self.sent.append(vote)

    def keep(self, vote):
        vote.surplus = bool(vote.label)
        self.sent.append(vote)

    def reopen(self):
        self.known_to.clear()
        self.outlasted.clear()

    def follow_verdicts(self):
        """After any change to them. One that was set aside never comes to light."""
        while self.verdicts and self.verdicts[-1].set_aside:
            self.verdicts.pop()
        for vote in self.votes.values():
            vote.decided = True
        if self.verdict:
            self.release(self.holders)

    def release(self, people):
        for person in list(people):
            del self.slots[person]


def _unanimous(labels, way):
    distinct = set(labels)
    return (distinct.pop(), way) if len(distinct) == 1 and UNSURE not in distinct else (DISPUTED, None)
