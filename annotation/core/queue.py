"""Who judges which pair next. A pair has a slot for each vote it needs, and a reservation holds one."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial, reduce
from operator import or_

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.core.eligibility import barred_from, in_turn
from annotation.core.shuffling import first_or_random, hide_order
from annotation.core.slots import reservations_of, reserve
from annotation.core.submissions import carry_over_to
from annotation.models import Annotator, Assignment, CalibrationRound, Pair, PairQuerySet, Sighting
from common.prepared import prepared
from common.transactions import batches
from corpora.models import Member, Project, Topic
from corpora.projects import lock_project

MAX_BATCH = 200
PUT_OFF_FOR = timedelta(minutes=30)
_STRETCHES = 4


def judging_annotator(member: Member) -> Annotator:
    if not member.annotates:
        raise PermissionDenied(
            _("You don't judge pairs in this project. A lead can change that under Settings.")
        )
    return Annotator.objects.of(member)


@transaction.atomic(savepoint=False)
def deal(*, annotator: Annotator, count: int) -> list[int]:
    """The ids of the pairs to judge next, in order: those already held, topped up to `count`."""
    lock_project(annotator.project_id)
    by_topic = _topics_in_turn(annotator.project_id).first()
    if by_topic is None:
        return []
    now = timezone.now()
    held = reservations_of(annotator.pk)
    held.update(expires_at=now + settings.RESERVATION_LIFETIME)
    _release_expired(annotator.project_id, now)
    due: list[int] = []
    resting: list[int] = []
    for pair_id, put_off_at in held.rows():
        (resting if put_off_at and put_off_at > now - PUT_OFF_FOR else due).append(pair_id)
    fresh = _next_pairs(annotator, count - len(due), by_topic=by_topic)
    while carry_over_to(annotator.project_id, [pair.pk for pair in fresh]):
        fresh = _next_pairs(annotator, count - len(due), by_topic=by_topic)
    reserve(annotator, fresh)
    hide_order(annotator.project_id, [pair.pk for pair in fresh if not pair.begun])
    # A pair that was put off comes back early when there is nothing else.
    return (due + [pair.pk for pair in fresh] + resting)[: max(count, len(due))]


def put_off(*, annotator: Annotator, pair_id: int) -> None:
    annotator.assignments.reserved().filter(pair=pair_id).update(put_off_at=timezone.now())


def available_to(annotator: Annotator) -> PairQuerySet:
    mine = {"pair": OuterRef("pk"), "annotator": annotator.pk}
    return Pair.objects.filter(
        ~Exists(Assignment.objects.filter(**mine)),
        ~Exists(Sighting.objects.filter(**mine)),
        project=annotator.project_id,
        free_slots__gt=0,
    ).exclude(calibration__in=CalibrationRound.objects.closed_to(annotator.project_id, annotator.pk))


def _next_pairs(annotator: Annotator, count: int, *, by_topic: bool) -> list[Pair]:
    if count <= 0:
        return []
    pairs: list[Pair] = []
    for topic_id in _topics_with_work(annotator).rows(count) if by_topic else [0]:
        for stretch in range(_STRETCHES):
            if len(pairs) < count:
                onward = partial(_onward, annotator, topic_id, stretch=stretch, by_topic=by_topic)
                pairs += first_or_random(onward, count - len(pairs))
    return pairs


def _stretches(annotator: Annotator) -> tuple[Q, ...]:
    """Pairs that others have begun come first. Each of these is one run of either of the queue's indexes."""
    # A plain `begun=True` becomes `WHERE begun`, for which SQLite uses no index.
    return (
        Q(begun__in=[True], holder__gt=0, holder__lt=annotator.pk),
        Q(begun__in=[True], holder__gt=annotator.pk),
        Q(begun__in=[True], holder=0),
        Q(begun__in=[False]),
    )


@prepared
def _onward(
    annotator: Annotator, topic_id: int, position: int, *, stretch: int, by_topic: bool
) -> PairQuerySet:
    pairs = available_to(annotator).filter(_stretches(annotator)[stretch], position__gte=position)
    pairs = pairs.filter(topic=topic_id) if by_topic else pairs.exclude(topic__in=barred_from(annotator))
    return pairs.order_by("holder", "position").only("a", "b", "votes_needed", "position", "begun")


@prepared
def _topics_with_work(annotator: Annotator) -> QuerySet[Topic, int]:
    available = available_to(annotator).filter(topic=OuterRef("pk"))
    has_work = [Q(Exists(available.filter(each))) for each in _stretches(annotator)]
    topics = Topic.objects.filter(reduce(or_, has_work), project=annotator.project_id)
    return in_turn(topics.exclude(pk__in=barred_from(annotator))).values_list("pk", flat=True)


@prepared
def _topics_in_turn(project_id: int) -> QuerySet[Project, bool]:
    """No row if it is archived."""
    return Project.objects.filter(pk=project_id, archived_at=None).values_list("topics_in_turn", flat=True)


@prepared
def _expired(project_id: int, now: datetime) -> QuerySet[Assignment]:
    annotators = Annotator.objects.filter(project=project_id)
    return Assignment.objects.filter(annotator__in=annotators, expires_at__lte=now)


def _release_expired(project_id: int, now: datetime) -> None:
    expired = _expired(project_id, now).rows()
    release(expired)
    carry_over_to(project_id, {each.pair_id for each in expired})


def release(assignments: Iterable[Assignment]) -> None:
    """Frees these slots for others. Call with the project's lock held."""
    by_annotator = defaultdict(list)
    for assignment in assignments:
        by_annotator[assignment.annotator_id].append(assignment.pair_id)
    for annotator_id, pair_ids in by_annotator.items():
        for batch in batches(pair_ids):
            Assignment.objects.filter(annotator=annotator_id, pair__in=batch).delete()
            holder = Case(
                When(~Q(holder=annotator_id), then="holder"), default=0, output_field=Pair.holder.field
            )
            Pair.objects.filter(pk__in=batch).update(free_slots=F("free_slots") + 1, holder=holder)
