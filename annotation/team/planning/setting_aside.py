"""Setting an annotator's votes aside: they are kept, count for nothing, and their pairs are asked again."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.core.eligibility import askable_if_reopened, judges_of
from annotation.core.exposure import note_exposure
from annotation.core.reservations import release
from annotation.core.restoring import count_again
from annotation.core.rounds import keep_up
from annotation.core.settling import settle
from annotation.core.submissions import keep_links_seen, store_links
from annotation.core.too_quick import too_quick
from annotation.core.verdict_history import verdicts_in_force
from annotation.core.verdicts import give_again, take_back
from annotation.models import Annotator, Assignment, Finish, Pair, SetAside, Verdict, VerdictKind
from common.columns import as_subquery
from common.errors import Refused
from common.transactions import batches
from corpora.models import Member
from corpora.projects import lock_project

MAX_REASON_CHARACTERS = 1000
_HAS_A_VOTE_TO_SPARE = Q(
    calibration__isnull=False, completed_at__isnull=False, votes_needed__gt=F("calibration__usual_votes")
)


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
    # Joint verdicts on those pairs that they entered alone.
    verdicts: int


def slots_of(annotator: Annotator, *, only_quick: bool) -> QuerySet[Assignment]:
    return _own_slots(annotator, only_quick).filter(pair__retired=False)


def _own_slots(annotator: Annotator, only_quick: bool) -> QuerySet[Assignment]:
    slots = Assignment.objects.voted().filter(annotator=annotator)
    return too_quick(slots) if only_quick else slots


def consequences_of(annotator: Annotator, *, only_quick: bool) -> Consequences:
    pairs = Pair.objects.filter(pk__in=_own_slots(annotator, only_quick).values("pair"))
    others = [judge for judge in judges_of(annotator.project) if judge != annotator]
    alone, decided = 0, []
    for pk, in_force in verdicts_in_force(pairs.values("pk")).items():
        left = [each for each in in_force if not _is_alone(each, annotator)]
        alone += len(in_force) - len(left)
        decided += [pk] if left and left[-1].label else []
    stays = Q(pk__in=as_subquery(decided)) | _HAS_A_VOTE_TO_SPARE
    stranded = ~stays
    for judge in others:
        stranded &= ~askable_if_reopened(judge)
    counts = pairs.aggregate(
        votes=Count("pk"),
        open=Count("pk", filter=Q(completed_at=None)),
        decided=Count("pk", filter=stays),
        nobody_to_ask=Count("pk", filter=stranded),
    )
    reopened = counts["votes"] - counts["open"] - counts["decided"]
    finishes = 0 if only_quick else _submissions(annotator).count()
    return Consequences(**counts, reopened=reopened, finishes=finishes, verdicts=alone)


def _is_alone(verdict: Verdict, annotator: Annotator) -> bool:
    return verdict.author_id == annotator.pk and verdict.kind == VerdictKind.JOINT and not verdict.confirmed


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
    if submissions:
        keep_links_seen(annotator)
    decision.finishes.add(*submissions)
    for batch in batches(slots):
        decision.votes.add(*(slot.vote_id for slot in batch if slot.vote_id))
        _vacate(decision, [slot.pair_id for slot in batch])
    store_links(lead.project, lead.project.comparisons.all())
    return decision


def _submissions(annotator: Annotator) -> QuerySet[Finish]:
    return Finish.objects.filter(pk__in=annotator.comparisons.submitted().values("finish"))


def _vacate(decision: SetAside, pair_ids: list[int]) -> None:
    annotator = decision.annotator
    # So the pair is never theirs again, and a vote that is still on its way is surplus.
    note_exposure(annotator.pk, pair_ids)
    in_force = verdicts_in_force(pair_ids).values()
    decision.verdicts.add(*(each for of_pair in in_force for each in of_pair if _is_alone(each, annotator)))
    # With those of earlier decisions, which may come to light under these.
    aside = set(Verdict.objects.set_aside().filter(pair__in=pair_ids))
    for of_pair in in_force:
        take_back(decision.decided_by, of_pair, aside)
    to_spare = Pair.objects.filter(_HAS_A_VOTE_TO_SPARE, pk__in=pair_ids).values_list("pk", "votes_needed")
    fewer = {pk: needed - 1 for pk, needed in to_spare}
    release(annotator.project_id, annotator.assignments.filter(pair__in=pair_ids), fewer)


@transaction.atomic
def restore_votes(*, lead: Member, decision: SetAside) -> None:
    """Undoes the decision, as far as nobody has been asked in its place. A second time changes nothing."""
    lock_project(lead.project_id)
    decision.refresh_from_db()
    if decision.restored_at:
        return
    decision.restored_by, decision.restored_at = Annotator.objects.of(lead), timezone.now()
    for votes in batches(list(decision.votes.all())):
        decision.restored_votes.add(*votes)
        decision.restored_as_surplus += len(count_again(decision.annotator, votes, decision.created_at))
    decision.votes.clear()
    decision.save()
    verdicts = decision.verdicts.filter(pair__assignments__annotator=decision.annotator)
    give_again(verdicts, decision.created_at)
    changed = list(verdicts.values_list("pair", flat=True))
    comparisons = decision.annotator.comparisons.filter(finish__set_asides=decision)
    for documents in comparisons.values_list("a", "b"):
        changed += Pair.objects.between(*documents).with_room().values_list("pk", flat=True)
    comparisons.update(restored_at=decision.restored_at)
    decision.finishes.clear()
    settle(lead.project_id, changed)
    store_links(lead.project, lead.project.comparisons.all())
    keep_up(lead.project_id)
