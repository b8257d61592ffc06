"""What has happened since a version was made, that aligning again would take in."""

from dataclasses import dataclass
from typing import Annotated

from django.db.models import Q

from annotation.candidates.ranking.changes import segments_differ
from annotation.models import AutomaticVersion, CheckedPair, KeptPair, PairQuerySet, SettledBy, Verdict


@dataclass(frozen=True)
class ChangesSince:
    segments: Annotated[bool, "Documents were added or deleted, or passages resegmented."]
    pairs: Annotated[int, "Completed or decided since, apart from its checks. The model has not learnt them."]


def changes_since(version: AutomaticVersion, pairs: PairQuerySet) -> ChangesSince:
    """Among `pairs`, which the reader must be allowed to count."""
    run = version.run
    since = run.learnt_until or run.created_at
    decided = Verdict.objects.filter(author__project=version.project, created_at__gt=since).values("pair")
    # A check's own pairs are no reason to align again, which would leave its result behind.
    checked = CheckedPair.objects.filter(precision_check__version__run=run).values("pair")
    kept = KeptPair.objects.filter(task__recall_check__version__run=run).values("pair")
    later = (
        pairs.complete()
        .filter(Q(completed_at__gt=since) | Q(pk__in=decided))
        .exclude(settled_by=SettledBy.IDENTICAL)
        .exclude(pk__in=checked)
        .exclude(pk__in=kept)
    )
    return ChangesSince(segments_differ(version.project, run.segments, since), later.count())
