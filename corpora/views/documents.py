from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from common.any_case import any_case
from common.pages import number_in, page_of, text_in
from corpora.access import member_view
from corpora.counts import corpus_counts, with_segment_counts
from corpora.models import Document, Member
from corpora.readers import Limits
from corpora.uploads.forms import PasteForm, UploadForm

_SEGMENTS_ON_A_PAGE = 500


@member_view
def documents(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    listed = (
        Document.objects.of(project).select_related("topic").defer("text", "extra").order_by("topic", "pk")
    )
    if query := text_in(request, "q"):
        in_topic = Q(topic__name=query) | Q(topic__name__regex=f"^{any_case(query)}$")
        listed = listed.filter(Q(name__icontains=query) | Q(title__icontains=query) | in_topic)
    page = page_of(request, listed)
    uploads = project.uploads.of_documents().to_show() if member.is_lead else []
    context = {
        "counts": corpus_counts(project),
        "page": page,
        "query": query,
        "documents": with_segment_counts(page),
        "uploads": uploads,
        "working": any(upload.job and upload.job.is_active for upload in uploads),
        "form": UploadForm(),
        "paste_form": PasteForm(auto_id="paste-%s"),
        "limits": Limits.from_environment(),
    }
    return render(request, "corpora/documents.html", context)


@member_view
def document(request: HttpRequest, member: Member, document_id: int) -> HttpResponse:
    found = get_object_or_404(Document.objects.of(member.project).defer("text"), pk=document_id)
    segments = found.segments.current().in_reading_order()
    page = page_of(request, segments, _SEGMENTS_ON_A_PAGE)
    marked = segments.filter(pk=number_in(request, "segment") or 0).first()
    if marked and "page" not in request.GET:
        page = page.paginator.page(segments.filter(start__lt=marked.start).count() // _SEGMENTS_ON_A_PAGE + 1)
    return render(request, "corpora/document.html", {"document": found, "page": page, "marked": marked})
