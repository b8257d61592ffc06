"""The list of documents to compare, and the screen that shows two of them."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation.queue import judging_annotator
from annotation.sidebyside import couples
from annotation.sidebyside.couples import Couple
from annotation.sidebyside.listing import begun_keys, couple_standings, upcoming_keys
from corpora.access import member_view
from corpora.models import Member
from corpora.pages import number_in, page_of


@member_view
def comparisons(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    context: dict[str, Any] = {"needed": couples.finishes_needed(project), "most": couples.MAX_SEGMENTS}
    if document_id := number_in(request, "document"):
        document = get_object_or_404(couples.documents_of(project), pk=document_id)
        page = page_of(request, couples.counterparts(project, document))
        listed = [Couple.of(project, document, other) for other in page]
        context["document"] = document
    else:
        page = page_of(request, begun_keys(project))
        listed = couples.couples_of(project, list(page))
        context["upcoming"] = _rows(member, couples.couples_of(project, upcoming_keys(member)))
    context |= {"page": page, "rows": _rows(member, listed)}
    return render(request, "annotation/side_by_side/list.html", context)


@member_view
def next_comparison(request: HttpRequest, member: Member) -> HttpResponse:
    following = couples.next_couple(judging_annotator(member))
    return redirect(following.url) if following else redirect("comparisons", member.project_id)


@member_view
@ensure_csrf_cookie
def compare(request: HttpRequest, member: Member, document_id: int, other_id: int) -> HttpResponse:
    context = {
        "couple": couples.couple_in(member.project, document_id, other_id),
        "shows_results": request.GET.get("show") == "results" or not member.annotates,
    }
    return render(request, "annotation/side_by_side/compare.html", context)


def _rows(member: Member, listed: list[Couple]) -> list[dict[str, Any]]:
    names = {
        "not_begun": _("Not begun"),
        "draft": _("Draft"),
        "finished": _("Finished"),
        "reopened": _("Reopened"),
    }
    return [row | {"own": names[row["own"]]} for row in couple_standings(member, listed)]
