"""Setting an annotator's votes aside: they are kept, count for nothing, and their pairs are asked again."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils.translation import gettext as _

from annotation.core.eligibility import askable_if_reopened, judges_of
from annotation.core.exposure import note_exposure
from annotation.core.reservations import release
from annotation.core.submissions import store_links
from annotation.models import (
    Annotator,
    Assignment,
    Finish,
    Pair,
    SetAside,
    SettledBy,
)
from annotation.reports.statistics.quick_votes import too_quick
from common.errors import Refused
from common.transactions import batches
from corpora.models import Member
from corpora.projects import lock_project

MAX_REASON_CHARACTERS = 1000
_HAS_VERDICT = ~Q(settled_by__in=("", SettledBy.VOTES))
_HAS_A_VOTE_TO_SPARE = Q(completed_at__isnull=False, votes_needed__gt=F("calibration__usual_votes"))
_STAYS_COMPLETE = _HAS_VERDICT | Q(_HAS_A_VOTE_TO_SPARE, calibration__isnull=False)


@dataclass(frozen=True)
class Consequences:
    votes: int
    # Their pairs: not complete yet, complete and to be reopened, and staying complete, by a verdict or
    # by the further votes of a calibration round.
    open: int
    reopened: int
    decided: int
    # Of those to be asked again: everyone who may judge them has voted on them or has seen their votes.
    nobody_to_ask: int
    # Document pairs that they submitted side by side.
    finishes: int


def slots_of(annotator: Annotator, *, only_quick: bool) -> QuerySet[Assignment]:
    return _own_slots(annotator, only_quick).filter(pair__retired=False)


def _own_slots(annotator: Annotator, only_quick: bool) -> QuerySet[Assignment]:
    slots = Assignment.objects.voted().filter(annotator=annotator)
    return too_quick(slots) if only_quick else slots


def consequences_of(annotator: Annotator, *, only_quick: bool) -> Consequences:
    pairs = Pair.objects.filter(pk__in=_own_slots(annotator, only_quick).values("pair"))
    others = [judge for judge in judges_of(annotator.project) if judge != annotator]
    stranded = ~_STAYS_COMPLETE
    for judge in others:
        stranded &= ~askable_if_reopened(judge)
    counts = pairs.aggregate(
        votes=Count("pk"),
        open=Count("pk", filter=Q(completed_at=None)),
        decided=Count("pk", filter=_STAYS_COMPLETE),
        nobody_to_ask=Count("pk", filter=stranded),
    )
    reopened = counts["votes"] - counts["open"] - counts["decided"]
    return Consequences(
        **counts, reopened=reopened, finishes=0 if only_quick else _submissions(annotator).count()
    )


@transaction.atomic
def set_votes_aside(
    *, lead: Member, annotator: Annotator, only_quick: bool, reason: str, votes: int
) -> SetAside:
    """`votes` is the number that the lead has reviewed."""
    lock_project(lead.project_id)
    slots = list(slots_of(annotator, only_quick=only_quick))
    submissions = [] if only_quick else list(_submissions(annotator))
    if not slots and not submissions:
        raise Refused(_("There are no such votes to set aside."), "no_votes")
    if len(slots) != votes:
        raise Refused(_("The votes have changed since you reviewed them. Look again."), "votes_changed")
    decision = annotator.set_asides.create(
        decided_by=Annotator.objects.of(lead), only_quick=only_quick, reason=reason
    )
    decision.finishes.add(*submissions)
    for batch in batches(slots):
        decision.votes.add(*(slot.vote_id for slot in batch if slot.vote_id))
        _vacate(annotator, batch)
    store_links(lead.project, lead.project.comparisons.all())
    return decision


def _submissions(annotator: Annotator) -> QuerySet[Finish]:
    return Finish.objects.filter(pk__in=annotator.comparisons.submitted().values("finish"))


def _vacate(annotator: Annotator, slots: list[Assignment]) -> None:
    pair_ids = [slot.pair_id for slot in slots]
    # So the pair is never theirs again, and a vote that is still on its way is surplus.
    note_exposure(annotator.pk, pair_ids)
    staying = Pair.objects.filter(_STAYS_COMPLETE, pk__in=pair_ids).values_list("pk", "votes_needed")
    fewer = {pk: needed - 1 for pk, needed in staying}
    release(annotator.project_id, annotator.assignments.filter(pair__in=pair_ids), fewer)
