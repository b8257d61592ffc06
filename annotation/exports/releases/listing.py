"""The releases as a lead sees them. The page and the API share these."""

import re

from django.db.models import Prefetch, QuerySet

from annotation.core.results import open_answers, open_results
from annotation.exports.releases.changes import ReleaseChanges, changes_since
from annotation.models import Release, ReleaseFile
from annotation.review.regrouping import catch_up
from corpora.models import Member, Project


def releases_of(project: Project) -> QuerySet[Release]:
    """The latest first."""
    files = Prefetch("files", ReleaseFile.objects.order_by("pk").defer("documents"))
    frozen = project.releases.exclude(frozen_at=None).defer("alignments", "documents")
    return frozen.select_related("created_by").prefetch_related(files).order_by("-pk")


def changes_for(member: Member, release: Release) -> ReleaseChanges:
    """It counts as fetching the results."""
    catch_up(member.project)
    return changes_since(release, open_results(member), open_answers(member))


def next_name(project: Project) -> str:
    """After 1.0 comes 1.1."""
    names = list(releases_of(project).values_list("name", flat=True))
    name = names[0] if names else "1.0"
    while name in names:
        name, raised = re.subn(r"[0-9]+$", lambda last: str(int(last[0]) + 1), name)
        name += "" if raised else "-2"
    return name
