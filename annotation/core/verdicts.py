"""Deciding a complete pair. A verdict is never counted as a vote."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from annotation.core.pairs import pair_in, require_not_retired
from annotation.core.settling import settle, standing_objections
from annotation.core.verdict_history import verdicts_in_force
from annotation.core.voting import check_label
from annotation.labels import DISPUTED, SIMILAR, decisive_labels
from annotation.models import Annotator, Pair, PairQuerySet, SettledBy, Verdict, VerdictKind
from common.errors import Refused
from corpora.models import Member
from corpora.projects import lock_project

_RECENT_VERDICTS = 20


def decidable_by(member: Member, results: PairQuerySet) -> PairQuerySet:
    """A lead may decide any pair; an annotator, together with the others, those they voted on."""
    return results if member.is_lead else results.filter(assignments__annotator=Annotator.objects.of(member))


@transaction.atomic
def give_verdict(
    *,
    member: Member,
    pair_id: int,
    label: str,
    kind: str,
    reason: str = "",
    seen: int | None = None,
    confirmed: bool = False,
) -> Verdict:
    """An empty label takes the verdict back. `seen` is the id of the latest verdict known of, or 0.

    `confirmed` says that each voter has proposed this joint verdict.
    """
    check_label(label, decisive_labels(with_partial=member.project.with_partial))
    lock_project(member.project_id)
    pair = pair_in(member.project, pair_id)
    author = Annotator.objects.of(member)
    if not member.is_lead:
        _require_joint(author, pair, kind)
    require_not_retired(pair)
    latest = pair.verdicts.of_the_team().last()
    verdict = Verdict(pair=pair, author=author, label=label, kind=kind, reason=reason, confirmed=confirmed)
    is_own = latest and not latest.is_undo and latest.author == author
    # After an objection, the same verdict again is a new decision.
    if latest and is_own and _content(latest) == _content(verdict) and not (label and _is_objected_to(pair)):
        return latest
    if pair.completed_at is None:
        raise Refused(_("This pair is still waiting for a vote, so it can't be decided yet."), "not_complete")
    if not member.is_lead:
        require_not_adjudicated(pair)
    if seen is not None and seen != (latest.pk if latest else 0):
        raise Refused(
            _("Someone has just decided this pair. Look at their verdict first."), "verdict_replaced"
        )
    verdict.save()
    if kind == VerdictKind.JOINT:
        verdict.voters.add(*pair.assignments.voted().values_list("annotator", flat=True))
    settle(pair.project_id, [pair.pk])
    return verdict


def _content(verdict: Verdict) -> dict[str, Any]:
    return {name: getattr(verdict, name) for name in ("pair_id", "label", "kind", "reason", "confirmed")}


def accept_as_identical(pairs: PairQuerySet, author_id: int) -> None:
    """Without votes. A pair that somebody has begun, or wants judged, is left to its votes."""
    free = list(pairs.withdrawable().order_by("a", "b").values_list("project", "pk"))
    if not free:
        return
    ids, kind = [pk for _project, pk in free], VerdictKind.IDENTICAL
    Pair.objects.filter(pk__in=ids).update(method=kind, score=None, rank=None, selection=None)
    Verdict.objects.bulk_create(
        Verdict(pair_id=pk, author_id=author_id, label=SIMILAR, kind=kind) for pk in ids
    )
    settle(free[0][0], ids, dict.fromkeys(ids, 0))


def _is_objected_to(pair: Pair) -> bool:
    return pair.outcome == DISPUTED and standing_objections(pair.pk).exists()


def require_not_adjudicated(pair: Pair) -> None:
    before_objection = verdicts_in_force([pair.pk])[pair.pk][-1:] if _is_objected_to(pair) else []
    if SettledBy.ADJUDICATED in (pair.settled_by, *(each.kind for each in before_objection if each.label)):
        raise Refused(_("A lead has decided this pair, and only a lead can change that."), "decided_by_lead")


def undoable_verdicts(member: Member, results: PairQuerySet) -> list[Verdict]:
    """This member's latest verdicts that still count, newest first."""
    author = Annotator.objects.of(member)
    given = author.verdicts.filter(Exists(results.filter(pk=OuterRef("pair"))), is_undo=False)
    own = list(given.order_by("-pk")[:_RECENT_VERDICTS])
    in_force = verdicts_in_force([each.pair_id for each in own])
    return [each for each in own if in_force[each.pair_id][-1:] == [each]]


@transaction.atomic
def undo_verdict(*, member: Member, verdict: Verdict) -> Verdict:
    """Puts the pair back as it was before this verdict, which must be the member's own and still count."""
    lock_project(member.project_id)
    author = Annotator.objects.of(member)
    if verdict.author != author:
        raise Refused(_("Only its author can undo a verdict. Give another instead."), "not_yours")
    pair = pair_in(member.project, verdict.pair_id)
    require_not_retired(pair)
    in_force = verdicts_in_force([pair.pk])[pair.pk]
    if in_force[-1:] != [verdict]:
        raise Refused(_("This verdict has been undone or replaced since."), "verdict_replaced")
    if not member.is_lead:
        _require_joint(author, pair, verdict.kind)
    set_aside = pair.verdicts.set_aside()
    *_earlier, undo = take_back(author, in_force, {verdict, *set_aside})
    if pair.posts.filter(author=author, is_proposal=True).exists():
        # Or the others would find the proposals still matching, with no verdict.
        pair.posts.create(author=author, is_proposal=True)
    settle(pair.project_id, [pair.pk])
    return undo


def take_back(author: Annotator, in_force: list[Verdict], unwanted: Collection[Verdict]) -> list[Verdict]:
    """Undoes a pair's verdicts until none of these is the one that counts. Settle the pair afterwards."""
    undos, left = [], list(in_force)
    while left and left[-1] in unwanted:
        gone = left.pop()
        before = left[-1] if left else Verdict(pair_id=gone.pair_id, kind=gone.kind)
        undos.append(Verdict.objects.create(author=author, is_undo=True, **_content(before)))
    return undos


def give_again(verdicts: QuerySet[Verdict], gone_since: datetime) -> None:
    """Those that no longer count, where nothing has been decided since. Settle their pairs afterwards."""
    newer = Verdict.objects.of_the_team().filter(
        pair=OuterRef("pair"), is_undo=False, created_at__gt=gone_since
    )
    in_force = verdicts_in_force(verdicts.values("pair"))
    for verdict in list(verdicts.exclude(Exists(newer)).order_by("pk").prefetch_related("voters")):
        if verdict not in in_force[verdict.pair_id]:
            again = Verdict.objects.create(author_id=verdict.author_id, **_content(verdict))
            again.voters.add(*verdict.voters.all())


def _require_joint(author: Annotator, pair: Pair, kind: str) -> None:
    if kind != VerdictKind.JOINT or not pair.assignments.voted().filter(annotator=author).exists():
        raise PermissionDenied(_("Only a lead, or the pair's annotators together, can decide a pair."))
