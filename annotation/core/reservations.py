"""Holding a slot for someone, and freeing it again. Call these with the project's lock held."""

from collections.abc import Collection, Mapping

from django.db.models import QuerySet
from django.utils import timezone

from annotation.core.eligibility import meant_for
from annotation.core.exposure import note_exposure
from annotation.core.settling import settle
from annotation.core.slots import expiry, take_slots
from annotation.models import Annotator, Assignment, Pair
from common.transactions import batches


def reserve(annotator: Annotator, pair_ids: Collection[int]) -> None:
    take_slots(annotator, dict.fromkeys(pair_ids))
    settle(annotator.project_id, pair_ids)


def renew(annotator: Annotator) -> None:
    annotator.assignments.reserved().update(expires_at=expiry())


def release(
    project_id: int, slots: QuerySet[Assignment], votes_needed: Mapping[int, int] | None = None
) -> None:
    """Frees these slots for others. A vote in one no longer counts. `votes_needed` is as for `settle`."""
    for batch in map(dict, batches(list(slots.values_list("pk", "pair")))):
        Assignment.objects.filter(pk__in=batch).delete()
        settle(project_id, set(batch.values()), votes_needed)


def release_expired(project_id: int) -> None:
    annotators = Annotator.objects.filter(project=project_id)
    release(project_id, Assignment.objects.filter(annotator__in=annotators, expires_at__lte=timezone.now()))


def release_unless_meant_for(annotator: Annotator) -> None:
    held = annotator.assignments.reserved()
    lost = Pair.objects.filter(pk__in=held.values("pair")).exclude(meant_for(annotator))
    release(annotator.project_id, held.filter(pair__in=lost))


def expose(annotator: Annotator, pair_ids: Collection[int]) -> None:
    """They have seen these pairs' votes, so they give up those that they hold, and never get one again."""
    for batch in batches(pair_ids):
        note_exposure(annotator.pk, batch)
        release(annotator.project_id, annotator.assignments.reserved().filter(pair__in=batch))
