"""Who may have seen a pair's votes. They are never asked that pair, and their own vote on it is final."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from annotation.models import Annotator, Comparison, Pair, PairQuerySet, Sighting, Task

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
    rows = [Sighting(pair_id=pk, annotator_id=annotator_id) for pk in set(pair_ids)]
    Sighting.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["pair", "annotator"], update_fields=["of_predictions"]
    )


def keep_exposure(project_id: int, reopening: PairQuerySet) -> None:
    """These pairs are about to reopen. Notes who has fetched results since they became complete."""
    completions = list(reopening.values_list("pk", "completed_at"))
    readers = Annotator.objects.filter(project=project_id).exclude(results_seen_at=None)
    for reader_id, seen_at in readers.values_list("pk", "results_seen_at"):
        note_exposure(reader_id, [pk for pk, at in completions if at and seen_at and at <= seen_at])


def readers_of(task: Task) -> QuerySet[Annotator]:
    """Who has fetched this task's kind of results since it had all its answers."""
    if task.completed_at is None:
        return Annotator.objects.none()
    seen_at = "answers_seen_at" if task.review_id else "results_seen_at"
    return Annotator.objects.filter(project=task.project_id, **{f"{seen_at}__gte": task.completed_at})


def note_links_seen(annotator: Annotator) -> None:
    """They have seen all that the others have linked so far, drafts too."""
    others = Comparison.objects.filter(project=annotator.project_id).exclude(annotator=annotator)
    annotator.comparisons_seen.add(*others.exclude(seen_by=annotator).values_list("pk", flat=True))


def has_seen_links(comparison: Comparison) -> bool:
    """Whether its annotator has seen another's links between the same documents."""
    return comparison.annotator.comparisons_seen.filter(a=comparison.a_id, b=comparison.b_id).exists()


def same_documents(comparisons: QuerySet[Comparison]) -> Q:
    """The comparisons of two documents that one of these compares."""
    return Q(Exists(comparisons.filter(a=OuterRef("a"), b=OuterRef("b"))))


def covered_by(comparisons: QuerySet[Comparison]) -> Q:
    """The pairs between two documents that one of these compares."""
    one, other = OuterRef("a__document"), OuterRef("b__document")
    return Q(Exists(comparisons.filter(Q(a=one, b=other) | Q(a=other, b=one))))


def given_away_to(annotator: Annotator) -> Q:
    """The pairs on which they have seen another's links. A submission that they made before still counts."""
    return covered_by(annotator.comparisons_seen.all()) & ~covered_by(annotator.comparisons.submitted())


def note_given_away(project_id: int, new_pair_ids: Collection[int]) -> None:
    """Links also tell of pairs that were no rows when they were seen."""
    for reader in Annotator.objects.filter(project=project_id, comparisons_seen__isnull=False).distinct():
        known = Pair.objects.filter(given_away_to(reader), pk__in=new_pair_ids)
        note_exposure(reader.pk, known.values_list("pk", flat=True))
