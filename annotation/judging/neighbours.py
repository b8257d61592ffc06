"""The text around a passage."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import F, Q, QuerySet

from corpora.models import Project, Segment

# In characters on either side: a few sentences, or the near part of a paragraph.
REACH = 450
MAX_SEGMENTS = 40
_MOST_ON_A_SIDE = 3


def neighbours_of(project: Project, segment_ids: list[int]) -> dict[int, dict[str, Any]]:
    """By segment, the texts `before` and `after` it in reading order, cut short with … at the far end."""
    rows = groupby(_near(project.pk, segment_ids), itemgetter(0, 1, 2))
    return {pk: _around(start, end, [row[3:] for row in near]) for (pk, start, end), near in rows}


def _near(project_id: int, segment_ids: list[int]) -> QuerySet[Segment, tuple]:
    """Each segment's id and span, with the span and text of each within its reach, itself included."""
    # Asked of the document, the project can't tempt SQLite to go through all of its segments.
    known = Q(pk__in=segment_ids, document__project=project_id, document__upload__published_at__isnull=False)
    near = {
        "document__segments__end__gt": F("start") - REACH,
        "document__segments__start__lt": F("end") + REACH,
    }
    of_near = [f"document__segments__{name}" for name in ("start", "end", "text", "retired")]
    order = ("pk", "document__segments__start", "document__segments__pk")
    return Segment.objects.filter(known, **near).order_by(*order).values_list("pk", "start", "end", *of_near)


def _around(start: int, end: int, near: list[tuple]) -> dict[str, list[str]]:
    first, last = start - REACH, end + REACH
    current = [(begins, ends, text) for begins, ends, text, retired in near if not retired]
    before = [_ending(text, ends - first) for _begins, ends, text in current if ends <= start]
    after = [_beginning(text, last - begins) for begins, _ends, text in current if begins >= end]
    return {"before": before[-_MOST_ON_A_SIDE:], "after": after[:_MOST_ON_A_SIDE]}


def _beginning(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"


def _ending(text: str, length: int) -> str:
    return text if len(text) <= length else "…" + text[-length:].split(" ", 1)[-1]
