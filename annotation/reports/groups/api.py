from typing import Annotated, Any, Literal, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aligner.groups import GROUP_TYPES
from annotation.display.api import NamedSegment, named_segment
from annotation.reports.groups.gathering import MAKERS, Maker
from annotation.reports.groups.listing import HELD_OUT, Filters, Listing, Row, queue_missing_links
from annotation.reports.groups.splits import SPLITS, Split
from common.api.describing import described
from common.api.fields import Id
from corpora.access import LeadAPIView
from corpora.models import Member, Segment


class GroupFilterRequest(serializers.Serializer):
    topic = Id(required=False)
    split = serializers.ChoiceField(
        [*SPLITS, HELD_OUT], required=False, help_text="The topic's; `held-out` is validation and test."
    )
    document = Id(required=False)
    other_document = Id(required=False)
    type = serializers.ChoiceField(GROUP_TYPES, required=False)
    made_by = serializers.ChoiceField(MAKERS, required=False)
    complete = serializers.BooleanField(required=False, allow_null=True)


class GroupQuery(GroupFilterRequest):
    automatic = serializers.BooleanField(
        default=False, help_text="With the automatic links, which `made_by=automatic` also asks for."
    )
    confirm = serializers.BooleanField(
        default=False,
        help_text="A lead who judges gives up checking the topics whose automatic links they see.",
    )


class GroupHalf(TypedDict):
    document: int
    document_name: str
    side: str
    segments: Annotated[list[NamedSegment], "In reading order."]


class LinkInGroup(TypedDict):
    a: int
    b: int
    settled_by: Annotated[str, "As a pair's, or `automatic` where nobody has settled it."]
    probability: float


class MissingLink(TypedDict):
    a: NamedSegment
    b: NamedSegment


class ListedGroup(TypedDict):
    topic: str
    split: Split
    a: GroupHalf
    b: GroupHalf
    type: Literal["1:1", "1:n", "n:1", "n:m"]
    made_by: Maker
    label: Literal["similar", "partial", "automatic"]
    probability: Annotated[float, "That of its weakest link; 1 for a settled link."]
    links: list[LinkInGroup]
    complete: bool
    unjudged: Annotated[int, "Pairs that are likely to belong to it, and are not complete."]
    disputed: Annotated[int, "Disputed pairs that would add a segment to it."]
    missing: Annotated[list[MissingLink] | None, "The unjudged pairs. Null if you judge, unless `automatic`."]


class GroupCounts(TypedDict):
    groups: int
    complete: int
    made_by: dict[str, int]
    types: dict[str, int]
    to_queue: Annotated[int, "The likely missing links that are not at the front of the queue."]
    queued: Annotated[int, "Those that are."]
    disputed: int


class QueuedLinks(TypedDict):
    queued: int


def listing_for(member: Member, query: dict[str, Any]) -> Listing:
    """`query` is a valid `GroupQuery`."""
    automatic, confirmed = query.pop("automatic"), query.pop("confirm")
    return Listing(member, Filters(**query), automatic=automatic, confirmed=confirmed)


class GroupsView(LeadAPIView):
    @described(page_of=ListedGroup, query=GroupQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The groups, by topic, documents and reading order. Makes your votes on complete pairs final."""
        listing = listing_for(self.member, self.query(GroupQuery))
        return self.page(listing.groups, lambda page: list(map(_group, listing.rows(page))))


class GroupCountsView(LeadAPIView):
    @described(GroupCounts, query=GroupQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The groups counted, and the links that they may lack. Makes your votes on complete pairs final."""
        return Response(listing_for(self.member, self.query(GroupQuery)).counts())


class MissingLinksView(LeadAPIView):
    @described(QueuedLinks, body=GroupFilterRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """Queue the likely missing links of the settled groups. Makes your votes on complete pairs final."""
        filters = Filters(**self.body(GroupFilterRequest))
        return Response({"queued": queue_missing_links(member=self.member, filters=filters)})


def _group(row: Row) -> dict[str, Any]:
    group = row.group
    missing = [{"a": named_segment(a), "b": named_segment(b)} for a, b in row.missing or ()]
    return {
        "topic": row.a[0].document.topic.name,
        "split": row.split,
        "a": _half(row.a),
        "b": _half(row.b),
        **{name: getattr(group, name) for name in ("type", "made_by", "label", "probability")},
        "links": [
            {name: getattr(link, name) for name in LinkInGroup.__annotations__} for link in group.links
        ],
        **{name: getattr(row, name) for name in ("complete", "unjudged", "disputed")},
        "missing": None if row.missing is None else missing,
    }


def _half(segments: list[Segment]) -> GroupHalf:
    document = segments[0].document
    named: Any = list(map(named_segment, segments))
    return {"document": document.pk, "document_name": document.name, "side": document.side, "segments": named}
