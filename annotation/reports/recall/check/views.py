from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.core.blind_checks import count_stranded
from annotation.core.tasks import checkers_by_task
from annotation.models import CheckedPassage, PairQuerySet, RecallCheck, RecallEstimate
from annotation.reports.recall.check.api import RecallCheckRequest
from annotation.reports.recall.check.drawing import JOB_KIND, abandon, open_to_screeners, start_check
from annotation.reports.recall.check.findings import kept_pairs, reports_on
from annotation.reports.recall.check.offers import costs_in
from annotation.reports.recall.check.wording import sentences_of
from annotation.reports.recall.reach import ranking_to_check
from annotation.screening.pace import screening_pace
from common.errors import Refused
from common.pages import as_the_api_takes, errors_as_messages
from corpora.access import lead_view
from corpora.models import Member, Project

# A checker who keeps less of the known alignments makes the result too good.
_CAREFUL_SHARE = 0.8


def checks_context(project: Project, results: PairQuerySet) -> dict[str, Any]:
    """For the recall page."""
    job, reports = project.jobs.to_watch(JOB_KIND), reports_on(project, results)
    finished = [report.result for report in reports if report.result]
    result = finished[0] if finished else None
    context: dict[str, Any] = {
        "check_job": job,
        "result": result,
        "sentences": result and " ".join(sentences_of(result)),
        "has_disputes": result and result.doubtful and results.disputed().exists(),
        "was_careless": result and result.known_kept < _CAREFUL_SHARE * result.known_shown,
        "earlier": [" ".join(sentences_of(each)) for each in finished[1:]],
        "abandoned": project.recall_checks.exclude(abandoned_at=None).count(),
    }
    if reports and (reports[0].unread or reports[0].waiting):
        context |= {"under_way": reports[0], **_who_is_missing(reports[0].check)}
    return context


def offers_context(project: Project, estimate: RecallEstimate | None) -> dict[str, Any]:
    """The sizes of a check that can prove something, or else why there is none."""
    try:
        ranking_to_check(project)
    except Refused as refusal:
        return {"why_no_check": str(refusal), "needs_ranking": True}
    if estimate is None:
        return {"why_no_check": _("What a check would cost is being worked out.")}
    if estimate.offers:
        return {"costs": costs_in(estimate), "reading_pace": screening_pace(project)}
    figures = estimate.figures["estimate"]
    if figures and not figures["left"]:
        return {"why_no_check": _("Every pair has been decided, so there is nothing left to check.")}
    return {
        "why_no_check": _(
            "Too few alignments are known for a check to prove anything. Judge more pairs first."
        )
    }


def _who_is_missing(check: RecallCheck) -> dict[str, Any]:
    project, checkers = check.project, checkers_by_task(check.project)
    screened = CheckedPassage.objects.filter(task__in=check.tasks.under_way())
    barred = any(
        who and who not in checkers.get(pk, ()) for pk, who in screened.values_list("task", "screened_by")
    )
    return {
        "checkers": project.annotators.filter(pk__in=set().union(*checkers.values())).order_by("name"),
        "keeps_screeners_out": barred and not check.open_to_screeners,
        "is_stranded": not all(checkers.values()) or count_stranded(project, kept_pairs(check)),
    }


@lead_view
@require_POST
def start(request: HttpRequest, member: Member) -> HttpResponse:
    with errors_as_messages(request):
        start_check(project=member.project, **as_the_api_takes(RecallCheckRequest, request.POST))
    return redirect("recall", member.project_id)


@lead_view
@require_POST
def abandon_check(request: HttpRequest, member: Member, recall_check_id: int) -> HttpResponse:
    with errors_as_messages(request):
        abandon(get_object_or_404(member.project.recall_checks, pk=recall_check_id))
        messages.success(request, _("The check is abandoned. Votes on its pairs are kept."))
    return redirect("recall", member.project_id)


@lead_view
@require_POST
def open_check(request: HttpRequest, member: Member, recall_check_id: int) -> HttpResponse:
    with errors_as_messages(request):
        open_to_screeners(get_object_or_404(member.project.recall_checks, pk=recall_check_id))
    return redirect("recall", member.project_id)
