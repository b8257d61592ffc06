"""What `eligibility.askable` says of one person, counted for a whole team in a few queries."""

from collections import Counter

from django.db.models import Count, F, Max, Q, Sum

from annotation.core.eligibility import open_rounds, people_by_topic
from annotation.models import Assignment, Sighting
from corpora.models import Project

_ROLES = _VOTED, _HOLDS, _HAS_SEEN = range(3)


class Openings:
    def __init__(self, project: Project, judges: set[int]) -> None:
        self._judges, self._given = judges, people_by_topic(project)
        self._round = open_rounds(project.pk).first()
        self._participants = (
            set(self._round.participants.values_list("pk", flat=True)) if self._round else set()
        )
        self.votes_to_go = 0
        # By annotator: the pairs that they hold or could be given.
        self.left = Counter[int]()
        # By (voter, other): the open pairs that the first has judged and the second holds or could be given.
        self.waits = Counter[tuple[int, int]]()
        # By voter: the open pairs that they have judged and that the present judges can't complete.
        self.waits_on_someone_new = Counter[int]()
        # Those that are given to fewer people than their pairs need votes.
        self.short_handed_topics = set[int]()
        self._count_free_slots(project)
        self._count_taken_slots(project)

    def _meant_for(self, topic_id: int, round_id: int | None) -> set[int]:
        in_round = self._round and round_id == self._round.pk
        return self._judges & (self._participants if in_round else self._given.get(topic_id, self._judges))

    def _count_free_slots(self, project: Project) -> None:
        groups = project.pairs.with_room().values_list("topic", "calibration")
        for topic_id, round_id, pairs, free, needed in groups.annotate(
            count=Count("*"), free=Sum("free_slots"), needed=Max("votes_needed")
        ):
            people = self._meant_for(topic_id, round_id)
            self.votes_to_go += free
            self.left.update(dict.fromkeys(people, pairs))
            if topic_id in self._given and round_id is None and len(people) < needed:
                self.short_handed_topics.add(topic_id)

    def _count_taken_slots(self, project: Project) -> None:
        for (topic_id, round_id, free, *people), pairs in _touched_pairs(project).items():
            voters, holders, exposed = ({pk for role, pk in people if role == each} for each in _ROLES)
            offered_to = self._meant_for(topic_id, round_id) if free else set()
            involved = voters | holders | exposed
            self.votes_to_go += pairs * len(holders)
            self.left.subtract(dict.fromkeys(offered_to & involved, pairs))
            self.left.update(dict.fromkeys(holders, pairs))
            for other in (offered_to - involved) | holders:
                self.waits.update({(voter, other): pairs for voter in voters})
            if len(offered_to - involved) < free:
                self.waits_on_someone_new.update(dict.fromkeys(voters, pairs))


def _touched_pairs(project: Project) -> Counter[tuple]:
    """Open pairs by topic and round, by their free slots, and by who voted on, holds or has seen them."""
    slots = Assignment.objects.filter(annotator__in=project.annotators.all())
    sightings = Sighting.objects.filter(annotator__in=project.annotators.all(), pair__free_slots__gt=0)
    votes = Assignment.objects.voted().filter(
        pair__project=project, pair__begun__in=[True], pair__free_slots__gt=0
    )
    # Nearly all have one vote and nothing else, and the database counts those.
    lone = Q(pair__votes_needed=F("pair__free_slots") + 1) & ~Q(pair__in=sightings.values("pair"))
    columns = ("pair__topic", "pair__calibration", "pair__free_slots", "annotator")
    groups = votes.filter(lone).values_list(*columns).annotate(count=Count("*"))
    patterns = Counter[tuple](
        {(topic, in_round, free, (_VOTED, who)): n for topic, in_round, free, who, n in groups}
    )
    sources = (
        (_VOTED, votes.exclude(lone)),
        (
            _VOTED,
            Assignment.objects.voted().filter(
                pair__in=slots.reserved().filter(pair__free_slots=0).values("pair")
            ),
        ),
        (_HOLDS, slots.reserved()),
        (_HAS_SEEN, sightings),
    )
    others: dict[int, list] = {}
    for role, rows in sources:
        for pair_id, *place, who in rows.values_list("pair", *columns):
            others.setdefault(pair_id, place).append((role, who))
    return patterns + Counter(map(tuple, others.values()))
