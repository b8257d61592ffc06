from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.core.rounds import close_round, keep_up
from annotation.reports.agreement.views import explained
from annotation.team.calibration.api import RoundRequest
from annotation.team.calibration.report import open_report, progress_in
from annotation.team.calibration.rounds import MAX_SIZE, USUAL_SIZE, start_round
from common.pages import as_the_api_takes, errors_as_messages
from corpora.access import lead_view, member_view
from corpora.models import Member


@member_view
def rounds(request: HttpRequest, member: Member) -> HttpResponse:
    is_open = keep_up(member.project_id) is not None
    listed = [progress_in(each) for each in member.project.calibration_rounds.order_by("-number")]
    return render(
        request,
        "team/calibration/templates/calibration.html",
        {"rounds": listed, "is_open": is_open, "usual_size": USUAL_SIZE, "max_size": MAX_SIZE},
    )


@member_view
def report(request: HttpRequest, member: Member, round_id: int) -> HttpResponse:
    keep_up(member.project_id)
    found = open_report(member, get_object_or_404(member.project.calibration_rounds, pk=round_id))
    measured = found["agreement"]
    views = [explained(each) for each in (measured, measured.aligned_or_not) if each] if measured else []
    return render(
        request, "team/calibration/templates/calibration_round.html", {"round": found, "views": views}
    )


@lead_view
@require_POST
def start(request: HttpRequest, member: Member) -> HttpResponse:
    with errors_as_messages(request):
        start_round(project=member.project, **as_the_api_takes(RoundRequest, request.POST))
        messages.success(request, _("The round has begun. Its pairs come next for everyone who judges."))
    return redirect("calibration", member.project_id)


@lead_view
@require_POST
def close(request: HttpRequest, member: Member, round_id: int) -> HttpResponse:
    close_round(calibration=get_object_or_404(member.project.calibration_rounds, pk=round_id))
    messages.success(request, _("The round is closed."))
    return redirect("calibration", member.project_id)
