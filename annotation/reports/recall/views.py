from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from aligner.evaluation import RECALL_LEVELS
from aligner.figure import recall_figure
from aligner.methods import METHODS
from annotation.candidates.automatic.goal import rank_again
from annotation.candidates.pace import pace_of
from annotation.core.results import open_results
from annotation.reports.plots import LinePlot
from annotation.reports.recall.api import AuditRequest
from annotation.reports.recall.audits import start_audit
from annotation.reports.recall.check.views import checks_context, offers_context
from annotation.reports.recall.estimates import latest_audit
from annotation.reports.recall.method_comparisons import evaluations_of, start_comparison
from annotation.reports.recall.running.display import LEAST_FOUND, shown_estimate
from annotation.reports.recall.running.refreshing import estimate_for, estimate_jobs
from annotation.reports.recall.yields import yield_of
from annotation.reports.screening.figures import screening_figures
from common.pages import as_the_api_takes, errors_as_messages
from corpora.access import lead_view
from corpora.models import Member


@lead_view
def recall(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    job = project.jobs.to_watch("audit") or project.jobs.to_watch("rank")
    results, ranking = open_results(member), project.rankings.current()
    found = yield_of(project, results, ranking.pairs_in_scope if ranking else 0)
    stored = estimate_for(member, results)
    context = {
        "job": job,
        "estimate": shown_estimate(stored),
        "least_found": LEAST_FOUND,
        "estimate_job": estimate_jobs(project).last(),
        "ranking": ranking,
        "yield": found,
        "plot": LinePlot(found.points),
        "report": latest_audit(project, results),
        **checks_context(project, results),
        **offers_context(project, stored),
    }
    return render(request, "reports/recall/templates/recall.html", context)


@lead_view
@require_POST
def audit(request: HttpRequest, member: Member) -> HttpResponse:
    with errors_as_messages(request):
        start_audit(project=member.project, **as_the_api_takes(AuditRequest, request.POST))
    return redirect("recall", member.project_id)


@lead_view
@require_POST
def rank_for_check(request: HttpRequest, member: Member) -> HttpResponse:
    with errors_as_messages(request):
        rank_again(member=member)
    return redirect("recall", member.project_id)


@lead_view
def method_comparison(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        with errors_as_messages(request):
            start_comparison(member=member)
        return redirect("pilot", member.project_id)
    job = member.project.jobs.to_watch("pilot")
    # The figures come from other people's votes, whoever asked for them.
    open_results(member)
    latest = member.project.pilots.exclude(evaluations=[]).order_by("pk").last()
    evaluations = evaluations_of(latest) if latest else []
    pace = pace_of(member.project)["seconds_per_pair"]
    methods = [
        {
            "label": METHODS[each.method].label,
            "evaluation": each,
            "levels": [(pairs, pairs and pairs * pace) for pairs in map(each.pairs_to_recall, RECALL_LEVELS)],
        }
        for each in evaluations
    ]
    all_screened = member.project.screenings.exists() and screening_figures(member.project).covers_all
    context = {"job": job, "comparison": latest, "methods": methods, "levels": RECALL_LEVELS, "pace": pace}
    return render(
        request,
        "reports/recall/templates/method_comparison.html",
        context | {"figure": recall_figure(evaluations), "all_screened": all_screened},
    )
