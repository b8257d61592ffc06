"""Who has done and has left how much, and who waits on whom. None of it tells of a label."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.core.eligibility import judges_of
from annotation.core.openings import Openings
from annotation.models import Annotator, Assignment, Vote
from annotation.reports.statistics.forecast import LOOK_BACK, STRETCHES, Forecast, forecast
from corpora.models import Project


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
    # The open pairs that they have judged, and that need more people than can still take them.
    waits_on_someone_new: int = 0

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
    openings = Openings(project, set(people))
    for person in people.values():
        person.left = openings.left[person.id]
        person.waits_on_someone_new = openings.waits_on_someone_new[person.id]
        waits = {
            other.name: openings.waits[person.id, other.id] for other in people.values() if other != person
        }
        person.waits_on = dict((+Counter(waits)).most_common())
    since, now, recent = _add_activity(people)
    left = [person.left for person in people.values()]
    expected = forecast(since=since, now=now, recent=recent, left=left, remaining=openings.votes_to_go)
    return Workload(list(people.values()), openings.votes_to_go, len(openings.short_handed_topics), expected)


def _add_activity(people: dict[int, Worker]) -> tuple[datetime, datetime, list[list[int]]]:
    """Notes each one's totals, and gives the time looked back on, with their votes in each stretch of it."""
    now, annotators = timezone.now(), Annotator.objects.filter(pk__in=people)
    votes = Vote.objects.filter(author=OuterRef("pk"))
    times = votes.values("created_at")
    # How many votes a submission cast depends on what the others linked, so those are in nobody's own count.
    applied = votes.filter(side_by_side=True, assignment__isnull=False)
    totals = annotators.values_list("pk").annotate(
        first=Subquery(times.filter(created_at__gte=now - LOOK_BACK).order_by("created_at")[:1]),
        last=Subquery(times.filter(side_by_side=False).order_by("-created_at")[:1]),
        earlier=Exists(votes.filter(created_at__lt=now - LOOK_BACK)),
        judged=_total(Assignment.objects.voted().filter(annotator=OuterRef("pk")), "annotator", Count("*"))
        - _total(applied, "author", Count("*")),
    )
    since = now
    for pk, first, last, earlier, judged in totals:
        people[pk].judged, people[pk].last_vote_at = judged, last
        since = min(since, now - LOOK_BACK if earlier else first or now)
    edges = [since + (now - since) * step / STRETCHES for step in range(STRETCHES + 1)]
    # A retraction takes a vote away again.
    net = Sum(Case(When(Q(label=""), then=-1), default=1))
    stretches = [
        _total(votes.filter(created_at__gte=start, created_at__lt=end, set_asides=None), "author", net)
        for start, end in pairwise(edges)
    ]
    recent = {pk: counts for pk, *counts in annotators.values_list("pk", *stretches)}
    return since, now, [recent[pk] for pk in people]


def _total(rows: QuerySet, person: str, aggregate: Count | Sum) -> Coalesce:
    return Coalesce(Subquery(rows.values(person).annotate(total=aggregate).values("total")), 0)
