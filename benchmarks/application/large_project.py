"""A project a month into its work. The passages are real; its pairs and votes are drawn at random."""

from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from django.db import transaction
from django.utils import timezone

from annotation.core.pair_ids import give_ids
from annotation.labels import DISPUTED, NOT, SIMILAR, outcome_of, write_summary
from annotation.models import Annotator, Assignment, Pair, Ranking, SettledBy, Vote
from corpora.models import Project
from corpora.projects import create_project
from tests.monalign.route_world import arguments_in
from tests.support.people import Person

CROWD = 10
# A pair's second passage is one of this many that follow the first, so that pairs share passages.
_REACH = 40
_BATCH = 2000


class LargeProject:
    """It begins as the news reports, ranked by `adaptive`, with one of everything that has a page."""

    def __init__(self, data: Path) -> None:
        self.project: Project = create_project(lead=None, name="Newswire")
        self.lead, self.admin = Person("lead", self.project, "lead"), Person("admin", admin=True)
        self.crowd = [Person(f"annotator{number}", self.project, "annotator") for number in range(CROWD)]
        self.lead.upload({file.name: file.read_bytes() for file in (data / "wikinews-gm").iterdir()})
        self.lead.rank(Ranking.LEARNING_METHOD)
        self.lead.select(count=30)
        self.arguments = arguments_in(self.project, self.lead, *self.crowd[:2])
        self._chance, self._drawn = Random(1), set[tuple[int, int]]()

    @transaction.atomic
    def add_pairs(self, *, complete: int, begun: int = 0, waiting: int = 0) -> None:
        """In the latest topic. Those begun have one of their two votes."""
        project, size = self.project, complete + begun + waiting
        topic, selection = project.topics.latest("pk"), project.rankings.current().selections.earliest("pk")
        judges = [Annotator.objects.of(person.member).pk for person in (self.lead, *self.crowd)]
        first, pairs, votes = project.pairs.last_position() + 1, [], []
        for place, (a, b) in enumerate(self._draw(topic.pk, size)):
            needed = 2 if place < complete else int(place < complete + begun)
            earliness = 1 - place / (complete + begun)
            given = self._labels(self._chance.sample(judges, needed), earliness)
            when = timezone.now() - timedelta(days=30) * earliness
            if given:
                # The first release drew a position here, and --against needs the same draws in both.
                self._chance.randrange(2**40)
            pair = Pair(project=project, topic=topic, a_id=a, b_id=b, selection=selection, method="blend")
            pair.score, pair.rank, pair.position = 1 - place / size, first + place, first + place
            _settle(pair, given, when)
            pairs.append(pair)
            votes += [(pair, slot, *vote, when) for slot, vote in enumerate(given.items())]
        give_ids(pairs)
        Pair.objects.bulk_create(pairs, _BATCH)
        self._store(votes)
        project.annotators.update(results_seen_at=timezone.now())
        # As if the last refit had seen them all.
        latest, labels = Vote.objects.latest("pk").pk, project.pairs.exclude(settled_by="").count()
        project.rankings.update(refit_after_vote=latest, refit_labels=labels)

    def _draw(self, topic_id: int, size: int) -> list[tuple[int, int]]:
        segments = self.project.segments.filter(document__topic=topic_id).order_by("pk")
        rows, drawn = list(segments.values_list("pk", "document")), []
        while len(drawn) < size:
            place = self._chance.randrange(len(rows) - _REACH)
            (a, one), (b, other) = rows[place], rows[place + self._chance.randint(1, _REACH)]
            if one != other and (a, b) not in self._drawn:
                self._drawn.add((a, b))
                drawn.append((a, b))
        return drawn

    def _labels(self, authors: list[int], earliness: float) -> dict[int, str]:
        """Early pairs match more often, and one vote in twenty is wrong."""
        matches = self._chance.random() < 0.4 * earliness
        return {author: SIMILAR if matches != (self._chance.random() < 0.05) else NOT for author in authors}

    def _store(self, given: list[tuple[Pair, int, int, str, datetime]]) -> None:
        votes, slots = [], []
        for pair, slot, author, label, when in given:
            vote = Vote(pair=pair, author_id=author, label=label, created_at=when, sequence=1)
            vote.guidelines_version, vote.duration_ms = 1, round(self._chance.lognormvariate(8.5, 0.8))
            votes.append(vote)
            slots.append(Assignment(pair=pair, annotator_id=author, slot=slot, vote=vote))
        Vote.objects.bulk_create(votes, _BATCH)
        Assignment.objects.bulk_create(slots, _BATCH)


def _settle(pair: Pair, given: dict[int, str], when: datetime) -> None:
    pair.begun, pair.free_slots = bool(given), 2 - len(given)
    if not pair.free_slots:
        pair.completed_at, pair.ballot = when, write_summary(given.items())
        pair.outcome = outcome_of(given.values())
        pair.settled_by = "" if pair.outcome == DISPUTED else SettledBy.VOTES
