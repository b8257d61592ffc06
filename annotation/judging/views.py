from uuid import uuid4

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from annotation.core.eligibility import judging_annotator
from annotation.core.voting import MAX_NOTE_CHARACTERS, cast_vote, labels_of
from annotation.display.screens import screen_context
from annotation.judging.api import VoteRequest
from annotation.judging.forms import HistoryFilters
from annotation.judging.history import STATES, entries_for, own_votes
from annotation.judging.news import guidelines_news
from annotation.labels import POSITIVE
from annotation.models import Pair
from common.pages import as_the_api_takes, errors_as_messages, page_of
from corpora.access import member_view
from corpora.models import Member


@member_view
@ensure_csrf_cookie
def judge(request: HttpRequest, member: Member) -> HttpResponse:
    news = guidelines_news(member.project, judging_annotator(member))
    context = {"news": news, "offered_tags": member.project.tags.exclude(key="")}
    return render(request, "judging/templates/judge.html", screen_context(member.project) | context)


@member_view
def history(request: HttpRequest, member: Member) -> HttpResponse:
    annotator, filters = judging_annotator(member), HistoryFilters(request.GET, member.project)
    page = page_of(request, own_votes(annotator, **filters.chosen()), 25)
    context = {
        "filters": filters,
        "page": page,
        "entries": [
            entry | {"uuid": uuid4(), "why_fixed": STATES.get(entry["state"])}
            for entry in entries_for(annotator, list(page))
        ],
        "labels": labels_of(member.project),
        "tags": list(member.project.tags.all()),
        "max_note": MAX_NOTE_CHARACTERS,
    }
    return render(request, "judging/templates/history.html", context)


@member_view
@require_POST
def revise(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    annotator, project = judging_annotator(member), member.project
    get_object_or_404(Pair.with_retired.only("pk"), project=project, pk=pair_id)
    with errors_as_messages(request):
        label = request.POST.get("label", "")
        tags = request.POST.getlist("tags") if label in POSITIVE else []
        fields = {name: request.POST.get(name, "") for name in ("uuid", "sequence", "label", "note")}
        data = as_the_api_takes(VoteRequest, fields | {"pair": pair_id, "tags": tags})
        vote, _new = cast_vote(project=project, annotator=annotator, **data)
        if own_votes(annotator).filter(pk=vote.pk).exists():
            messages.success(request, _("Your vote is now “%s”.") % project.label_names[vote.label])
        else:
            messages.error(
                request,
                _("You have voted on this pair again since that page was loaded, and that vote stands."),
            )
    return redirect(reverse("history", args=[project.pk], query=request.GET))
