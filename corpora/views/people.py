from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.forms import NewAccountForm
from accounts.links import is_loopback, server_address
from common.pages import errors_as_messages, posted, require_valid
from corpora import projects
from corpora.access import lead_view, signed_in_user, while_archived
from corpora.forms import MemberForm
from corpora.models import Invitation, Member, Role


@lead_view
def people(request: HttpRequest, member: Member) -> HttpResponse:
    address = server_address(request)
    context = {
        "has_earlier_annotators": member.project.annotators.filter(user=None).exists(),
        "members": member.project.members.select_related("user").order_by("pk"),
        "invitations": member.project.invitations.usable().order_by("-pk"),
        "address": address,
        "only_this_machine": is_loopback(urlsplit(address).hostname or ""),
        "share_command": settings.SHARE_COMMAND,
    }
    return render(request, "corpora/people.html", context)


@lead_view
@require_POST
def invite(request: HttpRequest, member: Member) -> HttpResponse:
    with errors_as_messages(request):
        projects.invite(project=member.project, role=require_valid(MemberForm(request.POST))["role"])
    return redirect("people", member.project_id)


@lead_view
@while_archived
@require_POST
def revoke_invitation(request: HttpRequest, member: Member, invitation_id: int) -> HttpResponse:
    projects.revoke_invitation(invitation=get_object_or_404(member.project.invitations, pk=invitation_id))
    messages.success(request, _("That link no longer works."))
    return redirect("people", member.project_id)


@lead_view
@require_POST
def change_member(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    changed = get_object_or_404(member.project.members, pk=member_id)
    with errors_as_messages(request):
        was_lead = changed.role == Role.LEAD
        projects.change_member(member=changed, **require_valid(MemberForm(request.POST)))
        if was_lead and changed.role != Role.LEAD:
            message = _("%s is no longer a lead. The links for leads that were made before no longer work.")
            messages.success(request, message % changed)
    if changed == member and not changed.is_lead:
        return redirect(member.project)
    return redirect("people", member.project_id)


@lead_view
@while_archived
@require_POST
def remove_member(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    removed = get_object_or_404(member.project.members, pk=member_id)
    with errors_as_messages(request):
        projects.remove_member(member=removed)
        message = _("%s is no longer a member. Their votes are kept. Earlier invitations no longer work.")
        messages.success(request, message % removed)
        if removed.user == member.user:
            return redirect("projects")
    return redirect("people", member.project_id)


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.objects.usable().select_related("project").filter(token=token).first()
    if invitation is None:
        return render(request, "corpora/invitation_gone.html", status=404)
    form = None if request.user.is_authenticated else NewAccountForm(posted(request))
    if form and (user := form.make_account()):
        login(request, user)
    if request.method != "POST" or not request.user.is_authenticated:
        return render(request, "corpora/join.html", {"invitation": invitation, "form": form})
    with errors_as_messages(request):
        return redirect(projects.join(invitation=invitation, user=signed_in_user(request)).project)
    return redirect("projects")
