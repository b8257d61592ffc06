"""Making projects, and who belongs to them."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.dispatch import Signal, receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User, deactivated
from common.errors import Refused
from corpora.guidelines import starting_guidelines
from corpora.models import Invitation, Member, Project, Role
from corpora.text.languages import check_language
from jobs.control import enqueue
from jobs.models import Job

# Sent with `project_id`, while its lock is held, when somebody may have stopped judging there.
team_changed = Signal()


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
        Project.with_deleted.select_for_update(no_key=True).filter(pk=project_id).values_list("pk").first()


def enqueue_in_turn(project: Project, kind: str, title: str, **arguments: Any) -> Job:
    """The project's jobs that are queued like this run one at a time, in order."""
    return enqueue(
        kind, title=title, subject=project.job_subject, serial_key=project.job_subject, **arguments
    )


def require_no_job(project: Project) -> None:
    """A deletion that is under way counts as one."""
    if project.deleting or project.jobs.active().exists():
        raise Refused(
            _("A job is running in this project. Wait for it or cancel it, then try again."), "busy"
        )


def invite(*, project: Project, role: str) -> Invitation:
    return project.invitations.create(role=role, expires_at=timezone.now() + settings.INVITATION_LIFETIME)


def revoke_invitation(*, invitation: Invitation) -> None:
    Invitation.objects.filter(pk=invitation.pk).update(revoked=True)


@transaction.atomic
def join(*, invitation: Invitation, user: User) -> Member:
    lock_project(invitation.project_id)
    if not Invitation.objects.usable().filter(pk=invitation.pk).exists():
        raise Refused(_("This invitation no longer works."), "invitation_ended")
    member, _new = Member.objects.get_or_create(
        project=invitation.project, user=user, defaults={"role": invitation.role, "invitation": invitation}
    )
    if invitation.role == Role.LEAD and member.role != Role.LEAD:
        member.role, member.invitation = Role.LEAD, invitation
        member.save(update_fields=["role", "invitation"])
    return member


@transaction.atomic
def change_member(*, member: Member, role: str, annotates: bool) -> None:
    lock_project(member.project_id)
    member.refresh_from_db(fields=["role"])
    if member.role == Role.LEAD and role != Role.LEAD:
        _require_another_lead(member)
        _revoke_links(member, [Role.LEAD])
    member.role, member.annotates = role, annotates or role == Role.ANNOTATOR
    member.save(update_fields=["role", "annotates"])
    team_changed.send(Project, project_id=member.project_id)


@transaction.atomic
def remove_member(*, member: Member) -> None:
    """Their votes stay."""
    lock_project(member.project_id)
    _require_another_lead(member)
    _revoke_links(member, Role.values)
    member.delete()
    team_changed.send(Project, project_id=member.project_id)


@receiver(deactivated)
def _leave_every_project(user: User, **_signal: Any) -> None:
    """They stay listed as a member, and go on as before if the account is activated again."""
    for member in user.memberships.order_by("project"):
        lock_project(member.project_id)
        _revoke_links(member, Role.values)
        team_changed.send(Project, project_id=member.project_id)


def _revoke_links(member: Member, roles: list[str]) -> None:
    """They may have any of these. Barring their account would not do, as a link also makes a new one."""
    Invitation.objects.filter(project=member.project_id, role__in=roles).update(revoked=True)


def _require_another_lead(member: Member) -> None:
    leads = Member.objects.filter(project=member.project_id, role=Role.LEAD)
    if member in leads and not leads.active().exclude(pk=member.pk).exists():
        raise Refused(_("A project needs a lead. Make someone else a lead first."), "last_lead")
