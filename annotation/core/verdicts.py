"""Deciding a complete pair. A verdict is never counted as a vote."""

from collections import defaultdict
from collections.abc import Iterable

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from annotation.core.pairs import pair_in, require_not_retired
from annotation.core.settling import settle
from annotation.core.voting import check_label
from annotation.labels import SIMILAR, decisive_labels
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
    *, member: Member, pair_id: int, label: str, kind: str, reason: str = "", seen: int | None = None
) -> Verdict:
    """An empty label takes the verdict back. `seen` is the id of the latest verdict known of, or 0."""
    check_label(label, decisive_labels(with_partial=member.project.with_partial))
    lock_project(member.project_id)
    pair = pair_in(member.project, pair_id)
    author = Annotator.objects.of(member)
    if not member.is_lead:
        _require_joint(author, pair, kind)
    require_not_retired(pair)
    if pair.completed_at is None:
        raise Refused(_("This pair is still waiting for a vote, so it can't be decided yet."), "not_complete")
    if not member.is_lead:
        require_not_adjudicated(pair)
    latest = pair.verdicts.of_the_team().last()
    sent = (author.pk, label, kind, reason, False)
    if latest and (latest.author_id, latest.label, latest.kind, latest.reason, latest.is_undo) == sent:
        return latest
    if seen is not None and seen != (latest.pk if latest else 0):
        raise Refused(
            _("Someone has just decided this pair. Look at their verdict first."), "verdict_replaced"
        )
    verdict = Verdict.objects.create(pair=pair, author=author, label=label, kind=kind, reason=reason)
    settle(pair.project_id, [pair.pk])
    return verdict


def accept_as_identical(pairs: PairQuerySet, author_id: int) -> None:
    """Without votes. A pair that somebody has begun, or wants judged, is left to its votes."""
    for pair in pairs.withdrawable():
        pair.method, pair.score, pair.rank, pair.selection = VerdictKind.IDENTICAL, None, None, None
        pair.save(update_fields=["method", "score", "rank", "selection"])
        pair.verdicts.create(author_id=author_id, label=SIMILAR, kind=VerdictKind.IDENTICAL)
        settle(pair.project_id, [pair.pk], {pair.pk: 0})


def require_not_adjudicated(pair: Pair) -> None:
    if pair.settled_by == SettledBy.ADJUDICATED:
        raise Refused(_("A lead has decided this pair, and only a lead can change that."), "decided_by_lead")


def verdicts_in_force(pair: Pair) -> list[Verdict]:
    """Those that have not been undone, the one that counts last."""
    return _in_force(pair.verdicts.of_the_team())


def _in_force(verdicts: Iterable[Verdict]) -> list[Verdict]:
    in_force: list[Verdict] = []
    for verdict in verdicts:
        if verdict.is_undo:
            in_force.pop()
        else:
            in_force.append(verdict)
    return in_force


def undoable_verdicts(member: Member, results: PairQuerySet) -> list[Verdict]:
    """This member's latest verdicts that still count, newest first."""
    author = Annotator.objects.of(member)
    own = list(
        author.verdicts.filter(Exists(results.filter(pk=OuterRef("pair"))), is_undo=False).order_by("-pk")[
            :_RECENT_VERDICTS
        ]
    )
    by_pair = defaultdict(list)
    on_those = Verdict.objects.filter(pair__in=[each.pair_id for each in own])
    for verdict in on_those.of_the_team():
        by_pair[verdict.pair_id].append(verdict)
    return [each for each in own if _in_force(by_pair[each.pair_id])[-1:] == [each]]


@transaction.atomic
def undo_verdict(*, member: Member, verdict: Verdict) -> Verdict:
    """Puts the pair back as it was before this verdict, which must be the member's own and still count."""
    lock_project(member.project_id)
    author = Annotator.objects.of(member)
    if verdict.author != author:
        raise Refused(_("Only its author can undo a verdict. Give another instead."), "not_yours")
    pair = pair_in(member.project, verdict.pair_id)
    require_not_retired(pair)
    in_force = verdicts_in_force(pair)
    if in_force[-1:] != [verdict]:
        raise Refused(_("This verdict has been undone or replaced since."), "verdict_replaced")
    if not member.is_lead:
        _require_joint(author, pair, verdict.kind)
    before = in_force[-2] if len(in_force) > 1 else Verdict(kind=verdict.kind)
    undo = pair.verdicts.create(
        author=author, label=before.label, kind=before.kind, reason=before.reason, is_undo=True
    )
    if pair.posts.filter(author=author, is_proposal=True).exists():
        # Or the others would find the proposals still matching, with no verdict.
        pair.posts.create(author=author, is_proposal=True)
    settle(pair.project_id, [pair.pk])
    return undo


def _require_joint(author: Annotator, pair: Pair, kind: str) -> None:
    if kind != VerdictKind.JOINT or not pair.assignments.voted().filter(annotator=author).exists():
        raise PermissionDenied(_("Only a lead, or the pair's annotators together, can decide a pair."))
