"""Bringing a project in. It has no member, and so is hidden, until all of it is stored and checked."""

import tempfile
from typing import IO

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from annotation.core.pairs import adopt
from annotation.models import Pair
from common.chunks import pieces
from common.errors import InputError
from common.transactions import batches, let_others_write
from corpora.indexing import update_index
from corpora.models import Member, Project, Role
from corpora.readers import Limits
from jobs.claims import Claim, ClaimLost
from jobs.control import cancel, enqueue
from workspace.deletion import finish_deletions, hide_project
from workspace.models import Arrival
from workspace.transfer.checking import check_project
from workspace.transfer.exposure import note_votes_seen
from workspace.transfer.reading import ProjectFile
from workspace.transfer.reviews import adopt_review


def start_project_import(*, user: User | None, name: str, file: IO[bytes]) -> Arrival:
    Limits.from_environment().check("upload_bytes", file.seek(0, 2))
    ProjectFile(file)
    project_import = Arrival.objects.create(user=user)
    try:
        file.seek(0)
        for piece in pieces(file):
            project_import.chunks.create(data=piece)
            let_others_write()
        with transaction.atomic():
            project_import.job = enqueue(
                "arrival",
                title=_("Bring in %s") % name.replace("\0", ""),
                subject=f"arrival:{project_import.pk}",
                arrival_id=project_import.pk,
            )
            project_import.save(update_fields=["job"])
    except Exception:
        project_import.delete()
        raise
    return project_import


def bring_in(claim: Claim, arrival_id: int) -> None:
    project_import = Arrival.objects.filter(pk=arrival_id, finished=False).first()
    if project_import is None:
        raise InputError(_("This project file has since been discarded."))
    with claim.holding():
        _hide_unfinished(project_import)
    finish_deletions()
    try:
        project = _store(claim, project_import)
        claim.report(0.85, _("Checking the project"))
        check_project(project)
        update_index(project, claim.holding)
        lead = project_import.user and Member(
            project=project, user=project_import.user, role=Role.LEAD, annotates=False
        )
        for batch in batches(list(Pair.with_retired.filter(project=project).values_list("pk", flat=True))):
            with claim.holding():
                adopt(project, batch)
        with claim.holding():
            _store_current_guidelines(project)
        adopt_review(project, claim.holding)
        if lead:
            # They have the file, and with it every vote.
            note_votes_seen(lead)
    except ClaimLost:
        raise
    except Exception:
        with claim.holding():
            _hide_unfinished(project_import)
        finish_deletions()
        raise
    with claim.publishing():
        if lead:
            lead.save()
        project_import.chunks.all().delete()
        Arrival.objects.filter(pk=project_import.pk).update(finished=True)


def discard_project_import(*, project_import: Arrival) -> None:
    """A project that is already imported stays."""
    with transaction.atomic():
        if project_import.job:
            cancel(project_import.job)
        _hide_unfinished(project_import)
        project_import.delete()
    finish_deletions()


def _store(claim: Claim, project_import: Arrival) -> Project:
    row = Arrival.objects.filter(pk=project_import.pk)

    def remember(project_id: int) -> None:
        row.update(project=project_id)

    with tempfile.TemporaryFile() as spool:
        spool.writelines(project_import.chunks.order_by("pk").values_list("data", flat=True).iterator(4))
        ProjectFile(spool).store(claim.holding, claim.reporter(0, 0.85, _("Storing the project")), remember)
    return Project.objects.get(pk=row.values_list("project", flat=True).get())


def _store_current_guidelines(project: Project) -> None:
    """The pages need the current version, which a file may lack."""
    project.guideline_versions.get_or_create(
        number=project.guidelines_version, defaults={"text": project.guidelines}
    )


def _hide_unfinished(project_import: Arrival) -> None:
    unfinished = Arrival.objects.filter(pk=project_import.pk, finished=False).values("project")
    for project in Project.objects.filter(pk__in=unfinished):
        hide_project(project)
