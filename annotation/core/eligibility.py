"""Who may be asked which pair."""

from collections import defaultdict

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from annotation.core.exposure import exposed_to, noted_for
from annotation.models import (
    Allotment,
    Annotator,
    Assignment,
    CalibrationRound,
    OpenedPredictions,
    Pair,
    PairQuerySet,
)
from corpora.models import Member, Project, Topic


def judging_annotator(member: Member) -> Annotator:
    if not member.annotates:
        raise PermissionDenied(_("You don't judge pairs in this project. A lead can change that under Team."))
    return Annotator.objects.of(member)


def judges_of(project: Project) -> list[Annotator]:
    """The members who judge pairs, by name, also those who have not begun."""
    members = project.members.judging()
    for newcomer in members.exclude(user__in=project.annotators.exclude(user=None).values("user")):
        Annotator.objects.of(newcomer)
    return list(project.annotators.filter(user__in=members.values("user")).order_by("name"))


def judge_ids(project: Project) -> set[int]:
    return {judge.pk for judge in judges_of(project)}


def askable(annotator: Annotator) -> PairQuerySet:
    """The pairs that the queue may give this person now."""
    # Nobody has a slot in a pair that is not begun, which spares the database most of its look-ups.
    is_new = (Q(begun=False) | ~_has_slot(annotator)) & ~noted_for(annotator)
    return Pair.objects.with_room().filter(is_new, meant_for(annotator), project=annotator.project_id)


def new_to(annotator: Annotator) -> Q:
    """Among open pairs: they have no slot in it, and have not seen its votes."""
    return ~_has_slot(annotator) & ~noted_for(annotator)


def askable_if_reopened(annotator: Annotator) -> Q:
    return ~exposed_to(annotator) & ~_has_slot(annotator) & meant_for(annotator)


def kept_for_others(annotator: Annotator) -> Q:
    """The pairs of an open calibration round that began without this person."""
    return Q(calibration__in=open_rounds(annotator.project_id).exclude(participants=annotator))


def meant_for(annotator: Annotator) -> Q:
    """An open calibration round's pairs are its participants', and any other pair is its topic's people's."""
    rounds = open_rounds(annotator.project_id)
    in_own_topic = ~Q(calibration__in=rounds) & ~Q(topic__in=barred_from(annotator))
    return in_own_topic | Q(calibration__in=rounds.filter(participants=annotator))


def barred_from(annotator: Annotator) -> QuerySet:
    """The ids of the topics that are given to others alone, as a subquery."""
    assigned = Allotment.objects.filter(annotator__project=annotator.project_id)
    return assigned.exclude(topic__in=annotator.allotments.values("topic")).values("topic")


def opened_topics(annotator: Annotator) -> QuerySet:
    """The ids of the topics in which they may have seen single predictions, as a subquery."""
    return annotator.opened_predictions.values("topic")


def open_rounds(project_id: int) -> QuerySet[CalibrationRound]:
    return CalibrationRound.objects.filter(project=project_id, closed_at=None)


def in_turn(topics: QuerySet[Topic]) -> QuerySet[Topic]:
    return topics.order_by("turn", "pk")


def people_by_topic(project: Project) -> dict[int, set[int]]:
    """Annotators' ids, for the topics that are given to anyone."""
    return dict(people_by(Allotment.objects.filter(annotator__project=project), "topic"))


def openers_by_topic(project: Project) -> dict[int, set[int]]:
    """The ids of those who may have seen single predictions there."""
    return people_by(OpenedPredictions.objects.filter(annotator__project=project), "topic")


def people_by(rows: QuerySet, key: str, person: str = "annotator") -> dict[int, set[int]]:
    """The annotators' ids for each value of `key`. Any other value has an empty set."""
    people = defaultdict(set)
    for value, pk in rows.values_list(key, person):
        people[value].add(pk)
    return people


def _has_slot(annotator: Annotator) -> Q:
    return Q(Exists(Assignment.objects.filter(pair=OuterRef("pk"), annotator=annotator)))
