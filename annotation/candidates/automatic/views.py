from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotation.candidates.automatic.api import GoalRequest
from annotation.candidates.automatic.goal import set_goal
from common.pages import as_the_api_takes, errors_as_messages
from corpora.access import lead_view
from corpora.models import Member


@lead_view
@require_POST
def goal(request: HttpRequest, member: Member) -> HttpResponse:
    with errors_as_messages(request):
        set_goal(member=member, **as_the_api_takes(GoalRequest, request.POST))
    return redirect("candidates", member.project_id)


@lead_view
@require_POST
def start(request: HttpRequest, member: Member) -> HttpResponse:
    """Acts on the project's goal. The judging screen shows the first pair as soon as it is there."""
    project = member.project
    if project.goal:
        with errors_as_messages(request):
            set_goal(member=member, goal=project.goal, hours=project.goal_hours)
            return redirect("judge" if member.annotates and project.goal_hours else "project", project.pk)
    return redirect("candidates", project.pk)
