import re
from collections import Counter
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common.any_case import any_case
from common.pages import errors_as_messages, errors_on, number_in, page_of, posted, require_valid, text_in
from corpora.access import lead_view
from corpora.models import Member, Upload, UploadKind
from corpora.readers import DATE_ORDERS, RULES, Limits
from corpora.uploads import lifecycle
from corpora.uploads.forms import FileForm, PasteForm, PreviewForm, UploadForm

_FILES_ON_A_PAGE = 50


@lead_view
@require_POST
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    form, files = UploadForm(request.POST), request.FILES.getlist("files")
    # A browser leaves the folders out of a file's name, so the page sends the paths beside the files.
    paths = request.POST.getlist("paths")
    if len(paths) != len(files):
        paths = [file.name or "" for file in files]
    with errors_as_messages(request):
        is_previewed = not require_valid(form).pop("without_preview")
        started = lifecycle.start_upload(
            project=member.project,
            files=list(zip(paths, files, strict=True)),
            options=form.options(),
            preview=is_previewed,
        )
        if is_previewed:
            return redirect(started)
    return redirect("documents", member.project_id)


@lead_view
@require_POST
def paste(request: HttpRequest, member: Member) -> HttpResponse:
    with errors_as_messages(request):
        fields = request.POST.dict()
        for file in request.FILES.getlist("text"):
            Limits.from_environment().check("upload_bytes", file.size or 0)
            fields["text"] = file.read().decode(errors="replace").replace("\0", "")
        body = require_valid(PasteForm(fields))
        return redirect(lifecycle.paste_text(project=member.project, preview=True, **body))
    return redirect("documents", member.project_id)


@lead_view
def preview(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    found = get_object_or_404(member.project.uploads.of_documents(), pk=upload_id)
    if found.state in ("importing", "imported"):
        return redirect("documents", member.project_id)
    files, skipped = found.report.get("files", []), found.report.get("skipped", [])
    form = PreviewForm(posted(request), found.options, files + skipped)
    by_file = found.options.get("by_file", {})
    if form.is_valid():
        with errors_on(form):
            # The preview's own question sets one option, and leaves the others as they are.
            others = found.options if number_in(request, "answer") else {"by_file": by_file}
            if "join" in request.POST and (topic := _topic_to_join(found)):
                joined = {file["path"]: by_file.get(file["path"], {}) | {"topic": topic} for file in files}
                others = others | {"by_file": by_file | joined}
            lifecycle.read_again(upload=found, options=others | form.options())
            return redirect(found)
    query = text_in(request, "q")
    wanted = re.compile(any_case(query))
    listed = [file for file in skipped + files if wanted.search(file["path"])]
    page = page_of(request, listed, _FILES_ON_A_PAGE)
    context = {
        "form": form,
        "taken": _taken(files),
        "query": query,
        "page": page,
        "rows": [_described(file) | {"has_own": bool(by_file.get(file["path"]))} for file in page],
        "left_out": [copy for copy in found.report.get("copies", []) if not copy["kept"]],
        "topic_to_join": _topic_to_join(found),
        "is_doubtful": _is_doubtful(found),
        "choices": [file for file in skipped if file["choice"]][:5],
    }
    return render(request, "corpora/preview.html", preview_context(found) | context)


@lead_view
def preview_file(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    found = get_object_or_404(member.project.uploads.of_documents(), pk=upload_id)
    if found.state in ("importing", "imported", "failed", "cancelled"):
        return redirect(found)
    path, by_file = request.GET.get("path", ""), found.options.get("by_file", {})
    reported = found.report.get("skipped", []) + found.report.get("files", [])
    file = next((file for file in reported if file["path"] == path), None)
    if file is None:
        if found.state == "previewed":
            return redirect(found)
        return render(request, "corpora/preview_file.html", preview_context(found) | {"path": path})
    form = FileForm(posted(request), by_file.get(path), [file])
    if form.is_valid():
        with errors_on(form):
            own = form.options()
            # The preview's own question sets one option, and leaves the file's others as they are.
            is_answer = number_in(request, "answer")
            if is_answer:
                before = by_file.get(path, {})
                own = before | own | {"columns": before.get("columns", {}) | own.get("columns", {})}
            lifecycle.read_again(upload=found, options=found.options | {"by_file": by_file | {path: own}})
            return redirect(found if is_answer else f"{request.path}?{urlencode({'path': path})}")
    context = {"form": form, "path": path, "file": _described(file)}
    return render(request, "corpora/preview_file.html", preview_context(found) | context)


@lead_view
@require_POST
def confirm(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    found = get_object_or_404(member.project.uploads.started(), pk=upload_id)
    with errors_as_messages(request):
        lifecycle.confirm_upload(upload=found, preview_id=number_in(request, "preview"))
    if found.state == "previewed":
        return redirect(found)
    # A project that is about to start has its next step on the overview.
    is_starting = (
        found.kind == UploadKind.DOCUMENTS and member.project.goal and not member.project.pairs.exists()
    )
    return redirect(member.project if is_starting else found.get_list_url())


@lead_view
@require_POST
def discard(request: HttpRequest, member: Member, upload_id: int) -> HttpResponse:
    found = get_object_or_404(member.project.uploads.started(), pk=upload_id)
    with errors_as_messages(request):
        lifecycle.discard_upload(upload=found)
        message = _("“%s” has been discarded. Nothing more of it will be stored.")
        messages.success(request, message % found)
    return redirect(found.get_list_url())


def preview_context(found: Upload) -> dict[str, Any]:
    is_ready = found.state == "previewed"
    return {
        "upload": found,
        "report": found.report if is_ready else {},
        "outdated": is_ready and lifecycle.is_outdated(found),
        "kept_days": settings.PREVIEW_LIFETIME.days,
        "date_orders": DATE_ORDERS,
    }


def _topic_to_join(found: Upload) -> str | None:
    """The project's only topic, if this upload is one more folder that may have been meant for it."""
    report, project = found.report, found.project
    if found.state != "previewed" or report["topics"] != 1 or report["sides"] or project.sides:
        return None
    stored, first = list(project.topics.published().values_list("name", flat=True)[:2]), report["samples"][0]
    is_new_folder = first["topic"] not in stored and f"{first['topic']}/" in first["path"]
    return stored[0] if len(stored) == 1 and is_new_folder else None


def _is_doubtful(found: Upload) -> bool:
    """Whether the lead is likely to want the reading options, which are otherwise folded away."""
    problems = ("obstacle", "skipped", "unpartnered", "alone")
    return found.state != "previewed" or any(found.report.get(name) for name in problems)


def _described(file: dict[str, Any]) -> dict[str, Any]:
    return file | {
        "rule": RULES.get(file.get("rule", "")),
        "date_order": DATE_ORDERS.get(file.get("date_order", "")),
    }


def _taken(files: list[dict[str, Any]]) -> dict[str, list[tuple[str, int]]]:
    """For each option, what was taken and for how many files."""
    described = [_described(file) for file in files]
    return {
        name: Counter(file[name] for file in described if file[name]).most_common(4)
        for name in ("rule", "encoding", "date_order")
    }
