from collections.abc import Sequence

from django.contrib import messages
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.core.predictions import warning
from common.pages import errors_as_messages, errors_on, number_in, page_of, posted, text_in
from corpora.access import lead_view, member_view
from corpora.models import Document, Member
from summarizer import downloads
from summarizer.forms import WHICH_METHOD, SummaryForm
from summarizer.methods.results import SummarySentence
from summarizer.methods.shortlist import Listed
from summarizer.models import StoredSummary, SummaryJob
from summarizer.picture import picture_of
from summarizer.quotes import Quotes
from summarizer.reading import Reader, open_automatic_links
from summarizer.starting import delete_summary_job, start_summary

_DOCUMENTS_OFFERED = 100
# Characters shown on either side of a sentence in its source.
_CONTEXT = 20_000


def summary_job_of(member: Member, summary_job_id: int) -> SummaryJob:
    return get_object_or_404(member.project.summary_jobs.select_related("job"), pk=summary_job_id)


def summary_of(member: Member, summary_id: int) -> StoredSummary:
    return get_object_or_404(StoredSummary.objects.of(member.project).written(), pk=summary_id)


@member_view
def summaries(request: HttpRequest, member: Member) -> HttpResponse:
    jobs = member.project.summary_jobs.select_related("job", "started_by").defer("document_ids")
    failed = Count("summaries", filter=Q(summaries__error__gt=""))
    page = page_of(request, jobs.annotate(failed=failed).order_by("-pk"), 50)
    context = {
        "page": page,
        "working": any(each.is_active for each in page),
        "has_documents": Document.objects.of(member.project).exists(),
    }
    return render(request, "summarizer/summaries.html", context)


@lead_view
def new_summary(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    like = project.summary_jobs.filter(pk=number_in(request, "like") or 0).first()
    form = SummaryForm(project, posted(request), like)
    if form.is_valid():
        with errors_on(form):
            return redirect(start_summary(project=project, user=member.user, **form.request()))
    documents = Document.objects.of(project).select_related("topic").defer("text", "extra").order_by("pk")
    ticked = documents.in_bulk(form.ticked_ids())
    if find := text_in(request, "find"):
        documents = documents.filter(
            Q(name__icontains=find) | Q(title__icontains=find) | Q(topic__name__icontains=find)
        )
    offered = list(documents[: _DOCUMENTS_OFFERED + 1])
    context = {
        "form": form,
        "ticked": ticked.values(),
        "offered": [document for document in offered[:_DOCUMENTS_OFFERED] if document.pk not in ticked],
        "has_more": len(offered) > _DOCUMENTS_OFFERED,
    }
    return render(request, "summarizer/new.html", context)


@member_view
def summary_job(request: HttpRequest, member: Member, summary_job_id: int) -> HttpResponse:
    summary_job = summary_job_of(member, summary_job_id)
    listed = summary_job.summaries.without_content().order_by("title", "pk")
    if not summary_job.is_for_every_topic and (only := listed.first()):
        return redirect(only)
    context = {
        "summary_job": summary_job,
        "page": page_of(request, listed),
        "failed": listed.exclude(error="").count(),
        "no_briefings": listed.readable_of_topics().count() - listed.briefings().count(),
    }
    return render(request, "summarizer/job.html", context)


@lead_view
@require_POST
def delete_summaries(request: HttpRequest, member: Member, summary_job_id: int) -> HttpResponse:
    summary_job = summary_job_of(member, summary_job_id)
    delete_summary_job(summary_job=summary_job)
    messages.success(request, _("Deleted the summary job “%s”.") % summary_job)
    return redirect("summaries", member.project_id)


@member_view
def summary(request: HttpRequest, member: Member, summary_id: int) -> HttpResponse:
    stored = summary_of(member, summary_id)
    reading = Reader(member).read(stored)
    quotes, leads = Quotes(stored, reading), member.is_lead and not member.project.archived_at
    context = {
        "stored": stored,
        "summary_job": stored.summary_job,
        "summary": reading.summary,
        "sections": quotes.by_section(),
        "warning": reading.withholds_links and warning(),
        "which_method": WHICH_METHOD,
        "document_count": reading.summary.document_count,
        "leads": leads,
        "editing": leads and stored.can_be_edited,
        "edits": quotes.edits() if member.is_lead else [],
        "picture": picture_of(stored, reading.summary),
        "added": _added_since(stored),
    }
    return render(request, "summarizer/summary.html", context)


@member_view
@require_POST
def open_links(request: HttpRequest, member: Member, summary_id: int) -> HttpResponse:
    stored = summary_of(member, summary_id)
    open_automatic_links(member, stored, confirmed=True)
    return redirect(stored)


def _added_since(stored: StoredSummary) -> int:
    if stored.topic is None:
        return 0
    return stored.topic.documents.published().count() - sum(pk is not None for pk in stored.document_ids)


@member_view
def source(
    request: HttpRequest, member: Member, summary_id: int, document_id: int, start: int
) -> HttpResponse:
    stored = summary_of(member, summary_id)
    shortlist = stored.summary.shortlist
    listed: Sequence[Listed | SummarySentence] = (
        shortlist.sentences if shortlist else stored.summary.sentences
    )
    places = {(stored.document_ids[each.document_index], each.start): each for each in listed}
    if (sentence := places.get((document_id, start))) is None:
        raise Http404
    document = get_object_or_404(Document.objects.of(member.project), pk=document_id)
    text, first, last = document.text, max(0, start - _CONTEXT), sentence.end + _CONTEXT
    context = {
        "stored": stored,
        "document": document,
        "before": ("… " if first else "") + text[first:start],
        "marked": text[start : sentence.end],
        "after": text[sentence.end : last] + (" …" if last < len(text) else ""),
        "segment": document.segments.current().filter(start__lte=start, end__gt=start).first(),
    }
    return render(request, "summarizer/source.html", context)


@member_view
def briefing(request: HttpRequest, member: Member) -> HttpResponse:
    """The briefing of a document's topic, or else the list of every topic's."""
    briefings = StoredSummary.objects.of(member.project).briefings().without_content().order_by("title")
    if document_id := number_in(request, "document"):
        if found := briefings.filter(topic__documents=document_id).first():
            return redirect(found)
        messages.info(request, _("This topic has no summary yet. A lead can make one."))
    return render(request, "summarizer/briefings.html", {"page": page_of(request, briefings)})


@member_view
def download_summary(request: HttpRequest, member: Member, summary_id: int, extension: str) -> HttpResponse:
    return downloads.summary_file(member, summary_of(member, summary_id), extension)


@member_view
def download_job(request: HttpRequest, member: Member, summary_job_id: int, extension: str) -> HttpResponse:
    summary_job = summary_job_of(member, summary_job_id)
    with errors_as_messages(request):
        return downloads.job_file(member, summary_job, extension)
    return redirect(summary_job)
