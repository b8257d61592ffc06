"""A project a month into its work. The passages are real; its pairs and votes are drawn at random."""

from datetime import timedelta
from pathlib import Path
from random import Random
from uuid import uuid4

from common.inserts import insert_rows
from django.db import connection, transaction
from django.utils import timezone

from annotation.labels import DISPUTED, NOT, SIMILAR, outcome_of, write_summary
from annotation.models import Annotator, Assignment, Pair, Ranking, SettledBy, Vote
from annotation.models.pairs import SHUFFLED_FROM
from corpora.models import Project
from corpora.projects import create_project
from tests.monalign.route_world import arguments_in
from tests.support.people import Person

CROWD = 10
# A pair's second passage is one of this many that follow the first, so that pairs share passages.
_REACH = 40
_PAIR_FIELDS = (
    *("topic_id", "a_id", "b_id", "score", "rank", "position", "begun", "holder", "free_slots"),
    *("completed_at", "ballot", "outcome", "settled_by"),
)
_VOTE_FIELDS = ("pair_id", "author_id", "label", "created_at", "duration_ms", "uuid")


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
        topic, before = project.topics.latest("pk"), project.pairs.latest("pk").pk
        judges = [Annotator.objects.of(person.member).pk for person in (self.lead, *self.crowd)]
        first, pairs, votes = project.pairs.last_position() + 1, [], []
        for place, ends in enumerate(self._draw(topic.pk, size)):
            needed = 2 if place < complete else int(place < complete + begun)
            earliness = 1 - place / (complete + begun)
            given = self._labels(self._chance.sample(judges, needed), earliness)
            when = connection.ops.adapt_datetimefield_value(timezone.now() - timedelta(days=30) * earliness)
            position = SHUFFLED_FROM + self._chance.randrange(SHUFFLED_FROM) if given else first + place
            slots = (bool(given), [0, *given][-1], 2 - len(given))
            pairs.append(
                (topic.pk, *ends, 1 - place / size, first + place, position, *slots, *_result(given, when))
            )
            votes += [(place, author, label, when) for author, label in given.items()]
        selection = project.rankings.current().selections.earliest("pk")
        insert_rows(Pair(project=project, selection=selection, method="blend"), _PAIR_FIELDS, pairs)
        self._store(
            list(project.pairs.filter(pk__gt=before).order_by("pk").values_list("pk", flat=True)), votes
        )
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

    def _store(self, pair_ids: list[int], votes: list[tuple]) -> None:
        before = Vote.objects.latest("pk").pk
        rows = (
            (pair_ids[place], *rest, round(self._chance.lognormvariate(8.5, 0.8)), uuid4().hex)
            for place, *rest in votes
        )
        insert_rows(Vote(sequence=1, guidelines_version=1), _VOTE_FIELDS, rows)
        stored = list(Vote.objects.filter(pk__gt=before).order_by("pk").values_list("pk", "pair", "author"))
        # A pair's votes follow each other.
        slots = (
            (*vote, int(place > 0 and stored[place - 1][1] == vote[1])) for place, vote in enumerate(stored)
        )
        insert_rows(Assignment(), ("vote_id", "pair_id", "annotator_id", "slot"), slots)


def _result(given: dict[int, str], when: object) -> tuple[object, str, str, str]:
    if len(given) < 2:
        return None, "", "", ""
    outcome = outcome_of(given.values())
    return when, write_summary(given.items()), outcome, "" if outcome == DISPUTED else SettledBy.VOTES.value
