"""Members, invitations and joining."""

from datetime import datetime
from typing import Annotated, TypedDict

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import AccountAPIView
from accounts.links import server_address
from common.api.describing import described
from corpora import projects
from corpora.access import LeadAPIView
from corpora.api.projects import ProjectReply, shown_project
from corpora.archiving import require_not_archived
from corpora.models import Invitation, Member, Role


class MemberReply(serializers.ModelSerializer):
    username = serializers.CharField(source="user.username")
    active = serializers.BooleanField(source="user.is_active", help_text="A deactivated account is no judge.")

    class Meta:
        model = Member
        fields = ["id", "user", "username", "role", "annotates", "active"]


class MemberChange(serializers.Serializer):
    role = serializers.ChoiceField(Role.values, required=False)
    annotates = serializers.BooleanField(required=False, help_text="Only a lead can be one who doesn't.")


class InvitationRequest(serializers.Serializer):
    role = serializers.ChoiceField(Role.values, default=Role.ANNOTATOR.value)


class InvitationReply(TypedDict):
    id: int
    role: Role
    link: Annotated[str, "For people. Any number can join by it."]
    token: Annotated[str, "The link's last part, for `join/`."]
    expires_at: datetime


class Offer(TypedDict):
    project_name: str
    role: Role
    expires_at: datetime


class MembersView(LeadAPIView):
    @described(page_of=MemberReply, query=MemberChange)
    def get(self, request: Request, project_id: int) -> Response:
        """The members, in the order in which they joined."""
        members = self.member.project.members.filter(**self.query(MemberChange)).select_related("user")
        return self.page(members.order_by("pk"), MemberReply)


class MemberView(LeadAPIView):
    while_archived = True

    def named(self) -> Member:
        return get_object_or_404(self.member.project.members, pk=self.kwargs["member_id"])

    @described(MemberReply)
    def get(self, request: Request, project_id: int, member_id: int) -> Response:
        """One member."""
        return Response(MemberReply(self.named()).data)

    @described(MemberReply, body=MemberChange)
    def patch(self, request: Request, project_id: int, member_id: int) -> Response:
        """Change a member's role, or whether they judge pairs. A project keeps at least one lead.

        Demoting a lead revokes the invitations for leads.
        """
        require_not_archived(self.member.project)
        changed = self.named()
        present = {"role": changed.role, "annotates": changed.annotates}
        projects.change_member(member=changed, **present | self.body(MemberChange))  # type: ignore[arg-type]
        return Response(MemberReply(changed).data)

    @described()
    def delete(self, request: Request, project_id: int, member_id: int) -> Response:
        """Remove a member. Their votes stay, and the project's invitations are revoked."""
        projects.remove_member(member=self.named())
        return Response(status=204)


class _InvitationsBase(LeadAPIView):
    def shown(self, invitation: Invitation) -> InvitationReply:
        return {
            "id": invitation.pk,
            "role": Role(invitation.role),
            "link": server_address(self.request) + invitation.get_absolute_url(),
            "token": invitation.token,
            "expires_at": invitation.expires_at,
        }


class InvitationsView(_InvitationsBase):
    @described(page_of=InvitationReply)
    def get(self, request: Request, project_id: int) -> Response:
        """The invitations that still work, newest first."""
        usable = self.member.project.invitations.usable().order_by("-pk")
        return self.page(usable, lambda page: list(map(self.shown, page)))

    @described(InvitationReply, body=InvitationRequest, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Make an invitation."""
        invitation = projects.invite(project=self.member.project, **self.body(InvitationRequest))
        return Response(self.shown(invitation), status=201)


class InvitationView(_InvitationsBase):
    while_archived = True

    @described(InvitationReply)
    def get(self, request: Request, project_id: int, invitation_id: int) -> Response:
        """An invitation that still works."""
        usable = self.member.project.invitations.usable()
        return Response(self.shown(get_object_or_404(usable, pk=invitation_id)))

    @described()
    def delete(self, request: Request, project_id: int, invitation_id: int) -> Response:
        """Revoke an invitation. Those who joined by it stay."""
        invitation = get_object_or_404(self.member.project.invitations, pk=invitation_id)
        projects.revoke_invitation(invitation=invitation)
        return Response(status=204)


class JoinView(AccountAPIView):
    @described(Offer)
    def get(self, request: Request, token: str) -> Response:
        """What an invitation is to."""
        found = get_object_or_404(Invitation.objects.usable(), token=token)
        return Response(
            {"project_name": found.project.name, "role": found.role, "expires_at": found.expires_at}
        )

    @described(ProjectReply)
    def post(self, request: Request, token: str) -> Response:
        """Join a project by an invitation. Joining again changes nothing."""
        invitation = get_object_or_404(Invitation.objects.usable(), token=token)
        projects.join(invitation=invitation, user=self.user)
        return Response(shown_project(self.user, invitation.project_id))
