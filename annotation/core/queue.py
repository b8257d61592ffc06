"""Which pairs a person judges next."""

from datetime import timedelta
from random import randrange
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from aligner.reading_order import reading_order
from annotation.core.eligibility import askable, in_turn
from annotation.core.reservations import release_expired, renew, reserve
from annotation.core.rounds import keep_up
from annotation.core.settling import settle
from annotation.core.slots import apply_submissions
from annotation.models import Annotator, PairQuerySet, Ranking
from corpora.models import Project
from corpora.projects import lock_project

MAX_BATCH = 200
PUT_OFF_FOR = timedelta(minutes=30)
_SHARES = 16


class Batch(NamedTuple):
    # The ids of the pairs to judge, in order.
    pairs: list[int]
    # Those of them that belong to a calibration round.
    calibration: list[int]


@transaction.atomic(savepoint=False)
def reserve_batch(*, annotator: Annotator, count: int) -> Batch:
    """The pairs that they hold already, topped up to `count`, with an open round's in front."""
    lock_project(annotator.project_id)
    project = Project.objects.only("archived_at", "topics_in_turn").get(pk=annotator.project_id)
    if project.archived_at:
        return Batch([], [])
    renew(annotator)
    release_expired(project.pk)
    first = _reserve_round(annotator, count)
    due, resting = _held_by(annotator, first)
    fresh = _next_pairs(project, annotator, count - len(due))
    # The first release could leave a slot free that a side-by-side submission should have taken.
    while apply_submissions(project.pk, fresh):
        settle(project.pk, fresh)
        fresh = _next_pairs(project, annotator, count - len(due))
    reserve(annotator, fresh)
    # A pair that was put off comes back early when there is nothing else.
    pairs = sorted((due + fresh + resting)[: max(count, len(due))], key=lambda pk: pk not in first)
    return Batch(pairs, [pk for pk in pairs if pk in first])


def put_off(*, annotator: Annotator, pair_id: int, undo: bool = False) -> None:
    annotator.assignments.reserved().filter(pair=pair_id).update(put_off_at=None if undo else timezone.now())


def _reserve_round(annotator: Annotator, count: int) -> set[int]:
    """The open round's pairs that this person holds, topped up to `count` that they have not put off."""
    current = keep_up(annotator.project_id)
    if current is None:
        return set()
    held = annotator.assignments.reserved().filter(pair__calibration=current)
    wanted = count - held.filter(put_off_at=None).count()
    reserve(annotator, _first(askable(annotator).filter(calibration=current), wanted))
    return set(held.values_list("pair", flat=True))


def _held_by(annotator: Annotator, in_round: set[int]) -> tuple[list[int], list[int]]:
    """Those that are due, and those that were put off a short while ago. A round's pairs never rest."""
    held = annotator.assignments.reserved().order_by(F("put_off_at").asc(nulls_first=True), "pk")
    lately, due, resting = timezone.now() - PUT_OFF_FOR, list[int](), list[int]()
    for pair_id, put_off_at in held.values_list("pair", "put_off_at"):
        (resting if put_off_at and put_off_at > lately and pair_id not in in_round else due).append(pair_id)
    return due, resting


def _next_pairs(project: Project, annotator: Annotator, count: int) -> list[int]:
    """Topic by topic if the lead wants that, and those that others have begun before the rest."""
    if count <= 0:
        return []
    pairs, chosen = askable(annotator), list[int]()
    choose_begun = _at_random if project.rankings.filter(method=Ranking.LEARNING_METHOD).exists() else _first
    for among in _by_topic(project, pairs, count) if project.topics_in_turn else [pairs]:
        chosen += choose_begun(among.begun(), count - len(chosen))
        chosen += _first(among.unbegun(), count - len(chosen))
    return chosen


def _by_topic(project: Project, pairs: PairQuerySet, count: int) -> list[PairQuerySet]:
    with_work = in_turn(project.topics.filter(Exists(pairs.filter(topic=OuterRef("pk")))))
    return [pairs.filter(topic=pk) for pk in with_work.values_list("pk", flat=True)[:count]]


def _first(pairs: PairQuerySet, count: int) -> list[int]:
    return list(pairs.order_by("position").values_list("pk", flat=True)[:count]) if count > 0 else []


def _at_random(pairs: PairQuerySet, count: int) -> list[int]:
    """A ranking that learns orders its pairs by the votes so far, which the next voter must not see."""
    shuffled = pairs.order_by("?").values_list("pk", "a", "b")
    # Ids are as good as random, so where there are enough, shuffling a share of them will do.
    drawn = list(shuffled.alias(share=F("pk") % _SHARES).filter(share=randrange(_SHARES))[:count])
    if len(drawn) < count:
        drawn = list(shuffled[:count])
    return [drawn[index][0] for index in reading_order([row[1] for row in drawn], [row[2] for row in drawn])]
