from dataclasses import asdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from aligner.methods import METHODS
from annotation.candidates.automatic.goal import budget_of
from annotation.candidates.pace import pace_of
from annotation.candidates.ranking.changes import has_changed, was_dropped
from annotation.candidates.ranking.curves import curve_for_a_request
from annotation.candidates.ranking.filling import queue_counts, select_candidates, withdraw_unbegun
from annotation.candidates.ranking.forms import RankingForm, SelectionForm
from annotation.candidates.ranking.protocol import protocol_warnings, start_paper_protocol
from annotation.candidates.ranking.refits import refits_of
from annotation.candidates.ranking.scoring import start_ranking
from annotation.models import PARTNERS_KEPT, Annotator
from common.pages import errors_as_messages, posted, require_valid
from corpora.access import lead_view
from corpora.counts import corpus_counts
from corpora.models import Member


@lead_view
def candidates(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = RankingForm(posted(request), project)
    if form.is_valid():
        with errors_as_messages(request):
            choices = dict(form.cleaned_data)
            author = Annotator.objects.of(member) if choices.pop("accepts_identical") else None
            start_ranking(project=project, accept_identical_as=author, **choices)
            return redirect("candidates", project.pk)
    # Read first: a job that ends while the page is made then still makes it refresh.
    jobs = list(
        project.jobs.filter(kind__in=("rank", "rank-by-predictions", "goal", "fill")).order_by("-pk")[:2]
    )
    ranking, working = project.rankings.current(), any(job.is_active for job in jobs)
    curve = curve_for_a_request(ranking) if ranking and not working else None
    queue = queue_counts(project)
    context = {
        "form": form,
        "counts": corpus_counts(project),
        "jobs": [job for job in reversed(jobs) if job.is_active or (job == jobs[0] and job.can_be_retried)],
        "working": working,
        "ranking": ranking,
        "outdated": ranking and has_changed(ranking, ranking.scored_at),
        "dropped": was_dropped(project),
        "method": ranking and METHODS.get(ranking.method),
        "curve": curve and asdict(curve),
        "unqueued": curve and curve.unqueued,
        "partners_kept": PARTNERS_KEPT,
        "budget": budget_of(project),
        "pace": pace_of(project),
        "queue": queue,
        "for_people": queue["pairs"] - queue["identical"],
        "protocol_warnings": [] if working else protocol_warnings(project),
        "refit_error": refits_of(project).order_by("pk").values_list("error", flat=True).last(),
    }
    return render(request, "candidates/ranking/templates/candidates.html", context)


@lead_view
@require_POST
def paper_protocol(request: HttpRequest, member: Member) -> HttpResponse:
    with errors_as_messages(request):
        start_paper_protocol(project=member.project)
    return redirect("candidates", member.project_id)


@lead_view
@require_POST
def select(request: HttpRequest, member: Member) -> HttpResponse:
    with errors_as_messages(request):
        select_candidates(project=member.project, **require_valid(SelectionForm(request.POST)))
    return redirect("candidates", member.project_id)


@lead_view
@require_POST
def withdraw(request: HttpRequest, member: Member) -> HttpResponse:
    count = withdraw_unbegun(project=member.project)
    message = ngettext("%d pair was taken out of the queue.", "%d pairs were taken out of the queue.", count)
    messages.success(request, message % count)
    return redirect("candidates", member.project_id)
