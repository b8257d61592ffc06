from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.models import Answer
from common.downloads import attachment
from common.errors import InputError, Refused
from common.pages import errors_as_messages, page_of
from corpora.access import lead_view, signed_in_user, while_archived
from corpora.models import Document, Member
from workspace.models import Arrival
from workspace.transfer.continuing import continue_as
from workspace.transfer.exposure import count_unfinished_by_others, holds_predictions, open_with_votes
from workspace.transfer.importing import discard_project_import, start_project_import
from workspace.transfer.leaving import take_project


@lead_view
@while_archived
def project_file(request: HttpRequest, member: Member) -> HttpResponseBase:
    if request.method == "POST":
        with errors_as_messages(request):
            return attachment(
                take_project(
                    project=member.project,
                    taker=member,
                    options=request.POST,
                    confirmed="confirmed" in request.POST,
                )
            )
    context = {
        "open_documents": count_unfinished_by_others(member),
        "holds_predictions": holds_predictions(member.project),
        "open_pairs": open_with_votes(member).count(),
        "restricted": Document.objects.of(member.project).filter(restricted=True).count(),
    }
    return render(request, "workspace/project_file.html", context)


@login_required
def bring_in(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    if request.method == "POST":
        with errors_as_messages(request):
            file = request.FILES.get("file")
            if file is None:
                raise InputError(_("Choose a project file."))
            start_project_import(user=user, name=file.name or "", file=file)
        return redirect("bring-in")
    project_imports = list(Arrival.objects.of(user).order_by("-pk"))
    working = any(project_import.job and project_import.job.is_active for project_import in project_imports)
    return render(
        request, "workspace/bring_in.html", {"project_imports": project_imports, "working": working}
    )


@login_required
@require_POST
def discard(request: HttpRequest, arrival_id: int) -> HttpResponse:
    discard_project_import(
        project_import=get_object_or_404(Arrival.objects.of(signed_in_user(request)), pk=arrival_id)
    )
    return redirect("bring-in")


@lead_view
def earlier_annotators(request: HttpRequest, member: Member) -> HttpResponse:
    return _earlier_annotators(request, member)


@lead_view
@require_POST
def continue_annotator(request: HttpRequest, member: Member, annotator_id: int) -> HttpResponse:
    annotator = get_object_or_404(member.project.annotators, pk=annotator_id)
    with errors_as_messages(request):
        chosen = member.project.members.filter(
            user__username=request.POST.get("member", "").replace("\0", "")
        ).first()
        if chosen is None:
            raise InputError(_("Choose a member of this project."))
        try:
            continue_as(member=chosen, annotator=annotator, confirmed="confirmed" in request.POST)
        except Refused as refusal:
            if refusal.code != "has_judged":
                raise
            return _earlier_annotators(request, member, question=refusal, chosen=chosen)
        messages.success(
            request, _("%(member)s continues as %(name)s.") % {"member": chosen, "name": annotator}
        )
    return redirect("earlier-annotators", member.project_id)


def _earlier_annotators(request: HttpRequest, member: Member, **context: object) -> HttpResponse:
    project = member.project
    earlier = project.annotators.filter(user=None).annotate(vote_count=Count("votes")).order_by("name")
    members = project.members.select_related("user").order_by("user__username")
    page = page_of(request, earlier)
    answers = Answer.objects.filter(author__in=[each.pk for each in page], task__review__isnull=False)
    reviewed = dict(answers.values_list("author").annotate(Count("task", distinct=True)))
    for annotator in page:
        annotator.reviewed_groups = reviewed.get(annotator.pk, 0)
    context |= {"page": page, "members": members}
    return render(request, "workspace/earlier_annotators.html", context)
