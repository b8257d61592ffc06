from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotation.candidates.imports.api import AskRequest, import_in
from annotation.candidates.imports.asking import ask_the_team, askable, taken_pairs
from annotation.candidates.imports.forms import ImportForm, WorkOptionsForm
from annotation.candidates.imports.importing import start_import
from annotation.candidates.imports.undoing import recorded_imports, undo_import, undoable
from common.pages import as_the_api_takes, errors_as_messages, errors_on, number_in, posted, require_valid
from corpora.access import lead_view
from corpora.models import Member, UploadKind
from corpora.uploads.lifecycle import read_again
from corpora.views.uploads import preview_context


@lead_view
def imports(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        with errors_as_messages(request):
            body = require_valid(ImportForm(request.POST, request.FILES))
            file = (body["file"].name, body["file"])
            return redirect(start_import(project=member.project, kind=body["kind"], file=file, preview=True))
    uploads = member.project.uploads.of_earlier_work().to_show()
    working = any(upload.job and upload.job.is_active for upload in uploads)
    standing, undone = recorded_imports(member.project)
    context = {"uploads": uploads, "working": working, "standing": standing, "undone": undone}
    context["has_taken"] = taken_pairs(member.project).exists()
    return render(request, "candidates/imports/templates/imports.html", context)


@lead_view
def preview(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(member.project.uploads.of_earlier_work(), pk=upload_id)
    if upload.state in ("importing", "imported"):
        return redirect("imports", member.project_id)
    form = WorkOptionsForm(posted(request), upload.kind, upload.options, upload.report)
    if form.is_valid():
        with errors_on(form):
            read_again(upload=upload, options=form.options())
            return redirect(upload)
    return render(
        request, "candidates/imports/templates/import_preview.html", preview_context(upload) | {"form": form}
    )


@lead_view
def undo(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(member.project.uploads.exclude(kind=UploadKind.DOCUMENTS), pk=upload_id)
    if request.method == "POST":
        with errors_as_messages(request):
            undo_import(lead=member, upload=upload)
            messages.success(request, _("The import of %s is undone.") % upload)
        return redirect("imports", member.project_id)
    context = {"upload": upload, "undoable": undoable(upload)}
    return render(request, "candidates/imports/templates/undo_import.html", context)


@lead_view
def ask(request: HttpRequest, member: Member) -> HttpResponse:
    upload = import_in(member.project, number_in(request, "upload"))
    if request.method == "POST":
        with errors_as_messages(request):
            fields = {
                name: request.POST[name] for name in ("count", "knows_labels") if request.POST.get(name)
            }
            asked = ask_the_team(lead=member, upload=upload, **as_the_api_takes(AskRequest, fields))
            messages.success(request, _("Pairs put to the team: %s.") % f"{asked:,}")
        return redirect("imports", member.project_id)
    found = askable(member.project, upload)
    context = {
        "upload": upload,
        "uploads": recorded_imports(member.project)[0].exclude(kind=UploadKind.PAIRS),
        "askable": found,
        "is_short_handed": list(found.by_annotator.values()).count(found.pairs) < found.people_needed,
    }
    return render(request, "candidates/imports/templates/ask_the_team.html", context)
