"""The versions of a project's automatic alignment: the current one, and those that were frozen."""

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.candidates.automatic.links import automatic_links, learnt_from
from annotation.models import LEAST_PROBABILITY, AutomaticRun, AutomaticVersion
from common.errors import InputError, Refused
from corpora.models import Project
from corpora.projects import lock_project


def versions_of(project: Project) -> QuerySet[AutomaticVersion]:
    return project.automatic_versions.select_related("run").defer("run__model")


def current_version(project: Project) -> AutomaticVersion | None:
    return versions_of(project).order_by("chosen_at", "number").last()


def numbered(project: Project, number: int) -> AutomaticVersion:
    """For a page, which may have been open since before that version was replaced."""
    version = versions_of(project).filter(number=number).first()
    if version is None:
        raise _replaced()
    return version


def require_version(project: Project) -> AutomaticVersion:
    version = current_version(project)
    if version is None:
        raise Refused(_("There is no automatic alignment yet. Align the rest first."), "not_aligned")
    return version


@transaction.atomic
def freeze(version: AutomaticVersion) -> None:
    """From now on it is kept when another version follows."""
    lock_project(version.project_id)
    stored = AutomaticVersion.objects.filter(pk=version.pk).first()
    if stored is None:
        raise _replaced()
    version.frozen_at = stored.frozen_at or timezone.now()
    version.save(update_fields=["frozen_at"])


@transaction.atomic
def choose_threshold(*, project: Project, threshold: float) -> AutomaticVersion:
    if not LEAST_PROBABILITY <= threshold <= 1:
        raise InputError(_("A threshold is a probability from %s to 1.") % LEAST_PROBABILITY)
    lock_project(project.pk)
    current = require_version(project)
    same = current.run.versions.filter(threshold=threshold).first()
    return return_to(same) if same else add_version(current.run, threshold)


@transaction.atomic
def return_to(version: AutomaticVersion) -> AutomaticVersion:
    """Makes it the current one again. The newest stays, so that the lead can go back to it too."""
    lock_project(version.project_id)
    version.chosen_at = timezone.now()
    if not AutomaticVersion.objects.filter(pk=version.pk).update(chosen_at=version.chosen_at):
        raise _replaced()
    return version


def _replaced() -> Refused:
    return Refused(_("The automatic alignment has just changed. Look at it again."), "version_replaced")


def add_version(run: AutomaticRun, threshold: float) -> AutomaticVersion:
    """It replaces those that are not frozen. Call in a transaction."""
    project = run.project
    lock_project(project.pk)
    versions = project.automatic_versions
    number = versions.aggregate(last=Max("number", default=0))["last"] + 1
    version = AutomaticVersion(project=project, number=number, run=run, threshold=threshold)
    # Not today's results, which would tell of pairs that whoever reads the count has not seen.
    version.links = sum(len(links) for _topic, links in automatic_links(version, learnt_from(run)))
    version.save()
    versions.filter(number__lt=number, frozen_at=None).delete()
    # A later one that is not published may still be at work.
    project.automatic_runs.filter(Q(pk__lt=run.pk) | Q(published_at__isnull=False), versions=None).delete()
    return version
