"""Searching the project, and a passage's nearest others."""

from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotation.display.highlights import marked_parts
from annotation.models import Annotator
from annotation.side_by_side.api import ProposedPairRequest
from annotation.side_by_side.nearest import nearest, others_in_topic
from annotation.side_by_side.proposals import propose_pair, proposed_with
from common.errors import InputError
from common.pages import as_the_api_takes, errors_as_messages, page_of, text_in
from corpora.access import member_view
from corpora.models import Member, Project, Segment
from corpora.search import search_segments

_HITS_ON_A_PAGE = 30


@member_view
def search(request: HttpRequest, member: Member) -> HttpResponse:
    context, ids = _search(request, member.project)
    context |= _hits(request, member.project, ids, context["query"])
    return render(request, "side_by_side/templates/search.html", context)


@member_view
def passage(request: HttpRequest, member: Member, segment_id: int) -> HttpResponse:
    project = member.project
    segment = get_object_or_404(Segment.objects.of(project).current().with_documents(), pk=segment_id)
    if request.method == "POST":
        with errors_as_messages(request):
            ends = {"a": segment.pk, "b": request.POST.get("partner")}
            propose_pair(member=member, **as_the_api_takes(ProposedPairRequest, ends))
            messages.success(request, _("Proposed. If the pair still needs votes, it is next in the queue."))
        return redirect(request.get_full_path())
    context, ids = _search(request, project, others_in_topic(project, segment))
    if not context["query"]:
        ids = nearest(project, segment)
    context |= _hits(request, project, ids, context["query"] or segment.text)
    context |= {"segment": segment, "proposed": proposed_with(Annotator.objects.of(member), segment)}
    return render(request, "side_by_side/templates/passage.html", context)


def _search(
    request: HttpRequest, project: Project, among: QuerySet[Segment] | None = None
) -> tuple[dict[str, Any], list[int]]:
    query = text_in(request, "q")
    try:
        return {"query": query}, search_segments(project, query, among) if query else []
    except InputError as error:
        return {"query": query, "problem": str(error)}, []


def _hits(request: HttpRequest, project: Project, ids: Iterable[int], marked: str) -> dict[str, Any]:
    page = page_of(request, ids, _HITS_ON_A_PAGE)
    found = Segment.objects.with_documents().in_bulk(page)
    hits = [
        {"segment": found[pk], "parts": marked_parts(found[pk].text, marked, project.language)}
        for pk in page
        if pk in found
    ]
    return {"page": page, "hits": hits}
