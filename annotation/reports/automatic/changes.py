"""What has happened since a version was made, that aligning again would take in."""

from dataclasses import dataclass
from typing import Annotated

from annotation.candidates.ranking.changes import segments_differ
from annotation.models import AutomaticVersion, PairQuerySet, SettledBy


@dataclass(frozen=True)
class ChangesSince:
    segments: Annotated[bool, "Documents were added or deleted, or passages resegmented."]
    pairs: Annotated[int, "Completed since. They overrule the model, but it has not learnt from them."]


def changes_since(version: AutomaticVersion, pairs: PairQuerySet) -> ChangesSince:
    """Among `pairs`, which the reader must be allowed to count."""
    run = version.run
    since = run.learnt_until or run.created_at
    later = pairs.filter(completed_at__gt=since).exclude(settled_by=SettledBy.IDENTICAL)
    return ChangesSince(segments_differ(version.project, run.segments, since), later.count())
