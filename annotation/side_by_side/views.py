"""The list of documents to compare, and the screen that shows two of them."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation.core.eligibility import judging_annotator
from annotation.core.finality import is_given_away
from annotation.core.rule import Rule
from annotation.side_by_side import document_pairs
from annotation.side_by_side.document_pairs import DocumentPair
from annotation.side_by_side.drafts import comparison_of
from annotation.side_by_side.listing import begun_keys, progress_on, upcoming_keys
from annotation.side_by_side.submitting import close_if_final
from common.pages import number_in, page_of
from corpora.access import member_view
from corpora.models import Member


@member_view
def comparisons(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    context: dict[str, Any] = {
        "needed": Rule.of(project).people,
        "most": document_pairs.MAX_SEGMENTS,
    }
    if document_id := number_in(request, "document"):
        document = get_object_or_404(document_pairs.documents_of(project), pk=document_id)
        page = page_of(request, document_pairs.counterparts(project, document))
        listed = [DocumentPair.of(project, document, other) for other in page]
        context["document"] = document
    else:
        page = page_of(request, begun_keys(project))
        listed = document_pairs.document_pairs_of(project, list(page))
        context["upcoming"] = _rows(member, document_pairs.document_pairs_of(project, upcoming_keys(member)))
    context |= {"page": page, "rows": _rows(member, listed)}
    return render(request, "side_by_side/templates/comparisons.html", context)


@member_view
def next_comparison(request: HttpRequest, member: Member) -> HttpResponse:
    following = document_pairs.next_document_pair(judging_annotator(member))
    return redirect(following.url) if following else redirect("comparisons", member.project_id)


@member_view
@ensure_csrf_cookie
def compare(request: HttpRequest, member: Member, document_id: int, other_id: int) -> HttpResponse:
    two = document_pairs.document_pair_in(member.project, document_id, other_id)
    shows_results = request.GET.get("show") == "results" or not member.annotates
    if not shows_results:
        close_if_final(annotator=judging_annotator(member), document_pair=two)
    own = two.comparisons.filter(annotator__user=member.user_id)
    context = {
        "document_pair": two,
        "is_set_aside": own.filter(finish__set_asides__isnull=False).exists(),
        "given_away": member.annotates and is_given_away(comparison_of(judging_annotator(member), two)),
        "shows_results": shows_results,
    }
    return render(request, "side_by_side/templates/compare.html", context)


def _rows(member: Member, listed: list[DocumentPair]) -> list[dict[str, Any]]:
    names = {
        "not_begun": _("Not begun"),
        "draft": _("Draft"),
        "finished": _("Submitted"),
        "reopened": _("Reopened"),
    }
    return [row | {"own": names[row["own"]]} for row in progress_on(member, listed)]
