"""What a lead looks at: the results that they know. Only catching up makes a vote final."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Any, Literal, TypedDict

from django.db.models import Count
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.eligibility import judge_ids
from annotation.core.results import countable_pairs, known_results, open_results
from annotation.display.api import Label
from annotation.models import SetAside
from annotation.reports.statistics.contradictions import Contradiction, contradictions_in
from annotation.reports.statistics.document_map import Tie, Ties
from annotation.reports.statistics.habits import Habits, habits_of
from annotation.reports.statistics.quick_votes import quick_votes
from annotation.reports.statistics.trends import trends_of
from annotation.reports.statistics.workload import Workload, workload_of
from common.api.describing import described
from common.api.fields import Id
from common.api.shapes import shape
from corpora.access import LeadAPIView, ProjectAPIView


class _Block(TypedDict):
    pairs: int
    positive: Annotated[float, "The share of its pairs that have a positive vote."]
    agreement: float | None
    interval: tuple[float, float] | None
    positive_agreement: float | None


class TimeBlock(_Block):
    start: datetime
    end: datetime


class ScoreBlock(_Block):
    start: float
    end: float


class Trends(TypedDict):
    coefficient: Annotated[Literal["kappa", "alpha"], "What each block's `agreement` is."]
    over_time: list[TimeBlock]
    by_score: Annotated[dict[str, list[ScoreBlock]], "By ranking method."]


class ListedAnnotator(TypedDict):
    id: int
    name: str
    user: Annotated[int | None, "Null for someone with no account here."]
    judges: Annotated[bool, "Whether they are a member who judges pairs now."]


class QuickVote(TypedDict):
    pair: int
    annotator: int
    label: Label
    duration_ms: int


class SetAsideReply(serializers.ModelSerializer):
    votes = serializers.IntegerField(source="vote_count")

    class Meta:
        model = SetAside
        fields = [
            "id",
            "annotator",
            "decided_by",
            "only_quick",
            "reason",
            "votes",
            "created_at",
            "restored_at",
            "restored_by",
            "restored_as_surplus",
        ]


class ByTopic(serializers.Serializer):
    topic = Id(required=False)


class ByAnnotator(serializers.Serializer):
    annotator = Id(required=False)


class CatchUpView(ProjectAPIView):
    while_archived = True

    @described()
    def post(self, request: Request, project_id: int) -> Response:
        """Let your figures cover all pairs that are complete now. Makes your votes on them final."""
        open_results(self.member)
        return Response(status=204)


class Status(Workload):
    pairs: int
    complete: int


class StatusView(LeadAPIView):
    @described(Status)
    def get(self, request: Request, project_id: int) -> Response:
        """How far the work has come, who waits on whom, and the estimate of its end."""
        counts = countable_pairs(self.member).aggregate(pairs=Count("*"), complete=Count("completed_at"))
        return Response(counts | asdict(workload_of(self.member.project)))


class TrendsView(LeadAPIView):
    @described(Trends)
    def get(self, request: Request, project_id: int) -> Response:
        """Agreement over time, and by score."""
        return Response(asdict(trends_of(self.member.project, known_results(self.member))))


class AnnotatorsView(LeadAPIView):
    @described(page_of=ListedAnnotator)
    def get(self, request: Request, project_id: int) -> Response:
        """Everyone whose votes or verdicts the project can hold, oldest first."""
        judges = judge_ids(self.member.project)
        rows = self.member.project.annotators.order_by("pk").values("id", "name", "user")
        return self.page(rows, lambda page: [row | {"judges": row["id"] in judges} for row in page])


class HabitsView(LeadAPIView):
    @described(page_of=Habits)
    def get(self, request: Request, project_id: int) -> Response:
        """Each annotator's pace and labels, beside the others' on the same pairs."""
        return self.page(habits_of(self.member.project, known_results(self.member)), shape(Habits))


class SetAsidesView(LeadAPIView):
    @described(page_of=SetAsideReply)
    def get(self, request: Request, project_id: int) -> Response:
        """The decisions to set votes aside, oldest first."""
        decisions = SetAside.objects.filter(annotator__project=project_id)
        return self.page(decisions.order_by("pk"), SetAsideReply)


class TiesView(LeadAPIView):
    @described(page_of=Tie, query=ByTopic)
    def get(self, request: Request, project_id: int) -> Response:
        """The alignments between each two documents, the closest first."""
        results = known_results(self.member).filter(**self.query(ByTopic))
        return self.page(Ties(self.member.project, results), shape(Tie))


class ContradictionsView(LeadAPIView):
    @described(page_of=Contradiction)
    def get(self, request: Request, project_id: int) -> Response:
        """Rejected pairs whose passages, `a` and `c`, both match a third, `b`.

        `rejected`, `first` and `second` are the pairs of a with c, a with b, and b with c.
        """
        return self.page(contradictions_in(known_results(self.member)), shape(Contradiction))


class QuickVotesView(LeadAPIView):
    @described(page_of=QuickVote, query=ByAnnotator)
    def get(self, request: Request, project_id: int) -> Response:
        """Votes that were cast too quickly for their passages to have been read."""
        slots = quick_votes(self.member.project, known_results(self.member)).filter(**self.query(ByAnnotator))
        rows = slots.values_list("pair", "annotator", "vote__label", "vote__duration_ms")
        # To count them is as much work as to fetch them.
        return self.page(list(rows), lambda page: list(map(_quick_vote, page)))


def _quick_vote(row: tuple[Any, ...]) -> dict[str, Any]:
    return dict(zip(("pair", "annotator", "label", "duration_ms"), row, strict=True))
