"""How far an annotator has come, and what follows when nothing is left. None of it tells of a label."""

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.timesince import timeuntil
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.core.eligibility import barred_from, within_scope
from annotation.core.rule import Rule
from annotation.core.slots import reservations_of
from annotation.models import Annotator, Assignment, CalibrationRound, Pair, PairQuerySet, Sighting, Vote
from common.prepared import prepared
from common.transactions import snapshot

_barred = prepared(barred_from)


def progress_of(annotator: Annotator) -> dict[str, int]:
    scoped = _barred(annotator).exists()
    left = _with_room(annotator, scoped=scoped).count() + reservations_of(annotator.pk).count()
    left -= _had_already(annotator, scoped=scoped, held=True).count()
    # There are seldom any, but PostgreSQL expects many, and would go through all pairs to count them.
    if _let_go(annotator.project_id).first():
        left -= _had_already(annotator, scoped=scoped, held=False).count()
    left -= _seen(annotator, scoped=scoped).count() + _kept_for_round(annotator).count()
    # How many votes a finish cast depends on what the others linked.
    return {"judged": _filled(annotator).count() - _carried(annotator).count(), "left": left}


def standing_of(annotator: Annotator, dealt: list[int]) -> tuple[list[int], dict[str, int]]:
    """The pairs still held, and the progress, at one moment: a vote that lands meanwhile is in only one."""
    with snapshot():
        held = dict(reservations_of(annotator.pk).rows())
        return [pk for pk in dealt if pk in held], progress_of(annotator)


def _others(annotator: Annotator, *, scoped: bool) -> PairQuerySet:
    others = Pair.objects.filter(project=annotator.project_id, free_slots__gt=0).exclude(holder=annotator.pk)
    return within_scope(annotator, others) if scoped else others


_with_room = prepared(_others)


def _own_slot(annotator: Annotator) -> Exists:
    return Exists(Assignment.objects.filter(pair=OuterRef("pk"), annotator=annotator.pk))


@prepared
def _had_already(annotator: Annotator, *, scoped: bool, held: bool) -> PairQuerySet:
    """`holder` names only the latest of a pair's annotators, and no one once that reservation has expired."""
    # Given `holder=0`, SQLite reads the whole of another index.
    doubtful = Q(holder__gt=0, votes_needed__gt=2) if held else Q(holder__range=(0, 0))
    return _others(annotator, scoped=scoped).filter(doubtful, _own_slot(annotator), begun__in=[True])


@prepared
def _let_go(project_id: int) -> QuerySet[Pair, int]:
    pairs = Pair.objects.filter(project=project_id, free_slots__gt=0, begun__in=[True], holder=0)
    return pairs.order_by("position").values_list("pk", flat=True)


@prepared
def _seen(annotator: Annotator, *, scoped: bool) -> QuerySet[Sighting]:
    pair = _others(annotator, scoped=scoped).filter(~_own_slot(annotator), pk=OuterRef("pair"))
    return Sighting.objects.filter(Exists(pair), annotator=annotator.pk)


@prepared
def _kept_for_round(annotator: Annotator) -> PairQuerySet:
    return _in_others_round(annotator).filter(free_slots__gt=0)


@prepared
def _filled(annotator: Annotator) -> QuerySet[Assignment]:
    return Assignment.objects.voted().filter(annotator=annotator.pk)


@prepared
def _carried(annotator: Annotator) -> QuerySet[Vote]:
    return Vote.objects.filter(author=annotator.pk, side_by_side=True, assignment__isnull=False)


def _in_others_round(annotator: Annotator) -> PairQuerySet:
    rounds = CalibrationRound.objects.closed_to(annotator.project_id, annotator.pk)
    return Pair.objects.filter(~_own_slot(annotator), calibration__in=rounds)


def why_empty(annotator: Annotator) -> dict[str, str]:
    """Why there is nothing to judge, and what happens next."""
    project = annotator.project
    if project.archived_at:
        return _reason("archived", _("This project is archived. Judging goes on if a lead restores it."))
    if project.jobs.active().exclude(lane="").exists():
        return _reason("preparing", _("More pairs are being prepared. They will appear here by themselves."))
    if not project.pairs.exists():
        message = _("No pairs have been chosen yet. They will appear here once a lead has added some.")
        return _reason("no_pairs", message)
    if _in_others_round(annotator).open().exists():
        message = _("The pairs that are left belong to a calibration round that began before you joined.")
        return _reason("others_calibrating", message)
    held = Assignment.objects.reserved().filter(annotator__in=project.annotators.exclude(pk=annotator.pk))
    held = held.exclude(pair__assignments__annotator=annotator).exclude(pair__sightings__annotator=annotator)
    held = held.exclude(pair__topic__in=barred_from(annotator))
    # In one query: between two, the holder may vote, and nothing would be left to wait for.
    holding = held.aggregate(count=Count("pair", distinct=True), first=Min("expires_at"))
    if count := holding["count"]:
        wait = timeuntil(holding["first"], timezone.now())
        message = ngettext(
            "Others are holding the last pair. If they have stopped, you get it in %(wait)s.",
            "Others are holding the last %(count)d pairs. If they have stopped, you get them in %(wait)s.",
            count,
        )
        return _reason("held_by_others", message % {"count": count, "wait": wait})
    if project.pairs.filter(free_slots__gt=0, topic__in=barred_from(annotator)).exists():
        message = _("Nothing is left in your topics. The rest are given to others; a lead can give you more.")
        return _reason("topics_finished", message)
    if Rule.of(project).people == 1:
        return _reason(
            "finished", _("Every pair has its vote. A lead exports the corpus or adds more pairs.")
        )
    message = _(
        "You have judged every pair there is for you. When the others have too, disagreements are settled, "
        "and a lead exports the corpus or adds more pairs."
    )
    return _reason("finished", message)


def _reason(code: str, message: str) -> dict[str, str]:
    return {"code": code, "message": message}
