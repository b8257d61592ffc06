"""What the judging screen calls. No reply says whether a pair is complete, or what anyone else voted."""

from functools import partial
from typing import Any

from django.db.models import Max, Q
from django.utils.decorators import method_decorator
from django.views.decorators.gzip import gzip_page
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.candidates.ranking.refits import refit_when_due
from annotation.core import queue
from annotation.core.eligibility import judging_annotator
from annotation.core.voting import cast_vote, surplus_votes
from annotation.display.api import OwnRequest, ScreenView, note_field, version_field
from annotation.display.passages import shown_pair
from annotation.display.search import SearchQuery
from annotation.judging import replies
from annotation.judging.history import entries_for, own_votes, why_surplus
from annotation.judging.neighbours import MAX_SEGMENTS, neighbours_of
from annotation.judging.news import guidelines_news
from annotation.judging.progress import held_with_progress, why_empty
from annotation.models import Annotator, Pair, Vote, VoteStatus
from common.api.describing import described
from common.api.fields import Id
from common.ids import LARGEST_ID
from corpora.access import ProjectAPIView


class DealRequest(OwnRequest):
    count = serializers.IntegerField(min_value=1, max_value=queue.MAX_BATCH, default=20)
    have = serializers.ListField(
        child=Id(),
        default=list,
        max_length=10 * queue.MAX_BATCH,
        help_text="Pairs that need not be sent again.",
    )
    progress = serializers.BooleanField(
        default=True,
        help_text="False leaves out the progress, which takes the longer the longer the queue is.",
    )


class PutOffRequest(OwnRequest):
    pair = Id(source="pair_id")
    undo = serializers.BooleanField(default=False, help_text="True gives the pair its place back.")


class VoteRequest(OwnRequest):
    pair = Id(source="pair_id")
    uuid = serializers.UUIDField(help_text="Made by the client; sending a vote again changes nothing.")
    sequence = serializers.IntegerField(
        min_value=0, max_value=LARGEST_ID, help_text="Of your votes on one pair, the highest counts."
    )
    label = serializers.CharField(  # type: ignore[assignment]
        max_length=20, allow_null=True, help_text="similar, partial, not or unsure; null takes the vote back."
    )
    note = note_field()
    duration_ms = serializers.IntegerField(min_value=0, max_value=2**31 - 1, allow_null=True, default=None)
    tags = serializers.ListField(
        child=serializers.CharField(max_length=50),
        default=list,
        max_length=100,
        help_text="Codes, for a positive vote.",
    )
    guidelines_version = version_field(required=False, help_text="By default, the last that you have read.")


class _JudgingView(ScreenView):
    def shown(self, annotator: Annotator, pair_ids: list[int]) -> list[dict[str, Any]]:
        """In this order, each with the highest sequence number that the annotator has used on it."""
        pairs = Pair.with_retired.with_passages().in_bulk(pair_ids)
        # With the author in the WHERE, SQLite reads all of that person's votes.
        highest = Max("sequence", filter=Q(author=annotator))
        sequences = dict(Vote.objects.filter(pair__in=pair_ids).values_list("pair").annotate(highest=highest))
        return [
            shown_pair(annotator.project, pairs[pk]) | {"sequence": sequences.get(pk) or 0}
            for pk in pair_ids
            if pk in pairs
        ]

    def with_pairs(self, annotator: Annotator, votes: list[Vote]) -> list[dict[str, Any]]:
        pairs = {pair["id"]: pair for pair in self.shown(annotator, [vote.pair_id for vote in votes])}
        return [_own_vote(vote) | {"pair": pairs[vote.pair_id]} for vote in votes]


class QueueView(_JudgingView):
    @described(replies.Hand, body=DealRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """Reserve the next pairs, and renew the reservations already held."""
        annotator, data = self.read(DealRequest)
        held, calibration = queue.reserve_batch(annotator=annotator, count=data["count"])
        known, guidelines = set(data["have"]), guidelines_news(annotator.project, annotator)
        refit_when_due(annotator.project)
        held, progress = held_with_progress(annotator, held) if data["progress"] else (held, None)
        return Response(
            {
                "held": held,
                "pairs": self.shown(annotator, [pk for pk in held if pk not in known]),
                "progress": progress,
                "empty": None if held else why_empty(annotator),
                "news": {"calibration": calibration, "guidelines": guidelines},
            }
        )


class PutOffView(_JudgingView):
    @described(body=PutOffRequest)
    def post(self, request: Request, project_id: int) -> Response:
        """Move a reserved pair behind the others."""
        annotator, data = self.read(PutOffRequest)
        queue.put_off(annotator=annotator, **data)
        return Response(status=204)


class VotesView(_JudgingView):
    @described(page_of=replies.OwnVote, query=OwnRequest)
    def get(self, request: Request, project_id: int) -> Response:
        """Your own votes that count, newest first, with their pairs."""
        annotator, _query = self.read(OwnRequest)
        counted = annotator.votes.filter(assignment__isnull=False, side_by_side=False, pair__retired=False)
        return self.page(counted.order_by("-pk"), partial(self.with_pairs, annotator))

    @described(replies.CastVote, body=VoteRequest, status=(200, 201))
    def post(self, request: Request, project_id: int) -> Response:
        """Cast, change or take back a vote. The reply comes after the commit."""
        annotator, data = self.read(VoteRequest)
        data["label"] = data["label"] or ""
        vote, is_new = cast_vote(project=annotator.project, annotator=annotator, **data)
        return Response(_own_vote(vote), status=201 if is_new else 200)


class SurplusView(_JudgingView):
    @described(page_of=replies.OwnVote, query=OwnRequest)
    def get(self, request: Request, project_id: int) -> Response:
        """Your own votes that are kept but not counted, newest first, with their pairs."""
        annotator, _query = self.read(OwnRequest)
        votes = surplus_votes(annotator).order_by("-pk")
        return self.page(votes, partial(self.with_pairs, annotator))


def _own_vote(vote: Vote) -> dict[str, Any]:
    return {
        "uuid": vote.uuid,
        "pair": vote.pair_id,
        "sequence": vote.sequence,
        "label": vote.label or None,
        "note": vote.note,
        "tags": vote.tags,
        "surplus": vote.standing == VoteStatus.SURPLUS,
        "why_surplus": why_surplus(vote),
    }


class HistoryQuery(SearchQuery):
    label = serializers.CharField(
        max_length=20, required=False, allow_blank=True, help_text="A label's code, or surplus."
    )  # type: ignore[assignment]
    before = Id(required=False, help_text="Only votes with a lower id.")


class HistoryView(ProjectAPIView):
    @described(page_of=replies.HistoryEntry, query=HistoryQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """Your last word on each pair, newest first. To revise one, cast a vote with a higher sequence."""
        annotator, query = judging_annotator(self.member), self.query(HistoryQuery)
        before = query.pop("before", None)
        votes = own_votes(annotator, **query)
        return self.page(votes.filter(pk__lt=before) if before else votes, partial(entries_for, annotator))


class NeighboursQuery(serializers.Serializer):
    segments = serializers.CharField(default="", allow_blank=True, help_text="Their ids, with commas.")

    def validate_segments(self, text: str) -> list[int]:
        ids = serializers.ListField(child=Id(), max_length=MAX_SEGMENTS)
        return ids.run_validation([each for each in text.split(",") if each])


@method_decorator(gzip_page, name="dispatch")
class NeighboursView(ProjectAPIView):
    @described(dict[str, replies.Neighbours], query=NeighboursQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """By segment id, the text before and after it."""
        return Response(neighbours_of(self.member.project, self.query(NeighboursQuery)["segments"]))
