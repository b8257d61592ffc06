"""A calibration round: everyone judges the same pairs, ahead of the rest.

Its pairs need a vote from each participant, so they are complete, and stop being blind, by the usual rules.
"""

from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext as _

from annotation.core.eligibility import askable, judges_of
from annotation.core.rounds import keep_up, open_round, present_in
from annotation.models import Annotator, Assignment, CalibrationRound
from common.errors import Refused
from corpora.models import Project

USUAL_SIZE = 30
MAX_SIZE = 200
# The round is drawn from this many pairs at the head of the queue.
_DRAWN_FROM = 2000


@transaction.atomic
def start_round(*, project: Project, size: int = USUAL_SIZE) -> CalibrationRound:
    if keep_up(project.pk):
        raise Refused(_("A round is under way. Close it before you start another."), "round_open")
    people = judges_of(project)
    if len(people) < 2:
        raise Refused(_("A round needs two people who judge pairs. Invite them first."), "too_few_people")
    return open_round(project, people, _draw(project, size))


def _draw(project: Project, size: int) -> list[int]:
    """Spread over the queue, and closer together at its head, where the alignments are."""
    unbegun = project.pairs.with_room().unbegun()
    ids = list(unbegun.order_by("position").values_list("pk", flat=True)[:_DRAWN_FROM])
    if len(ids) < size:
        message = _("The queue has only %d pairs that nobody has been shown. Add some, or choose fewer.")
        raise Refused(message % len(ids), "too_few_pairs")
    spare = len(ids) - size
    return [ids[place + spare * place**2 // size**2] for place in range(size)]


def votes_by_participant(calibration: CalibrationRound) -> list[dict[str, object]]:
    slots = Assignment.objects.voted().filter(pair__in=calibration.pairs.all())
    judged = dict(slots.values_list("annotator").annotate(Count("pk")))
    present = present_in(calibration)
    return [
        {"name": person.name, "judged": judged.get(person.pk, 0), "present": person.pk in present}
        for person in calibration.participants.order_by("name")
    ]


def left_to_judge(calibration: CalibrationRound, annotator: Annotator) -> int:
    if calibration.closed_at or annotator.pk not in present_in(calibration):
        return 0
    available = askable(annotator).filter(calibration=calibration)
    return available.count() + annotator.assignments.reserved().filter(pair__calibration=calibration).count()
