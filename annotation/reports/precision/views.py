from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.candidates.automatic.goal import PAIRS_FOR_THE_CHECK, budget_of
from annotation.candidates.automatic.versions import current_version
from annotation.core.blind_checks import count_stranded
from annotation.core.results import open_results
from annotation.reports.precision.api import CheckRequest
from annotation.reports.precision.checks import JOB_KIND, abandon, start_check, why_no_links
from annotation.reports.precision.costs import MAX_SIZE, SIZES, USUAL_SIZE, offer_for
from annotation.reports.precision.findings import report_on, sampled_links, standing_checks
from common.pages import as_the_api_takes, errors_as_messages, number_in
from corpora.access import lead_view
from corpora.models import Member, Project


@lead_view
def precision(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        with errors_as_messages(request):
            start_check(project=project, **as_the_api_takes(CheckRequest, request.POST))
        return redirect("precision", project.pk)
    results, version = open_results(member), current_version(project)
    reports = [report_on(check, results) for check in standing_checks(project)]
    under_way = reports[0] if reports and reports[0].waiting else None
    finished = [report for report in reports if report.precision]
    result = next((report for report in finished if report.is_current), None)
    job = project.jobs.to_watch(JOB_KIND)
    offer, usual_size = None, _size_for_the_hours(project)
    if version and not under_way and not (job and job.is_active):
        own_size = min(max(number_in(request, "size") or usual_size, 1), MAX_SIZE)
        offer = offer_for(version, results, [*SIZES, own_size])
    context = {
        "job": job,
        "version": version,
        "under_way": under_way,
        "stranded": under_way and count_stranded(project, sampled_links(under_way.check)),
        "result": result,
        "earlier": [report for report in finished if report is not result],
        "abandoned": project.precision_checks.exclude(abandoned_at=None).count(),
        "offer": offer,
        "why_no_links": offer and why_no_links(left_out=offer.left_out),
        "usual_size": usual_size,
        "max_size": MAX_SIZE,
    }
    return render(request, "reports/precision/templates/precision.html", context)


def _size_for_the_hours(project: Project) -> int:
    """Fewer links than usual where the goal's hours kept fewer pairs back."""
    budget = budget_of(project)
    if budget is None or not budget.for_the_check:
        return USUAL_SIZE
    return max(1, USUAL_SIZE * budget.for_the_check // PAIRS_FOR_THE_CHECK)


@lead_view
@require_POST
def abandon_check(request: HttpRequest, member: Member, check_id: int) -> HttpResponse:
    with errors_as_messages(request):
        abandon(get_object_or_404(member.project.precision_checks, pk=check_id))
        messages.success(request, _("The check is abandoned. Votes on its pairs are kept."))
    return redirect("precision", member.project_id)
