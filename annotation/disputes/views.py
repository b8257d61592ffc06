"""The keyboard screen for disputes. Its pairs come through the API."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation.display.screens import screen_context
from annotation.disputes.decisions import SHOWN
from annotation.disputes.forms import DisputeFilters
from annotation.models import Annotator
from corpora.access import member_view
from corpora.models import Member


@member_view
@ensure_csrf_cookie
def disputes(request: HttpRequest, member: Member) -> HttpResponse:
    show = request.GET.get("show")
    show = show if show in SHOWN else "disputed"
    filters = DisputeFilters(request.GET, member.project)
    context = {
        "show": show,
        "filters": filters,
        "query": urlencode({"show": show} | filters.chosen()),
        "tags": member.project.tags.all(),
        "me": Annotator.objects.of(member).name,
    }
    return render(request, "disputes/templates/disputes.html", screen_context(member.project) | context)
