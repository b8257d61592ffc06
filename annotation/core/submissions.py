"""A finish judges pairs that are not rows yet. Whenever one has a slot free, the judgment takes it."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import F, QuerySet

from annotation.core.slots import reserve
from annotation.core.voting import cast_side_by_side
from annotation.labels import NOT
from annotation.models import Assignment, Comparison, Pair, PairQuerySet, Sighting
from common.prepared import prepared
from common.transactions import batches


def carry_over(project_id: int, pairs: PairQuerySet) -> int:
    """Casts the finishers' votes on these pairs, and says how many. Call with the project's lock held."""
    if not _finished(project_id).exists():
        return 0
    finished = Comparison.objects.filter(project=project_id).finished()
    by_documents: dict[tuple[int, int], list[Pair]] = defaultdict(list)
    with_room = pairs.filter(free_slots__gt=0).annotate(one=F("a__document"), other=F("b__document"))
    for pair in with_room.only("a", "b", "votes_needed", "free_slots"):
        by_documents[min(pair.one, pair.other), max(pair.one, pair.other)].append(pair)
    ones, others = ({ends[end] for ends in by_documents} for end in (0, 1))
    concerned = finished.filter(a__in=ones, b__in=others).select_related("finish", "annotator")
    return sum(
        _carry(comparison, batch)
        for comparison in concerned.defer("stored_links", "decided")
        for batch in batches(by_documents[comparison.a_id, comparison.b_id])
    )


def carry_over_to(project_id: int, pair_ids: Collection[int]) -> int:
    if not pair_ids or not _finished(project_id).exists():
        return 0
    return sum(carry_over(project_id, Pair.objects.filter(pk__in=batch)) for batch in batches(pair_ids))


@prepared
def _finished(project_id: int) -> QuerySet[Comparison]:
    return Comparison.objects.filter(project=project_id).finished()


def _carry(comparison: Comparison, pairs: list[Pair]) -> int:
    annotator, finish = comparison.annotator, comparison.finish
    assert finish is not None
    finish.comparison = comparison
    barred = {
        pair_id
        for model in (Assignment, Sighting)
        for pair_id in model.objects.filter(pair__in=pairs, annotator=annotator).values_list(
            "pair", flat=True
        )
    }
    due = [pair for pair in pairs if pair.free_slots and pair.pk not in barred]
    due = [pair for pair in due if pair.b_id <= finish.last_segment]
    reserve(annotator, due)
    for pair in due:
        pair.free_slots -= 1
    links = finish.links
    cast_side_by_side(finish, {pair.pk: links.get((pair.a_id, pair.b_id), NOT) for pair in due})
    return len(due)
