"""Setting an annotator's votes aside: they are kept, count for nothing, and their pairs are asked again."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from annotation.core.eligibility import barred_from, judges_of
from annotation.core.queue import release
from annotation.core.settling import reopen_all, settle
from annotation.core.submissions import carry_over_to
from annotation.models import (
    Annotator,
    Assignment,
    Finish,
    Pair,
    PairQuerySet,
    SetAside,
    SettledBy,
    Sighting,
)
from annotation.reports.statistics.quick_votes import too_quick
from common.errors import InputError, Refused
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
    # Couples of documents that they finished side by side.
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
        stranded &= _out_of_reach_of(judge)
    counts = pairs.aggregate(
        votes=Count("pk"),
        open=Count("pk", filter=Q(completed_at=None)),
        decided=Count("pk", filter=_STAYS_COMPLETE),
        nobody_to_ask=Count("pk", filter=stranded),
    )
    reopened = counts["votes"] - counts["open"] - counts["decided"]
    return Consequences(
        **counts, reopened=reopened, finishes=0 if only_quick else _finishes(annotator).count()
    )


@transaction.atomic
def set_votes_aside(
    *, lead: Member, annotator: Annotator, only_quick: bool, reason: str, votes: int
) -> SetAside:
    """`votes` is the number that the lead has reviewed."""
    if not reason.strip():
        raise InputError(_("Give the reason. It goes into the datasheet."))
    lock_project(lead.project_id)
    slots = list(slots_of(annotator, only_quick=only_quick))
    finishes = [] if only_quick else list(_finishes(annotator))
    if not slots and not finishes:
        raise Refused(_("There are no such votes to set aside."), "no_votes")
    if len(slots) != votes:
        raise Refused(_("The votes have changed since you reviewed them. Look again."), "votes_changed")
    decision = annotator.set_asides.create(
        decided_by=Annotator.objects.of(lead), only_quick=only_quick, reason=reason.strip()
    )
    decision.finishes.add(*finishes)
    for batch in batches(slots):
        decision.votes.add(*(slot.vote_id for slot in batch if slot.vote_id))
        _vacate(annotator, batch)
    return decision


def _finishes(annotator: Annotator) -> QuerySet[Finish]:
    return Finish.objects.filter(pk__in=annotator.comparisons.finished().values("finish"))


def _out_of_reach_of(judge: Annotator) -> Q:
    theirs = {"pair": OuterRef("pk"), "annotator": judge}
    has_seen = Q(completed_at__lte=judge.results_seen_at) if judge.results_seen_at else Q()
    involved = Q(Exists(Assignment.objects.filter(**theirs))) | Q(Exists(Sighting.objects.filter(**theirs)))
    return has_seen | Q(topic__in=barred_from(judge)) | involved


def _vacate(annotator: Annotator, slots: list[Assignment]) -> None:
    pair_ids = [slot.pair_id for slot in slots]
    # So the pair is never theirs again, and a vote that is still on its way is surplus.
    barred = [Sighting(pair_id=pk, annotator=annotator) for pk in pair_ids]
    Sighting.objects.bulk_create(barred, ignore_conflicts=True)
    release(slots)
    pairs: PairQuerySet = Pair.objects.filter(pk__in=pair_ids)
    decided = set(pairs.filter(_STAYS_COMPLETE).values_list("pk", flat=True))
    pairs.filter(pk__in=decided).update(votes_needed=F("votes_needed") - 1, free_slots=0, ballot="")
    for pair in pairs.filter(pk__in=decided):
        settle(pair)
    again = [pk for pk in pair_ids if pk not in decided]
    reopen_all(annotator.project_id, again)
    carry_over_to(annotator.project_id, again)
