"""Who may have seen a pair's votes. They are never asked that pair, and their own vote on it is final."""

from collections.abc import Iterable
from datetime import UTC, datetime

from django.db.models import Exists, OuterRef, Q, Subquery, Value
from django.db.models.functions import Coalesce

from annotation.models import Annotator, PairQuerySet, Sighting

_NEVER = datetime(1900, 1, 1, tzinfo=UTC)


def exposed_to(annotator: Annotator) -> Q:
    """The pairs that were complete when they last fetched results, and those noted one by one."""
    # Asked of the database, as the annotator may have been loaded before the lock was taken.
    readers = Annotator.objects.filter(pk=annotator.pk)
    seen_at = Coalesce(Subquery(readers.values("results_seen_at")), Value(_NEVER))
    return Q(completed_at__isnull=False, completed_at__lte=seen_at) | noted_for(annotator)


def noted_for(annotator: Annotator) -> Q:
    """As `exposed_to`, and quicker, among open pairs."""
    return Q(Exists(Sighting.objects.filter(pair=OuterRef("pk"), annotator=annotator)))


def note_exposure(annotator_id: int, pair_ids: Iterable[int]) -> None:
    rows = [Sighting(pair_id=pk, annotator_id=annotator_id) for pk in pair_ids]
    Sighting.objects.bulk_create(rows, ignore_conflicts=True)


def keep_exposure(project_id: int, reopening: PairQuerySet) -> None:
    """Their time of completion is about to go, so note who has fetched results since."""
    completions = list(reopening.values_list("pk", "completed_at"))
    readers = Annotator.objects.filter(project=project_id).exclude(results_seen_at=None)
    for reader_id, seen_at in readers.values_list("pk", "results_seen_at"):
        note_exposure(reader_id, [pk for pk, at in completions if at and seen_at and at <= seen_at])


def share_exposure(leaving: Annotator, staying: Annotator) -> None:
    """They turn out to be one person, who has seen whatever either has."""
    note_exposure(staying.pk, leaving.sightings.values_list("pair", flat=True))
    leaving.sightings.all().delete()
    staying.results_seen_at = max(
        filter(None, [leaving.results_seen_at, staying.results_seen_at]), default=None
    )
    staying.save(update_fields=["results_seen_at"])
