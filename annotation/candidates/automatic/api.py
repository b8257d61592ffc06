"""The project's goal."""

from dataclasses import asdict
from typing import Annotated, Any, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.candidates.automatic.goal import Budget, budget_of, set_goal
from common.api.describing import described
from common.api.fields import Number
from corpora.access import LeadAPIView
from corpora.goals import MOST_HOURS
from corpora.models import Goal, Project


class GoalRequest(serializers.Serializer):
    goal = serializers.ChoiceField(Goal.values)
    hours = Number(
        min_value=0,
        max_value=MOST_HOURS,
        required=False,
        allow_null=True,
        help_text="Of all annotators together, the work done included. `large` needs it.",
    )


class GoalReply(TypedDict):
    goal: Annotated[str | None, "`verified` or `large`, once a lead has chosen."]
    hours: float | None
    budget: Annotated[Budget | None, "What the hours buy at today's pace, in pairs."]
    job: Annotated[int | None, "The latest job that planned the queue. A job that fills it follows."]


def _goal(project: Project) -> dict[str, Any]:
    budget, job = budget_of(project), project.jobs.filter(kind="goal").order_by("pk").last()
    return {
        "goal": project.goal or None,
        "hours": project.goal_hours,
        "budget": budget and asdict(budget),
        "job": job and job.pk,
    }


class GoalView(LeadAPIView):
    @described(GoalReply)
    def get(self, request: Request, project_id: int) -> Response:
        """What the lead wants of the project, and the pairs that its hours buy."""
        return Response(_goal(self.member.project))

    @described(GoalReply, body=GoalRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Set the goal. It ranks if need be, and with hours replaces the pairs that nobody has begun."""
        set_goal(member=self.member, **self.body(GoalRequest))
        return Response(_goal(self.member.project), status=202)
