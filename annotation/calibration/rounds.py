"""A calibration round: everyone judges the same pairs, ahead of the rest.

Its pairs need a vote from each participant, so they are complete, and stop being blind, by the usual rules.
"""

from collections import defaultdict

from django.db import transaction
from django.db.models import Count, Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import queue
from annotation.models import Annotator, Assignment, CalibrationRound, Pair, Sighting
from annotation.planning.scope import open_rounds
from annotation.settling import settle
from annotation.sidebyside.carrying import carry_over_to
from annotation.slots import reserve
from corpora.errors import InputError, Refused
from corpora.models import Project
from corpora.projects import lock_project
from storage.prepared import prepared

USUAL_SIZE = 30
MAX_SIZE = 200
# The round is drawn from this many pairs at the head of the queue.
_DRAWN_FROM = 2000


_open_rounds = prepared(open_rounds)


def open_round(project_id: int) -> CalibrationRound | None:
    return _open_rounds(project_id).first()


@transaction.atomic
def start_round(*, project: Project, size: int = USUAL_SIZE) -> CalibrationRound:
    if not 1 <= size <= MAX_SIZE:
        raise InputError(_("A round has from 1 to %d pairs.") % MAX_SIZE)
    if keep_up(project.pk):
        raise Refused(_("A round is under way. Close it before you start another."), "round_open")
    people = [Annotator.objects.of(member) for member in project.members.filter(annotates=True)]
    if len(people) < 2:
        raise Refused(_("A round needs two people who judge pairs. Invite them first."), "too_few_people")
    pairs = Pair.objects.filter(pk__in=_draw(project, size))
    number = project.calibration_rounds.aggregate(last=Max("number", default=0))["last"] + 1
    usual = pairs.aggregate(most=Max("votes_needed"))["most"]
    started = project.calibration_rounds.create(number=number, usual_votes=usual)
    started.participants.set(people)
    pairs.update(calibration=started, begun=True)
    _fit_slots(started, {person.pk for person in people})
    carry_over_to(project.pk, started.pairs.values_list("pk", flat=True))
    return started


def _draw(project: Project, size: int) -> list[int]:
    """Spread over the queue, and closer together at its head, where the alignments are."""
    unbegun = project.pairs.filter(begun__in=[False], free_slots__gt=0, completed_at=None)
    ids = list(unbegun.order_by("position").values_list("pk", flat=True)[:_DRAWN_FROM])
    if len(ids) < size:
        message = _("The queue has only %d pairs that nobody has been shown. Add some, or choose fewer.")
        raise Refused(message % len(ids), "too_few_pairs")
    spare = len(ids) - size
    return [ids[place + spare * place**2 // size**2] for place in range(size)]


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


def votes_by_participant(calibration: CalibrationRound) -> list[dict[str, object]]:
    slots = Assignment.objects.voted().filter(pair__in=calibration.pairs.all())
    judged = dict(slots.values_list("annotator").annotate(Count("pk")))
    present = set(present_in(calibration))
    return [
        {"name": person.name, "judged": judged.get(person.pk, 0), "present": person in present}
        for person in calibration.participants.order_by("name")
    ]


def left_to_judge(calibration: CalibrationRound, annotator: Annotator) -> int:
    if calibration.closed_at or not present_in(calibration).filter(pk=annotator.pk).exists():
        return 0
    available = queue.available_to(annotator).filter(calibration=calibration)
    return available.count() + _reservations(calibration).filter(annotator=annotator).count()
