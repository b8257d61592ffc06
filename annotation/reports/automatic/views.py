from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from aligner.groups import GROUP_TYPES
from aligner.linking import DEFAULT_THRESHOLD
from annotation.candidates.automatic import versions
from annotation.candidates.automatic.aligning import start_aligning
from annotation.candidates.automatic.goal import budget_of
from annotation.core.predictions import needs_warning, open_predictions, warning
from annotation.core.results import countable_pairs, open_results
from annotation.models import AutomaticVersion
from annotation.reports.automatic.api import ThresholdRequest
from annotation.reports.automatic.changes import changes_since
from annotation.reports.automatic.drawing import open_drawing
from annotation.reports.automatic.figures import figures_of
from annotation.reports.automatic.listing import documents_to_draw, with_counterparts
from annotation.reports.precision.findings import check_under_way, precision_of
from annotation.side_by_side.document_pairs import DocumentPair, counterparts, document_pair_in, documents_of
from common.pages import as_the_api_takes, errors_as_messages, page_of, text_in
from corpora.access import lead_view, while_archived
from corpora.models import Member

_COUNTERPARTS_OFFERED = 500


@lead_view
def automatic(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        with errors_as_messages(request):
            start_aligning(member=member)
        return redirect("automatic", project.pk)
    # Read first: a job that ends while the page is made then still makes it refresh.
    job, version = project.jobs.to_watch("align"), versions.current_version(project)
    context: dict[str, Any] = {"job": job, "has_documents": documents_of(project).exists()}
    if job and job.is_active:
        version = None
    if version:
        context |= _about(member, version)
    else:
        judged = countable_pairs(member).filter(votes_needed__gt=0)
        context["budget"] = budget_of(project)
        context |= {"complete": judged.complete().count(), "waiting": judged.open().count()}
    return render(request, "reports/automatic/templates/automatic.html", context)


def _about(member: Member, version: AutomaticVersion) -> dict[str, Any]:
    results = open_results(member)
    kept = versions.versions_of(member.project).order_by("-number")
    precisions = {each: precision_of(each, results) for each in kept}
    return {
        "version": version,
        "figures": figures_of(version, results),
        "changes": changes_since(version, results),
        "precision": precisions.get(version),
        "check": check_under_way(member.project),
        "versions": list(precisions.items()),
        "types": GROUP_TYPES,
        "usual": DEFAULT_THRESHOLD,
        "source_names": {
            "identical": _("Identical texts"),
            "people": _("Verified by people"),
            "imported": _("Imported"),
            "automatic": _("Automatic"),
        },
    }


@lead_view
@require_POST
def threshold(request: HttpRequest, member: Member) -> HttpResponse:
    with errors_as_messages(request):
        versions.choose_threshold(project=member.project, **as_the_api_takes(ThresholdRequest, request.POST))
    return redirect("automatic", member.project_id)


@lead_view
@require_POST
def freeze(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    with errors_as_messages(request):
        versions.freeze(versions.numbered(member.project, number))
    return redirect("automatic", member.project_id)


@lead_view
@require_POST
def return_to(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    with errors_as_messages(request):
        versions.return_to(versions.numbered(member.project, number))
    return redirect("automatic", member.project_id)


@lead_view
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    """With no counts, as those of two short documents would be single predictions."""
    query = text_in(request, "q")
    page = page_of(request, documents_to_draw(member.project, query), 25)
    context = {"page": page, "rows": with_counterparts(member.project, page), "query": query}
    return render(request, "reports/automatic/templates/automatic_list.html", context)


@lead_view
@while_archived
@ensure_csrf_cookie
def documents(request: HttpRequest, member: Member, document_id: int, other_id: int) -> HttpResponse:
    project = member.project
    two, version = document_pair_in(project, document_id, other_id), versions.current_version(project)
    topics = [two.first.topic_id]
    if version is None:
        return redirect("automatic", project.pk)
    if request.method == "POST":
        open_predictions(member, topics, confirmed=True)
        return redirect(request.path)
    if needs_warning(member, topics):
        checked = precision_of(version, open_results(member))
        context = {"two": two, "warning": warning(), "precision": checked}
        return render(request, "reports/automatic/templates/automatic_warning.html", context)
    with errors_as_messages(request):
        return render(
            request, "reports/automatic/templates/automatic_documents.html", _drawn(member, version, two)
        )
    return redirect("automatic-list", project.pk)


def _drawn(member: Member, version: AutomaticVersion, two: DocumentPair) -> dict[str, Any]:
    links, passages = open_drawing(member, version, two), two.project.segments.filter(document__in=two.key)
    texts = dict(passages.values_list("pk", "text"))
    columns = [{"segments": [{"id": pk, "text": texts[pk]} for pk in ids]} for ids in two.segment_ids]
    others = counterparts(two.project, two.first).exclude(pk=two.second.pk)
    return {
        "document_pair": two,
        "version": version,
        "drawing": {"documents": columns, "links": list(map(asdict, links))},
        "others": others[:_COUNTERPARTS_OFFERED],
    }
