"""Results cover complete pairs only, and fetching them makes the caller's votes on those pairs final."""

from datetime import datetime
from typing import Annotated, TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.results import open_results
from annotation.core.verdicts import decidable_by, give_verdict, undo_verdict, undoable_verdicts
from annotation.display.api import Label, Outcome, note_field
from annotation.display.search import SearchQuery
from annotation.disputes import replies
from annotation.disputes.decisions import (
    DISAGREEMENTS,
    SHOWN,
    decided_pairs,
    in_order,
    narrowed,
    shown_verdict,
    shown_verdicts,
)
from annotation.disputes.discussions import comment, open_discussion, propose
from annotation.disputes.replies import VerdictReply
from annotation.models import Annotator, Pair, Verdict, VerdictKind
from common.api.describing import described
from common.api.fields import Id
from common.ids import LARGEST_ID
from corpora.access import ProjectAPIView


class VerdictRequest(serializers.Serializer):
    pair = Id(source="pair_id")
    label = serializers.CharField(  # type: ignore[assignment]
        max_length=20, allow_null=True, help_text="similar, partial or not; null takes the verdict back."
    )
    kind = serializers.ChoiceField([VerdictKind.ADJUDICATED.value, VerdictKind.JOINT.value])
    reason = note_field()
    seen = serializers.IntegerField(
        min_value=0,
        max_value=LARGEST_ID,
        required=False,
        help_text="Refuse unless the latest verdict has this id; 0 for none.",
    )


class ResultsQuery(SearchQuery):
    show = serializers.ChoiceField(SHOWN, default="disputed")
    topic = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False)
    annotator = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False)
    kind = serializers.ChoiceField(list(DISAGREEMENTS), required=False, allow_blank=True)
    pair = Id(required=False)
    after = serializers.IntegerField(
        min_value=0,
        max_value=LARGEST_ID,
        default=0,
        help_text="Only pairs after this one. Unlike `offset`, it skips none while you decide them.",
    )
    order = serializers.ChoiceField(["id", "queue"], default="id", help_text="Ids tell nothing of the queue.")


class CommentRequest(serializers.Serializer):
    uuid = serializers.UUIDField(help_text="Made by the client; sending a post again changes nothing.")
    text = note_field()


class ProposalRequest(CommentRequest):
    label = serializers.CharField(  # type: ignore[assignment]
        max_length=20, allow_null=True, help_text="similar, partial or not; null withdraws your proposal."
    )


class Post(TypedDict):
    id: int
    author: str
    is_proposal: bool
    label: Label | None
    text: str
    time: datetime


class Discussion(TypedDict):
    pair: int
    outcome: Outcome
    verdicts: list[VerdictReply]
    proposals: Annotated[dict[str, Label], "By annotator."]
    posts: list[Post]


class ResultsView(ProjectAPIView):
    @described(page_of=replies.Result, query=ResultsQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """Complete pairs that you may decide, with their votes and verdicts. Makes your votes final."""
        query = self.query(ResultsQuery)
        after, order = query.pop("after"), query.pop("order")
        results = in_order(self.member.project, open_results(self.member), order, after)
        reader = Annotator.objects.of(self.member)
        ids = narrowed(decidable_by(self.member, results), reader=reader, **query).values_list(
            "pk", flat=True
        )
        return self.page(ids, lambda page: decided_pairs(self.member.project, results.filter(pk__in=page)))


class VerdictsView(ProjectAPIView):
    @described(page_of=VerdictReply)
    def get(self, request: Request, project_id: int) -> Response:
        """Your latest verdicts that can still be undone, newest first."""
        verdicts = undoable_verdicts(self.member, open_results(self.member))
        return self.page(verdicts, lambda page: list(map(shown_verdict, page)))

    @described(VerdictReply, body=VerdictRequest, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Decide a complete pair, or take its verdict back. A joint one is marked as entered by one."""
        data = self.body(VerdictRequest)
        verdict = give_verdict(member=self.member, label=data.pop("label") or "", **data)
        return Response(shown_verdict(verdict), status=201)


class UndoVerdictView(ProjectAPIView):
    @described(VerdictReply, status=201)
    def post(self, request: Request, project_id: int, verdict_id: int) -> Response:
        """Put a pair back as it was before this verdict of yours."""
        verdict = get_object_or_404(Verdict, pair__project=self.member.project, pk=verdict_id)
        undo = undo_verdict(member=self.member, verdict=verdict)
        so_far = verdict.pair.verdicts.filter(pk__lte=undo.pk).select_related("author").order_by("pk")
        return Response(shown_verdicts(so_far)[-1], status=201)


class _PairView(ProjectAPIView):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        get_object_or_404(
            Pair.with_retired.only("pk"), project=self.member.project, pk=self.kwargs["pair_id"]
        )


class DiscussionView(_PairView):
    @described(Discussion)
    def get(self, request: Request, project_id: int, pair_id: int) -> Response:
        """A complete pair's comments, proposals and verdicts."""
        return Response(open_discussion(self.member, pair_id))

    @described(Discussion, body=CommentRequest, status=201)
    def post(self, request: Request, project_id: int, pair_id: int) -> Response:
        """Add a comment."""
        comment(member=self.member, pair_id=pair_id, **self.body(CommentRequest))
        return Response(open_discussion(self.member, pair_id), status=201)


class ProposalView(_PairView):
    @described(Discussion, body=ProposalRequest, status=201)
    def post(self, request: Request, project_id: int, pair_id: int) -> Response:
        """Propose a label. Once all who voted on the pair propose the same, it is their joint verdict."""
        data = self.body(ProposalRequest)
        propose(member=self.member, pair_id=pair_id, label=data.pop("label") or "", **data)
        return Response(open_discussion(self.member, pair_id), status=201)
