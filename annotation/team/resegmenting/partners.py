"""A new segment is put before people with the partners that its text had before.

Every pair comes back, whatever its votes, so that coming back tells nothing of them.
"""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.core.pairs import add_pairs, bring_forward, check_room
from annotation.models import RESEGMENTED, Origin, Pair
from annotation.side_by_side.nearest import by_nearness
from common.columns import as_subquery
from common.transactions import batches
from corpora.models import Project, Segment

# Side by side, every pair was judged, and the links alone would give themselves away.
_PARTNERS_IN_A_COMPARED_DOCUMENT = 10


def waiting_partners(segments: Collection[int]) -> dict[int, int]:
    """Those that nobody has been shown beside these segments, each with its place in the queue."""
    shown = _partners_in(Pair.objects.exclude(begun=False, completed_at=None), segments)
    return {pk: place for pk, place in _partners_in(Pair.objects.all(), segments).items() if pk not in shown}


def pair_anew(project: Project, new: list[Segment], waiting: dict[int, int]) -> None:
    """The partners in `waiting` keep their places in the queue, and the rest come first."""
    document = new[0].document
    same_text = document.segments.filter(retired=True, start__lt=new[-1].end, end__gt=new[0].start)
    earlier = set(same_text.values_list("pk", flat=True))
    partners = _as_now_cut({*waiting, *_partners_in(Pair.with_retired.all(), earlier)})
    compared = _links_by_document(project, document.pk, earlier)
    pairs, first = [], []
    shared = {"project": project, "topic_id": document.topic_id, "origin": Origin.MANUAL}
    for place, segment in enumerate(new, project.pairs.last_position() + 1):
        own = partners.union(*(_with_nearest(segment, pk, partners | compared[pk]) for pk in compared))
        for partner in sorted(own - {segment.pk}):
            a, b = sorted((segment.pk, partner))
            position = waiting.get(partner, place)
            pairs.append(Pair(a_id=a, b_id=b, method=RESEGMENTED, position=position, **shared))
            first += [] if partner in waiting else [(a, b)]
    check_room(project, len(pairs))
    ids = add_pairs(project, pairs)
    for batch in batches(first):
        bring_forward([ids[ends] for ends in batch])


def _partners_in(pairs: QuerySet[Pair], segments: Collection[int]) -> dict[int, int]:
    rows = pairs.filter(Q(a__in=segments) | Q(b__in=segments)).values_list("a", "b", "position")
    return {b if a in segments else a: position for a, b, position in rows}


def _as_now_cut(segment_ids: Collection[int]) -> set[int]:
    """The current segments that hold these ones' text."""
    given = Segment.objects.filter(pk__in=as_subquery(list(segment_ids)))
    overlapping = given.filter(
        document=OuterRef("document"), start__lt=OuterRef("end"), end__gt=OuterRef("start")
    )
    current = Segment.objects.current().filter(Exists(overlapping), document__in=given.values("document"))
    return set(current.values_list("pk", flat=True))


def _links_by_document(project: Project, own: int, segments: set[int]) -> dict[int, set[int]]:
    """Each document that was submitted beside this one, and what anyone linked these segments to there."""
    linked: dict[int, set[int]] = {}
    submitted = project.comparisons.submitted().filter(Q(a=own) | Q(b=own))
    for one, other, links in submitted.values_list("a", "b", "finish__stored_links"):
        partners = {b if a in segments else a for a, b, _label in links if a in segments or b in segments}
        linked.setdefault(other if one == own else one, set()).update(partners)
    return {document_id: _as_now_cut(ids) for document_id, ids in linked.items()}


def _with_nearest(segment: Segment, document_id: int, partners: set[int]) -> set[int]:
    """The partners in that document, made up to a fixed number with the passages nearest in wording."""
    nearest = by_nearness(segment.project, segment, Segment.objects.current().filter(document=document_id))
    kept = partners.intersection(nearest)
    others = [pk for pk in nearest if pk not in kept]
    return kept.union(others[: max(_PARTNERS_IN_A_COMPARED_DOCUMENT - len(kept), 0)])
