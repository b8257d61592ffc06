"""A group as the screens show it. Nothing here tells of an answer."""

from collections.abc import Collection
from typing import Annotated, Literal, TypedDict

from annotation.display.api import PassageDocument
from annotation.display.passages import shown_passage
from annotation.judging.neighbours import MAX_SEGMENTS, neighbours_of
from annotation.models import ReviewedGroup
from annotation.review.edits import Place, Text, proposals
from annotation.review.texts import maker_of, segment_ids, type_of
from common.columns import as_subquery
from common.transactions import batches
from corpora.models import Project, Segment


class GroupText(TypedDict):
    segment: Annotated[int, "The first of its segments."]
    name: str
    document: PassageDocument
    text: Annotated[str, "Its segments, joined by spaces. Spans count this text's code points."]
    starts: Annotated[list[int], "Where each segment begins."]
    words: Annotated[list[tuple[int, int]], "A span runs from the start of one of these to the end of one."]
    before: list[str]
    after: list[str]


class GroupToReview(TypedDict):
    id: int
    type: str
    made_by: Literal["verified", "automatic"]
    a: GroupText
    b: GroupText
    proposals: Annotated[list[Place], "Where the words differ."]


def shown_groups(project: Project, groups: Collection[ReviewedGroup]) -> dict[int, GroupToReview]:
    """By their tasks' ids, less any whose document has just been deleted."""
    rows = Segment.objects.with_documents().filter(pk__in=as_subquery(segment_ids(groups)))
    segments = {each.pk: each for each in rows}
    outermost = {ids[end] for each in groups for ids in (each.a, each.b) for end in (0, -1)}
    # With many more at once, SQLite goes through all the project's segments for each.
    around = {
        pk: near
        for batch in batches(outermost, MAX_SEGMENTS)
        for pk, near in neighbours_of(project, batch).items()
    }

    def side(ids: list[int], text: Text) -> GroupText:
        first = shown_passage(segments[ids[0]])
        return GroupText(
            segment=ids[0],
            name=first["name"],
            document=first["document"],
            text=text.text,
            starts=text.starts,
            words=[(start, end) for start, end in text.words],
            before=around.get(ids[0], {}).get("before", []),
            after=around.get(ids[-1], {}).get("after", []),
        )

    shown = {}
    for group in groups:
        if segments.keys() >= {*group.a, *group.b}:
            a, b = (Text([segments[pk].text for pk in ids]) for ids in (group.a, group.b))
            shown[group.task_id] = GroupToReview(
                id=group.task_id,
                type=type_of(group),
                made_by=maker_of(group),
                a=side(group.a, a),
                b=side(group.b, b),
                proposals=proposals(a, b),
            )
    return shown
