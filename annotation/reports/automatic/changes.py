"""What has happened since a version was made, that aligning again would take in."""

from dataclasses import dataclass
from typing import Annotated

from django.db.models import Q

from annotation.candidates.ranking.changes import segments_differ
from annotation.models import AutomaticVersion, PairQuerySet, SettledBy, Verdict


@dataclass(frozen=True)
class ChangesSince:
    segments: Annotated[bool, "Documents were added or deleted, or passages resegmented."]
    pairs: Annotated[int, "Completed or decided since. They overrule the model, which has not learnt them."]


def changes_since(version: AutomaticVersion, pairs: PairQuerySet) -> ChangesSince:
    """Among `pairs`, which the reader must be allowed to count."""
    run = version.run
    since = run.learnt_until or run.created_at
    decided = Verdict.objects.filter(author__project=version.project, created_at__gt=since).values("pair")
    later = (
        pairs.complete()
        .filter(Q(completed_at__gt=since) | Q(pk__in=decided))
        .exclude(settled_by=SettledBy.IDENTICAL)
    )
    return ChangesSince(segments_differ(version.project, run.segments, since), later.count())
