"""A calibration round: everyone judges the same pairs, ahead of the rest.

Its pairs need a vote from each participant, so they are complete, and stop being blind, by the usual rules.
"""

from django.db import transaction
from django.db.models import Count, Max
from django.utils.translation import gettext as _

from annotation.core import queue
from annotation.core.rounds import (
    _fit_slots,
    _reservations,
    keep_up,
    present_in,
)
from annotation.core.submissions import carry_over_to
from annotation.models import Annotator, Assignment, CalibrationRound, Pair
from common.errors import InputError, Refused
from corpora.models import Project

USUAL_SIZE = 30
MAX_SIZE = 200
# The round is drawn from this many pairs at the head of the queue.
_DRAWN_FROM = 2000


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
