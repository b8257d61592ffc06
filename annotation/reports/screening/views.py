from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.candidates.pace import pace_of
from annotation.core.results import open_results
from annotation.models import Origin
from annotation.reports.screening.api import ScreeningAsideRequest
from annotation.reports.screening.figures import screening_figures
from annotation.reports.screening.forms import ScreenersForm, ScreeningForm
from annotation.reports.screening.notes import answers_with_notes
from annotation.screening import phases
from annotation.screening.listing import JOB_KIND
from annotation.screening.pace import screening_pace
from annotation.screening.under_way import screening_under_way
from common.pages import as_the_api_takes, errors_as_messages, errors_on, page_of, posted, require_valid
from corpora.access import lead_view
from corpora.counts import corpus_counts
from corpora.models import Member


@lead_view
def screening(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = ScreeningForm(posted(request), project)
    if form.is_valid():
        with errors_on(form):
            phases.start_screening(project=project, **form.cleaned_data)
            return redirect("screening", project.pk)
    job = project.jobs.to_watch(JOB_KIND)
    if project.tasks.lists().answered().exists():
        open_results(member)
    figures, pace, under_way = (
        screening_figures(project),
        screening_pace(project),
        screening_under_way(project),
    )
    context = {
        "form": form,
        "job": job,
        "counts": corpus_counts(project),
        "figures": figures,
        "pace": pace,
        "under_way": under_way,
        "seconds_to_go": under_way and under_way.pairs_left * pace.seconds_per_pair,
        "seconds_for_all": figures.unscreened * pace.seconds_per_pair,
        "seconds_to_judge": figures.kept * pace_of(project)["seconds_per_pair"],
        "ranked_waiting": project.pairs.withdrawable().filter(origin=Origin.RANKED).count(),
        "page": page_of(request, answers_with_notes(member), 20),
    }
    if under_way:
        named = list(under_way.screening.screeners.values_list("pk", flat=True))
        context["screeners_form"] = ScreenersForm(
            None, project, initial={"screeners": named}, auto_id="now_%s"
        )
    return render(request, "reports/screening/templates/screening.html", context)


@lead_view
@require_POST
def screeners(request: HttpRequest, member: Member, screening_id: int) -> HttpResponse:
    chosen = get_object_or_404(member.project.screenings, pk=screening_id)
    with errors_as_messages(request):
        phases.name_screeners(screening=chosen, **require_valid(ScreenersForm(request.POST, member.project)))
        messages.success(request, _("The screeners are saved."))
    return redirect("screening", member.project_id)


@lead_view
@require_POST
def stop(request: HttpRequest, member: Member, screening_id: int) -> HttpResponse:
    phases.stop_screening(screening=get_object_or_404(member.project.screenings, pk=screening_id))
    messages.success(request, _("The screening is stopped. What was screened stays."))
    return redirect("screening", member.project_id)


@lead_view
@require_POST
def set_aside(request: HttpRequest, member: Member, annotator_id: int) -> HttpResponse:
    annotator = get_object_or_404(member.project.annotators, pk=annotator_id)
    with errors_as_messages(request):
        phases.set_screening_aside(
            annotator=annotator, **as_the_api_takes(ScreeningAsideRequest, request.POST)
        )
    return redirect("screening", member.project_id)
