from collections import defaultdict

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.core import queue
from annotation.core.eligibility import open_rounds
from annotation.core.settling import settle
from annotation.core.slots import reserve
from annotation.models import Annotator, Assignment, CalibrationRound, Sighting
from common.prepared import prepared
from corpora.projects import lock_project

_open_rounds = prepared(open_rounds)


def open_round(project_id: int) -> CalibrationRound | None:
    return _open_rounds(project_id).first()


@transaction.atomic
def keep_up(project_id: int) -> CalibrationRound | None:
    """The open round, once it has stopped waiting for those who left. It closes when nobody owes a vote."""
    lock_project(project_id)
    current = open_round(project_id)
    if current is None:
        return None
    present = {person.pk for person in present_in(current)}
    queue.release(_reservations(current).exclude(annotator__in=present))
    if _fit_slots(current, present):
        return current
    close_round(calibration=current)
    return None


@transaction.atomic
def close_round(*, calibration: CalibrationRound) -> None:
    """Pairs with their usual number of votes become complete. Those with none leave the round."""
    lock_project(calibration.project_id)
    if not CalibrationRound.objects.filter(pk=calibration.pk, closed_at=None).update(
        closed_at=timezone.now()
    ):
        return
    queue.release(_reservations(calibration))
    _fit_slots(calibration, set())
    calibration.pairs.filter(assignments=None).update(calibration=None)


def present_in(calibration: CalibrationRound) -> QuerySet[Annotator]:
    members = calibration.project.members.filter(annotates=True)
    return calibration.participants.filter(user__in=members.values("user"))


def _reservations(calibration: CalibrationRound) -> QuerySet[Assignment]:
    return Assignment.objects.reserved().filter(pair__calibration=calibration)


def _fit_slots(calibration: CalibrationRound, expected: set[int]) -> int:
    """Gives each open pair a slot for everyone who holds or is to get one. Returns the votes still owed."""
    pairs = calibration.pairs.open()
    holders, voters, barred = (
        _people_by_pair(rows.filter(pair__in=pairs))
        for rows in (Assignment.objects, Assignment.objects.voted(), Sighting.objects)
    )
    owed = 0
    for pair in pairs:
        seated = holders[pair.pk] | (expected - barred[pair.pk])
        owed += len(seated - voters[pair.pk])
        needed = max(len(seated), calibration.usual_votes)
        if needed != pair.votes_needed:
            pair.votes_needed, pair.free_slots = needed, needed - len(holders[pair.pk])
            pair.save(update_fields=["votes_needed", "free_slots"])
            settle(pair)
    return owed


def _people_by_pair(rows: QuerySet) -> dict[int, set[int]]:
    people = defaultdict(set)
    for pair_id, annotator_id in rows.values_list("pair", "annotator"):
        people[pair_id].add(annotator_id)
    return people


@transaction.atomic
def deal_round_first(*, annotator: Annotator, count: int) -> tuple[list[int], list[int]]:
    """As `queue.deal`, with an open round's pairs in front; and those pairs."""
    current = open_round(annotator.project_id) and keep_up(annotator.project_id)
    if current is None or current.project.archived_at:
        return queue.deal(annotator=annotator, count=count), []
    due = annotator.assignments.reserved().filter(pair__calibration=current, put_off_at=None)
    available = queue.available_to(annotator).filter(calibration=current).order_by("position")
    reserve(annotator, list(available.only("votes_needed")[: max(count - due.count(), 0)]))
    held = queue.deal(annotator=annotator, count=count)
    first = set(due.values_list("pair", flat=True))
    return sorted(held, key=lambda pk: pk not in first), [pk for pk in held if pk in first]
