from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.candidates.pace import PAPER_SECONDS_PER_VOTE
from common.errors import InputError
from common.ids import is_id
from common.pages import errors_as_messages, page_of, posted
from corpora.access import lead_view, member_view, projects_of, signed_in_user, while_archived
from corpora.archiving import set_archived
from corpora.forms import NewProjectForm
from corpora.guidelines import starting_guidelines
from corpora.models import Document, Member
from corpora.projects import create_project
from workspace import deletion
from workspace.course import course_of
from workspace.next_steps import calibration_steps
from workspace.overview import estimate_in, overview_of, progress_by_project, side_by_side_by_project

# With two votes each, to the nearest ten.
_PAIRS_AN_HOUR = round(3600 / (2 * PAPER_SECONDS_PER_VOTE) / 10) * 10


@login_required
def projects(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    own, in_archive = projects_of(user), "archived" in request.GET
    page = page_of(request, own.filter(archived_at__isnull=not in_archive).order_by("-pk"), 50)
    whole = [project for project in page if not project.deleting]
    progress, compared = progress_by_project(user, whole), side_by_side_by_project(whole)
    rows = [(project, progress.get(project.pk), compared.get(project.pk)) for project in page]
    archive = {"in_archive": in_archive, "archived": own.exclude(archived_at=None).count()}
    return render(request, "workspace/projects.html", {"page": page, "rows": rows} | archive)


@login_required
def new_project(request: HttpRequest) -> HttpResponse:
    plain = starting_guidelines(with_partial=False)
    form = NewProjectForm(posted(request), initial={"guidelines": plain})
    if not form.is_valid():
        return render(request, "workspace/new_project.html", {"form": form, "pairs_an_hour": _PAIRS_AN_HOUR})
    if form.cleaned_data["guidelines"] == plain:
        # Untouched, so the project gets the starting guidelines for its own labels.
        form.cleaned_data["guidelines"] = ""
    made = create_project(lead=signed_in_user(request), **form.cleaned_data)
    return redirect("documents", made.pk)


@member_view
def project(request: HttpRequest, member: Member) -> HttpResponse:
    facts = overview_of(member)
    facts["steps"] += calibration_steps(member.project)
    return render(
        request,
        "workspace/overview.html",
        facts | estimate_in(facts, member) | {"course": course_of(member, facts)},
    )


@lead_view
def delete_document(request: HttpRequest, member: Member, document_id: int) -> HttpResponse:
    documents = Document.objects.of(member.project).filter(pk=document_id)

    def delete(judgments: int) -> HttpResponse:
        deletion.delete_documents(project=member.project, documents=documents, judgments=judgments)
        return redirect("documents", member.project_id)

    return _confirm(request, str(get_object_or_404(documents)), documents, delete)


@lead_view
def delete_upload(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(member.project.uploads, pk=upload_id)

    def delete(judgments: int) -> HttpResponse:
        deletion.delete_upload(upload=upload, judgments=judgments)
        return redirect("documents", member.project_id)

    return _confirm(request, str(upload), upload.documents.all(), delete)


@lead_view
@while_archived
def delete_project(request: HttpRequest, member: Member) -> HttpResponse:
    def delete(judgments: int) -> HttpResponse:
        deletion.delete_project(project=member.project, judgments=judgments)
        return redirect("projects")

    return _confirm(request, member.project.name, member.project.documents.all(), delete)


def _confirm(
    request: HttpRequest, name: str, documents: QuerySet[Document], delete: Callable[[int], HttpResponse]
) -> HttpResponse:
    """States what goes. Where that is judged work, the lead confirms the very number shown."""
    if request.method == "POST":
        with errors_as_messages(request):
            confirmed = request.POST.get("judgments", "")
            if not is_id(confirmed):
                raise InputError(_("Tick the box to confirm that the judged work goes too."))
            response = delete(int(confirmed))
            messages.success(request, _("“%s” has been deleted.") % name)
            return response
    return render(request, "workspace/delete.html", {"name": name, "loss": deletion.loss_of(documents)})


@lead_view
@while_archived
@require_POST
def archive(request: HttpRequest, member: Member) -> HttpResponse:
    archived = request.POST.get("archived") == "yes"
    with errors_as_messages(request):
        set_archived(project=member.project, archived=archived)
        if not archived:
            messages.success(request, _("The project is restored."))
    return redirect(member.project)
