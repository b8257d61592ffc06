from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.candidates.automatic.versions import current_version
from annotation.core.predictions import needs_warning, open_predictions, warning
from annotation.core.results import count_outcomes, open_results
from annotation.exports import formats
from annotation.reports.agreement.of_project import count_waiting
from annotation.reports.precision.findings import precision_of
from common.downloads import attachment
from common.errors import InputError
from common.ids import is_id
from common.pages import errors_as_messages, page_of
from corpora.access import lead_view, while_archived
from corpora.models import Document, Member
from corpora.restricting import documents_matching, restrict_documents


@lead_view
@while_archived
def export(request: HttpRequest, member: Member) -> HttpResponse:
    """Its one form heeds the warning before the automatic links."""
    version = current_version(member.project)
    is_aligned = version is not None
    if request.method == "POST" and is_aligned and "confirm" in request.POST:
        open_predictions(member, confirmed=True)
        return redirect("export", member.project_id)
    is_warned, results = is_aligned and needs_warning(member), open_results(member)
    context = {
        "warning": warning() if is_warned else "",
        "automatic": is_aligned and not is_warned,
        "outcomes": count_outcomes(results),
        "precision": version and precision_of(version, results),
        "side_by_side": member.project.comparisons.submitted().exists(),
        "reviews": member.project.scheme_version > 0,
        "tagged": member.project.tags.exists(),
        "waiting": count_waiting(member.project),
        "restricted": Document.objects.of(member.project).filter(restricted=True).count(),
    }
    return render(request, "exports/templates/export.html", context)


@lead_view
def download(request: HttpRequest, member: Member, name: str) -> HttpResponseBase:
    if name not in formats.FORMATS:
        raise Http404
    with errors_as_messages(request):
        file = formats.export(project=member.project, taker=member, name=name, options=request.GET)
        for said in file.warnings:
            messages.warning(request, said)
        return attachment(file)
    return redirect("export", member.project_id)


@lead_view
@while_archived
def restricted(request: HttpRequest, member: Member) -> HttpResponse:
    query = request.GET.get("q", "")
    matching = documents_matching(member.project, query)
    if request.method == "POST":
        with errors_as_messages(request):
            ids = list(matching.values_list("pk", flat=True)) if "all" in request.POST else _ticked(request)
            marks = "1" in (request.POST.get("all"), request.POST.get("ticked"))
            count = restrict_documents(project=member.project, document_ids=ids, restricted=marks)
            messages.success(request, _confirmation(count, marks) % f"{count:,}")
        return redirect(request.get_full_path())
    page = page_of(request, matching.select_related("topic").defer("text", "extra").order_by("topic", "pk"))
    return render(request, "exports/templates/restricted.html", {"page": page, "query": query})


def _ticked(request: HttpRequest) -> list[int]:
    ids = [int(each) for each in request.POST.getlist("documents") if is_id(each)]
    if not ids:
        raise InputError(_("Tick at least one document."))
    return ids


def _confirmation(count: int, marks: bool) -> str:
    if marks:
        return ngettext("%s document is not to be passed on.", "%s documents are not to be passed on.", count)
    return ngettext("%s document may be passed on.", "%s documents may be passed on.", count)
