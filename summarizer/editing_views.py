"""The pages on which a lead edits a summary and chooses briefings."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from common.columns import as_subquery
from common.pages import as_the_api_takes, errors_as_messages, number_in, page_of
from corpora.access import lead_view
from corpora.models import Document, Member
from summarizer.api.serializers import SummaryEditRequest, edit_arguments
from summarizer.briefings import choose_briefings
from summarizer.editing import edit_summary, sentences_in
from summarizer.models import StoredSummary
from summarizer.views import summary_job_of, summary_of

_DONE = {
    "strike": gettext_lazy("The sentence is struck, with those that say the same."),
    "pin": gettext_lazy("The sentence is pinned."),
    "swap": gettext_lazy("The wording is swapped."),
    "undo": gettext_lazy("The edit is taken back."),
}


@lead_view
@require_POST
def edit(request: HttpRequest, member: Member, summary_id: int) -> HttpResponse:
    stored = summary_of(member, summary_id)
    with errors_as_messages(request):
        data = as_the_api_takes(SummaryEditRequest, request.POST)
        edit_summary(stored=stored, **edit_arguments(data))
        messages.success(request, _DONE[data["action"]])
    return redirect(stored)


@lead_view
def sources(request: HttpRequest, member: Member, summary_id: int) -> HttpResponse:
    """Its documents, or one document's sentences."""
    stored, chosen = summary_of(member, summary_id), number_in(request, "document")
    if not stored.can_be_edited or (chosen and chosen not in stored.document_ids):
        raise Http404
    ids = as_subquery(list(filter(None, stored.document_ids)))
    documents = Document.objects.filter(pk__in=ids).only("project", "name", "title", "date").order_by("pk")
    context = {
        "stored": stored,
        "document": chosen and documents.get(pk=chosen),
        "page": page_of(request, sentences_in(stored, chosen) if chosen else documents),
    }
    return render(request, "summarizer/sources.html", context)


@lead_view
@require_POST
def choose_briefing(request: HttpRequest, member: Member, summary_id: int) -> HttpResponse:
    stored = summary_of(member, summary_id)
    with errors_as_messages(request):
        choose_briefings(StoredSummary.objects.filter(pk=stored.pk))
        messages.success(request, _("This is now the topic's briefing."))
    return redirect(stored)


@lead_view
@require_POST
def choose_job(request: HttpRequest, member: Member, summary_job_id: int) -> HttpResponse:
    summary_job = summary_job_of(member, summary_job_id)
    with errors_as_messages(request):
        count = choose_briefings(StoredSummary.objects.filter(summary_job=summary_job))
        message = ngettext(
            "%s topic has its briefing from this job.", "%s topics have their briefings from this job.", count
        )
        messages.success(request, message % f"{count:,}")
    return redirect(summary_job)
