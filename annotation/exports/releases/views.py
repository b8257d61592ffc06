from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.core.predictions import needs_warning
from annotation.exports.releases import api, freezing
from annotation.exports.releases.listing import changes_for, next_name, releases_of
from annotation.exports.releases.withdrawing import withdraw_release
from annotation.models import ReleaseFile, Withdrawal
from common.downloads import attachment
from common.pages import as_the_api_takes, errors_as_messages, number_in, page_of
from corpora.access import lead_view, while_archived
from corpora.models import Member


@lead_view
def releases(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        with errors_as_messages(request):
            api.start(member, as_the_api_takes(api.ReleaseRequest, request.POST.dict()))
            return redirect("releases", project.pk)
    frozen = releases_of(project)
    latest = frozen.first()
    compared = frozen.filter(pk=number_in(request, "since") or 0).first() or latest
    usual = {"name": next_name(project)} | (latest.options | {"authors": latest.authors} if latest else {})
    lost_to = {file.withdrawal for file in latest.files.all()} if latest else set()
    is_aligned = project.automatic_versions.exists()
    context = {
        "project": project,
        "job": project.jobs.to_watch(freezing.JOB_KIND),
        "page": page_of(request, frozen, 10),
        "compared": compared,
        "changes": compared and changes_for(member, compared),
        "given": request.POST or usual,
        "needs_another": bool(lost_to & {Withdrawal.DELETED, Withdrawal.RESTRICTED}),
        "is_aligned": is_aligned,
        "is_warned": is_aligned and needs_warning(member),
        "most_characters": api.MOST_NOTE_CHARACTERS,
    }
    return render(request, "exports/releases/templates/releases.html", context)


@lead_view
def download(request: HttpRequest, member: Member, release_id: int, file_id: int) -> HttpResponseBase:
    file = get_object_or_404(
        ReleaseFile, release__in=releases_of(member.project), release=release_id, pk=file_id
    )
    with errors_as_messages(request):
        return attachment(freezing.take_file(member=member, file=file))
    return redirect("releases", member.project_id)


@lead_view
@while_archived
@require_POST
def withdraw(request: HttpRequest, member: Member, release_id: int) -> HttpResponse:
    withdraw_release(release=get_object_or_404(releases_of(member.project), pk=release_id))
    messages.success(request, _("The release's files are withdrawn. Their checksums stay on record."))
    return redirect("releases", member.project_id)
