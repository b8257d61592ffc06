"""While a calibration round is open, each of its pairs has a slot for every participant."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from annotation.core.eligibility import judge_ids, open_rounds, people_by
from annotation.core.reservations import release
from annotation.core.settling import settle
from annotation.models import Annotator, Assignment, CalibrationRound, Pair, Sighting
from corpora.models import Project
from corpora.projects import lock_project


def open_round(
    project: Project, people: Collection[Annotator], pair_ids: Collection[int]
) -> CalibrationRound:
    """Call with the project's lock held."""
    pairs = Pair.objects.filter(pk__in=pair_ids)
    started = project.calibration_rounds.create(
        number=project.calibration_rounds.aggregate(last=Max("number", default=0))["last"] + 1,
        usual_votes=pairs.aggregate(most=Max("votes_needed"))["most"],
    )
    started.participants.set(people)
    pairs.update(calibration=started, begun=True)
    _fit_slots(started, {person.pk for person in people})
    return started


@transaction.atomic(savepoint=False)
def keep_up(project_id: int) -> CalibrationRound | None:
    """The open round, once it has stopped waiting for those who left. It closes when nobody owes a vote."""
    lock_project(project_id)
    current = open_rounds(project_id).select_related("project").first()
    if current is None:
        return None
    present = present_in(current)
    release(project_id, _reservations(current).exclude(annotator__in=present))
    if _fit_slots(current, present):
        return current
    close_round(calibration=current)
    return None


@transaction.atomic
def close_round(*, calibration: CalibrationRound) -> None:
    """Pairs with their usual number of votes become complete. Those with none leave the round."""
    lock_project(calibration.project_id)
    if still_open := open_rounds(calibration.project_id).filter(pk=calibration.pk):
        pair_ids = list(calibration.pairs.values_list("pk", flat=True))
        release(calibration.project_id, _reservations(calibration))
        _fit_slots(calibration, set())
        calibration.pairs.filter(assignments=None).update(calibration=None)
        # Last, as from now on anyone's side-by-side submission takes the slots that are left.
        still_open.update(closed_at=timezone.now())
        settle(calibration.project_id, pair_ids)


def present_in(calibration: CalibrationRound) -> set[int]:
    """The ids of the participants who still judge."""
    return judge_ids(calibration.project) & set(calibration.participants.values_list("pk", flat=True))


def _reservations(calibration: CalibrationRound) -> QuerySet[Assignment]:
    return Assignment.objects.reserved().filter(pair__calibration=calibration)


def _fit_slots(calibration: CalibrationRound, expected: set[int]) -> int:
    """Gives each open pair a slot for everyone who holds or is to get one. Returns the votes still owed."""
    pairs = calibration.pairs.open()
    holders, voters, exposed = (
        people_by(rows.filter(pair__in=pairs), "pair")
        for rows in (Assignment.objects, Assignment.objects.voted(), Sighting.objects)
    )
    before = dict(pairs.values_list("pk", "votes_needed"))
    seated = {pk: holders[pk] | (expected - exposed[pk]) for pk in before}
    needed = {pk: max(len(people), calibration.usual_votes) for pk, people in seated.items()}
    settle(calibration.project_id, [pk for pk in before if needed[pk] != before[pk]], needed)
    return sum(len(people - voters[pk]) for pk, people in seated.items())
