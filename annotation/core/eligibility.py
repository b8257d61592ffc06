"""Which topics the queue may deal to whom."""

from collections import defaultdict

from django.db.models import Q, QuerySet

from annotation.models import Allotment, Annotator, CalibrationRound, PairQuerySet
from corpora.models import Project, Topic


def barred_from(annotator: Annotator) -> QuerySet:
    """The ids of the topics that are given to others alone, as a subquery."""
    everyone = Annotator.objects.filter(project=annotator.project_id)
    given = Allotment.objects.filter(annotator__in=everyone)
    own = Allotment.objects.filter(annotator=annotator.pk)
    return given.exclude(topic__in=own.values("topic")).values("topic")


def open_rounds(project_id: int) -> QuerySet[CalibrationRound]:
    """Their pairs go to the round's participants, whatever their topic."""
    return CalibrationRound.objects.filter(project=project_id, closed_at=None)


def within_scope(annotator: Annotator, pairs: PairQuerySet) -> PairQuerySet:
    in_round = Q(calibration__in=open_rounds(annotator.project_id))
    return pairs.filter(~Q(topic__in=barred_from(annotator)) | in_round)


def in_turn(topics: QuerySet[Topic]) -> QuerySet[Topic]:
    return topics.order_by("turn", "pk")


def people_by_topic(project: Project) -> dict[int, set[int]]:
    """Annotators' ids, for the topics that are given to anyone."""
    people = defaultdict(set)
    for topic_id, pk in Allotment.objects.filter(annotator__project=project).values_list(
        "topic", "annotator"
    ):
        people[topic_id].add(pk)
    return dict(people)


def judges_of(project: Project) -> list[Annotator]:
    """The members who judge pairs, by name, also those who have not begun."""
    members = project.members.filter(annotates=True)
    for newcomer in members.exclude(user__in=project.annotators.exclude(user=None).values("user")):
        Annotator.objects.of(newcomer)
    return list(project.annotators.filter(user__in=members.values("user")).order_by("name"))
