from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from aligner.groups import GROUP_TYPES
from annotation.core.predictions import open_predictions
from annotation.reports.groups.api import GroupFilterRequest
from annotation.reports.groups.listing import Filters, Listing, queue_missing_links
from annotation.reports.groups.splits import SPLITS
from annotation.reports.statistics.pages import topic_choice
from common.errors import Refused
from common.pages import as_the_api_takes, errors_as_messages, page_of
from corpora.access import lead_view, while_archived
from corpora.models import Member

_GROUPS_ON_A_PAGE = 40


@lead_view
@while_archived
def groups(request: HttpRequest, member: Member) -> HttpResponse:
    """A POST heeds the warning before the automatic links."""
    filters = Filters()
    with errors_as_messages(request):
        filters = _filters(request.GET)
        if request.method == "POST":
            open_predictions(member, filters.topic_ids(member.project), confirmed=True)
    if request.method == "POST":
        return redirect(request.get_full_path())
    project, asked = member.project, request.GET.get("automatic") == "true"
    context: dict[str, Any] = {
        "project": project,
        "filters": filters,
        "is_filtered": filters != Filters(),
        "types": GROUP_TYPES,
        "splits": SPLITS,
        "documents": project.documents.filter(pk__in=[filters.document or 0, filters.other_document or 0]),
        **topic_choice(project, filters.topic),
    }
    try:
        listing = Listing(member, filters, automatic=asked)
    except Refused as refusal:
        return render(request, "reports/groups/templates/groups.html", context | {"warning": str(refusal)})
    page = page_of(request, listing.groups, _GROUPS_ON_A_PAGE)
    context |= {
        "listing": listing,
        "counts": listing.counts(),
        "page": page,
        "rows": listing.rows(list(page)),
    }
    return render(request, "reports/groups/templates/groups.html", context)


@lead_view
@require_POST
def missing_links(request: HttpRequest, member: Member) -> HttpResponse:
    with errors_as_messages(request):
        if count := queue_missing_links(member=member, filters=_filters(request.GET)):
            said = ngettext(
                "%s pair is now first in the queue.", "%s pairs are now first in the queue.", count
            )
            messages.success(request, said % f"{count:,}")
        else:
            messages.info(request, _("No likely missing link is left to queue."))
    return redirect(reverse("groups", args=[member.project_id], query=request.GET))


def _filters(query: QueryDict) -> Filters:
    return Filters(
        **as_the_api_takes(GroupFilterRequest, {name: query[name] for name in query if query[name]})
    )
