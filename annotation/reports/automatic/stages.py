"""How far a project has come towards a large corpus, once its queue is done."""

from enum import Enum, auto

from annotation.candidates.automatic.versions import current_version
from annotation.core.results import countable_pairs
from annotation.reports.automatic.changes import changes_since
from annotation.reports.precision.findings import standing_checks
from corpora.models import Goal, Member


class Stage(Enum):
    UNALIGNED = auto()
    SEGMENTS_CHANGED = auto()
    MORE_LABELS = auto()
    UNCHECKED = auto()
    CHECKED = auto()


def stage_of(member: Member) -> Stage | None:
    """None where the project doesn't go this way. It opens no results, and tells of none."""
    project, version = member.project, current_version(member.project)
    if project.goal == Goal.VERIFIED or (version is None and not project.goal):
        return None
    if version is None:
        return Stage.UNALIGNED
    changes = changes_since(version, countable_pairs(member))
    if changes.segments:
        return Stage.SEGMENTS_CHANGED
    if standing_checks(project).filter(version=version).exists():
        return Stage.CHECKED
    if changes.pairs and not version.frozen_at:
        return Stage.MORE_LABELS
    return Stage.UNCHECKED if version.links else None
