"""Ranking the pairs, and choosing those to judge. Scores are given only in aggregates."""

from typing import Annotated, Any, TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aligner.methods import METHODS
from annotation.candidates.pace import pace_of
from annotation.candidates.ranking.curves import Curve, curve_for_a_request
from annotation.candidates.ranking.filling import queue_counts, select_candidates, withdraw_unbegun
from annotation.candidates.ranking.protocol import protocol_warnings, start_paper_protocol
from annotation.candidates.ranking.scoring import start_ranking
from annotation.models import Annotator, Ranking, Selection
from common.api.describing import described
from common.api.fields import Id, Number
from common.api.shapes import shape
from common.ids import LARGEST_ID
from corpora.access import LeadAPIView
from corpora.models import Scope
from corpora.models.projects import HIGHEST_MIN_WORDS


class RankingRequest(serializers.Serializer):
    method = serializers.ChoiceField(list(METHODS), default=Ranking.LEARNING_METHOD)
    scope = serializers.ChoiceField(Scope.values, required=False, help_text="By default, the project's.")
    min_words = serializers.IntegerField(
        min_value=0, max_value=HIGHEST_MIN_WORDS, required=False, help_text="By default, the project's."
    )
    accepts_identical = serializers.BooleanField(
        default=False, help_text="Settles identical passages without votes."
    )
    semantic = serializers.BooleanField(default=False, help_text="Lets `adaptive` use embeddings too.")


class RankingQuery(serializers.Serializer):
    method = serializers.ChoiceField([*METHODS, Ranking.OWN_MODEL_METHOD], required=False)


class ListedRanking(serializers.ModelSerializer):
    method = serializers.ChoiceField([*METHODS, Ranking.OWN_MODEL_METHOD])

    class Meta:
        model = Ranking
        fields = [
            *("id", "method", "scope", "min_words", "semantic_model", "accepts_identical", "job"),
            *(
                "created_at",
                "published_at",
                "segments",
                "pairs_in_scope",
                "candidates",
                "bounded",
                "why_empty",
                "own_model",
                "topics_left_out",
            ),
        ]
        extra_kwargs = {
            "published_at": {"help_text": "Null until its job is done, and once a document is deleted."},
            "own_model": {"help_text": "With the method `predictions`: the model that gave the scores."},
            "topics_left_out": {"help_text": "For the goal `large`, a very large project ranks a sample."},
            "bounded": {"help_text": "Only each segment's best partners were kept as candidates."},
        }


class RankingReply(ListedRanking):
    curve = shape(Curve)(
        allow_null=True,
        help_text="`above[i]` candidates score above `i / per_unit`, and `queued[i]` of them are in the "
        "queue. Null until the ranking is done.",
    )

    class Meta(ListedRanking.Meta):
        fields = [*ListedRanking.Meta.fields, "curve"]

    def to_representation(self, instance: Ranking) -> dict[str, Any]:
        instance.curve = instance.curve or None
        return super().to_representation(instance)


class Pace(TypedDict):
    seconds_per_vote: float
    seconds_per_pair: Annotated[float, "All of a pair's votes together."]
    measured: Annotated[bool, "Whether it is the team's own pace, or else the SVSM paper's."]


class QueueCounts(TypedDict):
    pairs: int
    identical: Annotated[int, "Accepted without votes."]
    unbegun: Annotated[int, "Those that withdrawing would take out."]


class Candidates(TypedDict):
    ranking: Annotated[RankingReply | None, "The one that selections draw on."]
    unqueued: Annotated[int, "Its candidates that are not in the queue."]
    queue: QueueCounts
    pace: Pace
    protocol_warnings: Annotated[list[str], "Where the SVSM paper's protocol would not fit this project."]


class SelectionRequest(serializers.Serializer):
    """Give one of the three."""

    threshold = Number(min_value=0, required=False, help_text="All that score above it.")
    count = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="The best so many not yet queued."
    )
    hours = Number(min_value=0.001, max_value=10**7, required=False, help_text="So much work, at the pace.")


class SelectionQuery(serializers.Serializer):
    ranking = Id(required=False)


class SelectionReply(serializers.ModelSerializer):
    class Meta:
        model = Selection
        fields = ["id", "ranking", "threshold", "count", "hours", "job", "created_at"]


class Withdrawal(TypedDict):
    withdrawn: int


class CandidatesView(LeadAPIView):
    @described(Candidates)
    def get(self, request: Request, project_id: int) -> Response:
        """The current ranking with its curve, the queue's size and the pace: all that a choice needs."""
        project = self.member.project
        ranking = project.rankings.current()
        unqueued = curve_for_a_request(ranking).unqueued if ranking else 0
        figures = {"unqueued": unqueued, "queue": queue_counts(project), "pace": pace_of(project)}
        figures["protocol_warnings"] = protocol_warnings(project)
        return Response({"ranking": RankingReply(ranking).data if ranking else None, **figures})


class RankingsView(LeadAPIView):
    @described(page_of=ListedRanking, query=RankingQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The rankings, newest first."""
        rankings = self.member.project.rankings.filter(**self.query(RankingQuery)).defer("curve")
        return self.page(rankings.order_by("-pk"), ListedRanking)

    @described(RankingReply, body=RankingRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Score the pairs. Every vote stays."""
        project = self.member.project
        choices: dict[str, Any] = {"scope": project.scope, "min_words": project.min_words}
        choices |= self.body(RankingRequest)
        author = Annotator.objects.of(self.member) if choices.pop("accepts_identical") else None
        ranking = start_ranking(project=project, accept_identical_as=author, **choices)
        return Response(RankingReply(ranking).data, status=202)


class PaperProtocolView(LeadAPIView):
    @described(RankingReply, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Rank and choose as the SVSM paper did. A second job then queues the pairs above 0.3."""
        return Response(RankingReply(start_paper_protocol(project=self.member.project)).data, status=202)


class RankingView(LeadAPIView):
    @described(RankingReply)
    def get(self, request: Request, project_id: int, ranking_id: int) -> Response:
        """A ranking, with its curve."""
        rankings = self.member.project.rankings
        ranking = get_object_or_404(rankings, pk=ranking_id)
        if ranking == rankings.current():
            curve_for_a_request(ranking)
        return Response(RankingReply(ranking).data)


class SelectionsView(LeadAPIView):
    @described(page_of=SelectionReply, query=SelectionQuery)
    def get(self, request: Request, project_id: int) -> Response:
        """The choices of pairs to judge, newest first."""
        found = Selection.objects.filter(ranking__project=project_id, **self.query(SelectionQuery))
        return self.page(found.order_by("-pk"), SelectionReply)

    @described(SelectionReply, body=SelectionRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Add candidates to the queue, by threshold, number or hours of work."""
        selection = select_candidates(project=self.member.project, **self.body(SelectionRequest))
        return Response(SelectionReply(selection).data, status=202)


class SelectionView(LeadAPIView):
    @described(SelectionReply)
    def get(self, request: Request, project_id: int, selection_id: int) -> Response:
        """One choice of pairs."""
        selection = get_object_or_404(Selection, ranking__project=project_id, pk=selection_id)
        return Response(SelectionReply(selection).data)


class WithdrawView(LeadAPIView):
    @described(Withdrawal)
    def post(self, request: Request, project_id: int) -> Response:
        """Take the ranked pairs that nobody has been shown out of the queue."""
        return Response({"withdrawn": withdraw_unbegun(project=self.member.project)})
