import datetime
from dataclasses import asdict
from typing import Annotated, Any, TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core.results import open_results
from annotation.core.rule import MOST_VOTES
from annotation.models import ReviewScope
from annotation.review.choosing import MOST_GROUPS, set_review_aside, start_review, stop_review
from annotation.review.disputes.deciding import reviewed_groups
from annotation.review.figures.measuring import ReviewFigures
from annotation.review.figures.of_project import figures_of
from annotation.review.progress import ReviewProgress, progress_of
from annotation.review.regrouping import catch_up
from common.api.describing import described
from corpora.access import LeadAPIView, ProjectAPIView
from corpora.models import Member


class ReviewRequest(serializers.Serializer):
    groups = serializers.ChoiceField(ReviewScope.values, default=ReviewScope.VERIFIED.value)
    sample = serializers.IntegerField(
        min_value=1,
        max_value=MOST_GROUPS,
        allow_null=True,
        default=None,
        help_text="How many to draw at random. Null takes all, and those that come later.",
    )
    reviewers = serializers.IntegerField(
        min_value=1, max_value=MOST_VOTES, default=2, help_text="For each group."
    )


class ReviewAsideRequest(serializers.Serializer):
    undo = serializers.BooleanField(default=False, help_text="Let them count again.")


class StartedReview(TypedDict):
    groups: ReviewScope
    sample: int | None
    reviewers: int
    job: int | None
    chosen_at: Annotated[datetime.datetime | None, "Null while the job chooses the groups."]
    stopped_at: datetime.datetime | None
    progress: ReviewProgress


class ReviewStatus(TypedDict):
    scheme: Annotated[int, "Its latest version, or 0."]
    review: StartedReview | None


class AnswersMoved(TypedDict):
    answers: int


def _status(member: Member) -> dict[str, Any]:
    review = catch_up(member.project)
    if review is None:
        return {"scheme": member.project.scheme_version, "review": None}
    open_results(member)
    stored = {
        name: getattr(review, name) for name in ("groups", "sample", "reviewers", "chosen_at", "stopped_at")
    }
    started = stored | {"job": review.job_id, "progress": asdict(progress_of(review))}
    return {"scheme": member.project.scheme_version, "review": started}


class ReviewView(LeadAPIView):
    @described(ReviewStatus)
    def get(self, request: Request, project_id: int) -> Response:
        """What is reviewed, and how far that has come. Makes your votes on complete pairs final."""
        return Response(_status(self.member))

    @described(ReviewStatus, body=ReviewRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Start the review, change it, or let it go on."""
        start_review(project=self.member.project, **self.body(ReviewRequest))
        return Response(_status(self.member), status=202)


class StopReviewView(LeadAPIView):
    @described()
    def post(self, request: Request, project_id: int) -> Response:
        """Give out no more groups. The answers stay."""
        stop_review(project=self.member.project)
        return Response(status=204)


class ReviewAsideView(LeadAPIView):
    @described(AnswersMoved, body=ReviewAsideRequest)
    def post(self, request: Request, project_id: int, annotator_id: int) -> Response:
        """Set a reviewer's answers aside, so that others are asked. Exports still disclose them."""
        annotator = get_object_or_404(self.member.project.annotators, pk=annotator_id)
        return Response({"answers": set_review_aside(annotator=annotator, **self.body(ReviewAsideRequest))})


class ReviewFiguresView(ProjectAPIView):
    @described(ReviewFigures)
    def get(self, request: Request, project_id: int) -> Response:
        """What the reviewed groups hold, and each question's agreement. Makes your answers to them final."""
        return Response(asdict(figures_of(self.member.project, reviewed_groups(self.member))))
