"""Who has done and has left how much, and who waits on whom. None of it tells of a label."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise

from django.db.models import (
    Case,
    Count,
    Exists,
    F,
    IntegerField,
    Max,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Sum,
    When,
)
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.core.eligibility import judges_of, open_rounds, people_by_topic
from annotation.models import Annotator, Assignment, Pair, Sighting, Vote
from annotation.reports.statistics.forecast import LOOK_BACK, STRETCHES, Forecast, forecast
from corpora.models import Project

# No topic has this id.
_ROUND = 0


@dataclass
class Worker:
    id: int
    name: str
    judged: int = 0
    # The pairs that they could still be given. Others may get to some of them first.
    left: int = 0
    last_vote_at: datetime | None = None
    # By name: how many of the open pairs that this person has judged that one holds, or could take.
    waits_on: dict[str, int] = field(default_factory=dict)

    @property
    def waiting_most(self) -> list[tuple[str, int]]:
        return list(self.waits_on.items())[:3]


@dataclass(frozen=True)
class Workload:
    people: list[Worker]
    votes_to_go: int
    # The topics with pairs to give out that have fewer people than those pairs need votes.
    short_handed_topics: int
    forecast: Forecast

    @property
    def is_stuck(self) -> bool:
        return self.votes_to_go > 0 and not any(person.left for person in self.people)


def workload_of(project: Project) -> Workload:
    people = {judge.pk: Worker(judge.pk, judge.name) for judge in judges_of(project)}
    offer = _Offer(project, set(people))
    for person in people.values():
        person.left = offer.left_for(person.id)
        waits = {other.name: offer.waits(person.id, other.id) for other in people.values() if other != person}
        person.waits_on = dict((+Counter(waits)).most_common())
    since, now, recent = _add_activity(people)
    left = [person.left for person in people.values()]
    expected = forecast(since=since, now=now, recent=recent, left=left, remaining=offer.votes_to_go)
    return Workload(list(people.values()), offer.votes_to_go, offer.short_handed, expected)


def _counts(rows: QuerySet, *by: str) -> list[tuple]:
    return list(rows.order_by().values_list(*by).annotate(count=Count("*")))


class _Offer:
    """The open slots, counted by topic and person. An open calibration round counts as a topic of its own."""

    def __init__(self, project: Project, judges: set[int]) -> None:
        self._given, self._judges = people_by_topic(project), judges
        self._round = open_rounds(project.pk).first()
        if self._round:
            self._given[_ROUND] = set(self._round.participants.values_list("pk", flat=True))
        with_room = Pair.objects.filter(project=project, free_slots__gt=0)
        lots = with_room.values(lot=self._lot(""))
        lots = lots.annotate(count=Count("*"), free=Sum("free_slots"), needed=Max("votes_needed"))
        self._free, self.votes_to_go, self._most_needed, short = Counter[int](), 0, 0, set()
        for topic, count, free, needed in lots.values_list("lot", "count", "free", "needed"):
            self._free[topic] = count
            self.votes_to_go += free
            self._most_needed = max(self._most_needed, needed)
            if topic in self._given and len(self._given[topic] & judges) < needed:
                short.add(topic)
        self.short_handed = len(short - {_ROUND})
        self._count_slots(project)

    def _lot(self, through: str) -> Case | F:
        topic = F(f"{through}topic")
        in_round = When(Q(**{f"{through}calibration": self._round}), then=_ROUND)
        return Case(in_round, default=topic, output_field=IntegerField()) if self._round else topic

    def _count_slots(self, project: Project) -> None:
        lot = self._lot("pair__")
        slots = Assignment.objects.filter(
            pair__project=project, pair__free_slots__gt=0, pair__retired=False, pair__begun__in=[True]
        ).annotate(lot=lot)
        seen = Sighting.objects.filter(
            annotator__in=self._judges, pair__free_slots__gt=0, pair__retired=False
        ).annotate(lot=lot)
        seen = seen.exclude(
            Exists(Assignment.objects.filter(pair=OuterRef("pair"), annotator=OuterRef("annotator")))
        )
        reserved = Assignment.objects.reserved().filter(
            annotator__in=project.annotators.all(), pair__retired=False
        )
        self._held = dict(_counts(reserved, "annotator"))
        self.votes_to_go += sum(self._held.values())

        self._voted: dict[int, Counter] = {pk: Counter() for pk in self._judges}
        self._spent = Counter[int]()
        is_cast = Case(When(expires_at=None, then=1), default=0)
        for pk, topic, cast, count in _counts(slots.annotate(cast=is_cast), "annotator", "lot", "cast"):
            self._spent[pk] += count * self._may(pk, topic)
            if cast and pk in self._judges:
                self._voted[pk][topic] += count
        for pk, topic, count in _counts(seen, "annotator", "lot"):
            self._spent[pk] += count * self._may(pk, topic)

        # By (voter, other): the corrections for pairs in which the other has a part already.
        self._shared = Counter[tuple[int, int]]()
        crowded = slots.filter(pair__votes_needed__gt=F("pair__free_slots") + 1)
        for rows in (crowded, seen) if self._most_needed > 2 else (seen,):
            for voter, pk, topic, count in _counts(_with_voter(rows), "voter", "annotator", "lot"):
                self._shared[voter, pk] -= count * self._may(pk, topic)
        for voter, pk, count in _counts(_with_voter(reserved), "voter", "annotator"):
            self._shared[voter, pk] += count

    def _may(self, annotator_id: int, topic_id: int) -> bool:
        return topic_id not in self._given or annotator_id in self._given[topic_id]

    def _within_reach(self, annotator_id: int, by_topic: Counter) -> int:
        return sum(count for topic, count in by_topic.items() if self._may(annotator_id, topic))

    def left_for(self, pk: int) -> int:
        return self._within_reach(pk, self._free) - self._spent[pk] + self._held.get(pk, 0)

    def waits(self, voter: int, other: int) -> int:
        return self._within_reach(other, self._voted[voter]) + self._shared[voter, other]


def _with_voter(rows: QuerySet) -> QuerySet:
    """A row for each vote on the row's pair."""
    return rows.filter(pair__assignments__vote__isnull=False).annotate(
        voter=F("pair__assignments__annotator")
    )


def _add_activity(people: dict[int, Worker]) -> tuple[datetime, datetime, list[list[int]]]:
    """Notes each one's totals, and gives the time looked back on, with their votes in each stretch of it."""
    now, annotators = timezone.now(), Annotator.objects.filter(pk__in=people)
    votes = Vote.objects.filter(author=OuterRef("pk"))
    times = votes.values("created_at")
    # How many votes a finish cast depends on what the others linked, so those are in nobody's own count.
    carried = votes.filter(side_by_side=True, assignment__isnull=False)
    totals = annotators.values_list("pk").annotate(
        first=Subquery(times.filter(created_at__gte=now - LOOK_BACK).order_by("created_at")[:1]),
        last=Subquery(times.filter(side_by_side=False).order_by("-created_at")[:1]),
        earlier=Exists(votes.filter(created_at__lt=now - LOOK_BACK)),
        judged=_total(Assignment.objects.voted().filter(annotator=OuterRef("pk")), "annotator", Count("*"))
        - _total(carried, "author", Count("*")),
    )
    since = now
    for pk, first, last, earlier, judged in totals:
        people[pk].judged, people[pk].last_vote_at = judged, last
        since = min(since, now - LOOK_BACK if earlier else first or now)
    edges = [since + (now - since) * step / STRETCHES for step in range(STRETCHES + 1)]
    # A retraction takes a vote away again.
    net = Sum(Case(When(Q(label=""), then=-1), default=1))
    stretches = [
        _total(votes.filter(created_at__gte=start, created_at__lt=end), "author", net)
        for start, end in pairwise(edges)
    ]
    recent = {pk: counts for pk, *counts in annotators.values_list("pk", *stretches)}
    return since, now, [recent[pk] for pk in people]


def _total(rows: QuerySet, person: str, aggregate: Count | Sum) -> Coalesce:
    return Coalesce(Subquery(rows.values(person).annotate(total=aggregate).values("total")), 0)
