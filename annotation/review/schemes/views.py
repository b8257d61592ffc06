import json
from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotation.review.edits import Text, proposals
from annotation.review.schemes import questions
from annotation.review.schemes.api import SchemeRequest
from annotation.review.schemes.starters import starters
from annotation.review.schemes.versions import (
    MOST_FILE_BYTES,
    Schemes,
    parsed,
    questions_in,
    save_scheme,
    scheme_file,
)
from common.downloads import attachment
from common.errors import InputError
from common.pages import as_the_api_takes, errors_as_messages, number_in
from corpora.access import lead_view, member_view
from corpora.models import Member


@lead_view
def scheme(request: HttpRequest, member: Member) -> HttpResponse:
    """Loading a file, a starting scheme or an earlier version only fills the page."""
    project, schemes = member.project, Schemes(member.project_id)
    shown = schemes.versions.get(number_in(request, "version") or 0, schemes.current)
    if starter := starters().get(request.GET.get("start", "")):
        shown = starter["questions"]
    written = request.POST.get("questions")
    with errors_as_messages(request):
        if "load" in request.POST:
            shown, written = questions_in(_content(request)), None
            messages.info(request, _("The file is loaded. Save the scheme to use it."))
        elif request.method == "POST":
            given = as_the_api_takes(
                SchemeRequest, request.POST.dict() | {"questions": parsed(written or "[]")}
            )
            saved = save_scheme(member=member, **given)
            messages.success(request, _("Version %d of the scheme is saved.") % saved.number)
            return redirect("review", project.pk)
    context = {
        "project": project,
        "written": written or json.dumps(list(map(asdict, shown))),
        "summary": request.POST.get("summary", ""),
        "seen": schemes.number,
        "starters": starters().values(),
        "versions": project.schemes.order_by("-number").defer("questions")[:20],
        "example": _example(),
        "limits": {"name": questions.LONGEST_NAME, "help": questions.LONGEST_HELP},
    }
    return render(request, "review/schemes/templates/scheme.html", context)


def _content(request: HttpRequest) -> bytes:
    file = request.FILES.get("file")
    if file is None:
        raise InputError(_("Choose the scheme's file first."))
    return file.read(MOST_FILE_BYTES + 1)


def _example() -> dict[str, Any]:
    a = Text([_("The council postponed the repair, which had been planned for May, until the autumn.")])
    b = Text([_("The council put off the repair."), _("It will now be done in the autumn.")])
    sides: dict[str, Any] = {
        end: vars(text) | {"before": [], "after": []} for end, text in zip("ab", (a, b), strict=True)
    }
    return sides | {"proposals": proposals(a, b)}


@member_view
def download_scheme(request: HttpRequest, member: Member, scheme_number: int) -> HttpResponseBase:
    return attachment(
        scheme_file(member.project, get_object_or_404(member.project.schemes, number=scheme_number))
    )
