"""Taking one of a pair's slots, for the queue and for votes that come without a reservation."""

from collections import defaultdict

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.models import Annotator, Assignment, Pair
from common.inserts import insert_rows
from common.prepared import prepared

_ONE_FEWER = F("free_slots") - 1


def reserve(annotator: Annotator, pairs: list[Pair]) -> None:
    """Takes a slot of each pair. Call with the project's lock held."""
    if not pairs:
        return
    pair_ids, taken = [pair.pk for pair in pairs], defaultdict(set)
    for pair_id, slot in _slots_of(pair_ids).rows():
        taken[pair_id].add(slot)
    # The column can't go below zero, so the database itself refuses a vote too many.
    pairs_with(pair_ids).update(free_slots=_ONE_FEWER, begun=True, holder=annotator.pk)
    template = Assignment(annotator=annotator, expires_at=timezone.now() + settings.RESERVATION_LIFETIME)
    slots = ((pair.pk, min(set(range(pair.votes_needed)) - taken[pair.pk])) for pair in pairs)
    insert_rows(template, ("pair_id", "slot"), slots)


@prepared
def pairs_with(pair_ids: list[int]) -> QuerySet[Pair]:
    return Pair.objects.filter(pk__in=pair_ids)


@prepared
def reservations_of(annotator_id: int) -> QuerySet[Assignment, tuple]:
    """Each pair and when it was put off, in the order in which they are judged."""
    held = Assignment.objects.reserved().filter(annotator=annotator_id)
    return held.order_by(F("put_off_at").asc(nulls_first=True), "pk").values_list("pair", "put_off_at")


@prepared
def _slots_of(pair_ids: list[int]) -> QuerySet[Assignment, tuple]:
    return Assignment.objects.filter(pair__in=pair_ids).values_list("pair", "slot")
