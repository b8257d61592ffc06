"""Making projects, and who belongs to them."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from corpora.guidelines import starting_guidelines
from corpora.models import Invitation, Member, Project, Role
from corpora.text.languages import check_language


@transaction.atomic
def create_project(
    *, lead: User | None, name: str, language: str = "en", annotates: bool = True, **fields: Any
) -> Project:
    project = Project(name=name, language=check_language(language), **fields)
    project.guidelines = project.guidelines or starting_guidelines(with_partial=project.with_partial)
    project.save()
    if lead:
        Member.objects.create(project=project, user=lead, role=Role.LEAD, annotates=annotates)
    return project


def lock_project(project_id: int) -> None:
    """Makes the writes that have a rule take turns within a project, until the transaction ends."""
    # SQLite's transactions take turns already.
    if transaction.get_connection().features.has_select_for_update:
        Project.objects.select_for_update(no_key=True).filter(pk=project_id).values_list("pk").first()


def invite(*, project: Project, role: str) -> Invitation:
    return project.invitations.create(role=role, expires_at=timezone.now() + settings.INVITATION_LIFETIME)


def revoke_invitation(*, invitation: Invitation) -> None:
    Invitation.objects.filter(pk=invitation.pk).update(revoked=True)


def join(*, invitation: Invitation, user: User) -> Member:
    member, _new = Member.objects.get_or_create(
        project=invitation.project, user=user, defaults={"role": invitation.role, "invitation": invitation}
    )
    if invitation.role == Role.LEAD and member.role != Role.LEAD:
        member.role, member.invitation = Role.LEAD, invitation
        member.save(update_fields=["role", "invitation"])
    return member


@transaction.atomic
def change_member(*, member: Member, role: str, annotates: bool) -> None:
    if role != Role.LEAD:
        _require_another_lead(member)
    member.role, member.annotates = role, annotates or role == Role.ANNOTATOR
    member.save(update_fields=["role", "annotates"])


@transaction.atomic
def remove_member(*, member: Member) -> None:
    """Their votes stay. The link that they joined by stops working, or they could come straight back."""
    _require_another_lead(member)
    if member.invitation:
        revoke_invitation(invitation=member.invitation)
    member.delete()


def _require_another_lead(member: Member) -> None:
    lock_project(member.project_id)
    leads = Member.objects.filter(project=member.project_id, role=Role.LEAD)
    if list(leads) == [member]:
        raise Refused(_("A project needs a lead. Make someone else a lead first."), "last_lead")
