"""What `eligibility.askable` says of one person, counted for a whole team in a few queries."""

from collections import Counter

from django.db.models import Count, Max, Sum

from annotation.core.eligibility import open_rounds, people_by_topic
from annotation.models import Assignment, Pair, Sighting
from corpora.models import Project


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
            Count("pk"), Sum("free_slots"), Max("votes_needed")
        ):
            people = self._meant_for(topic_id, round_id)
            self.votes_to_go += free
            self.left.update(dict.fromkeys(people, pairs))
            if topic_id in self._given and round_id is None and len(people) < needed:
                self.short_handed_topics.add(topic_id)

    def _count_taken_slots(self, project: Project) -> None:
        for (place, free, *people), pairs in _touched_pairs(project).items():
            voters, holders, exposed = ({pk for role, pk in people if role == each} for each in range(3))
            offered_to = self._meant_for(*place) if free else set()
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
    touched: dict[int, list] = {}
    begun = Pair.objects.filter(project=project).with_room().begun()
    reserved = Assignment.objects.reserved().filter(annotator__project=project)
    columns = ("pair", "pair__topic", "pair__calibration", "pair__free_slots", "annotator")
    sources = (
        Assignment.objects.voted().filter(pair__in=begun.values("pk").union(reserved.values("pair"))),
        reserved,
        Sighting.objects.filter(annotator__project=project, pair__free_slots__gt=0),
    )
    for role, rows in enumerate(sources):
        for pair_id, topic_id, round_id, free, annotator_id in rows.values_list(*columns):
            touched.setdefault(pair_id, [(topic_id, round_id), free]).append((role, annotator_id))
    return Counter(map(tuple, touched.values()))
