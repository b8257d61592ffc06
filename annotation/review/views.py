from dataclasses import asdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from annotation.core.eligibility import judging_annotator
from annotation.core.results import open_results
from annotation.display.screens import screen_context
from annotation.review import choosing
from annotation.review.api import ReviewAsideRequest
from annotation.review.disputes.deciding import SHOWN, reviewed_groups
from annotation.review.figures.of_project import figures_of
from annotation.review.forms import ReviewForm
from annotation.review.progress import progress_of
from annotation.review.regrouping import catch_up
from annotation.review.schemes.starters import starters
from annotation.review.schemes.versions import Schemes
from common.pages import as_the_api_takes, errors_as_messages, errors_on, posted
from corpora.access import lead_view, member_view
from corpora.models import Member


@lead_view
def review(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    started = catch_up(project)
    form = ReviewForm(posted(request), project, started)
    if form.is_valid():
        with errors_on(form):
            choosing.start_review(project=project, **form.cleaned_data)
            return redirect("review", project.pk)
    if started:
        # The number of groups tells how pairs were settled.
        open_results(member)
    context = {
        "project": project,
        "form": form,
        "review": started,
        "progress": started and progress_of(started),
        "job": project.jobs.to_watch(choosing.JOB_KIND),
        "questions": Schemes(project.pk).current,
        "starters": () if project.scheme_version else starters().values(),
    }
    return render(request, "review/templates/review.html", context)


@lead_view
@require_POST
def stop(request: HttpRequest, member: Member) -> HttpResponse:
    with errors_as_messages(request):
        choosing.stop_review(project=member.project)
        messages.success(request, _("The review is stopped. Its answers stay."))
    return redirect("review", member.project_id)


@lead_view
@require_POST
def set_aside(request: HttpRequest, member: Member, annotator_id: int) -> HttpResponse:
    annotator = get_object_or_404(member.project.annotators, pk=annotator_id)
    with errors_as_messages(request):
        choosing.set_review_aside(annotator=annotator, **as_the_api_takes(ReviewAsideRequest, request.POST))
    return redirect("review", member.project_id)


@member_view
@ensure_csrf_cookie
def screen(request: HttpRequest, member: Member) -> HttpResponse:
    judging_annotator(member)
    return render(request, "review/screen/templates/screen.html", screen_context(member.project))


@member_view
@ensure_csrf_cookie
def disputes(request: HttpRequest, member: Member) -> HttpResponse:
    show, schemes = request.GET.get("show"), Schemes(member.project_id)
    context = {
        "show": show if show in SHOWN else "disputed",
        "questions": [asdict(each) | {"current": each.id in schemes.current_ids} for each in schemes.merged],
    }
    return render(
        request, "review/disputes/templates/disputes.html", screen_context(member.project) | context
    )


@member_view
def figures(request: HttpRequest, member: Member) -> HttpResponse:
    groups = reviewed_groups(member)
    context = {
        "project": member.project,
        "figures": figures_of(member.project, groups),
        "in_sample": groups.up_to_date().filter(in_sample=True).count(),
    }
    return render(request, "review/figures/templates/figures.html", context)
