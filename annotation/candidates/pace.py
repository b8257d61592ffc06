"""How long judging takes, from which the pages estimate hours of work."""

from statistics import fmean
from typing import Any

from django.db.models import Exists, OuterRef

from annotation.core.rule import Rule
from annotation.core.too_quick import too_quick
from annotation.models import Assignment, SetAside, Vote
from corpora.models import Project

# The SVSM paper's annotators took about 21 seconds a pair between the two of them.
PAPER_SECONDS_PER_VOTE = 10.5
_VOTES_FOR_A_PACE = 30
# Longer than this was a break, not a judgment.
LONGEST_JUDGMENT_MS = 120_000


def pace_of(project: Project) -> dict[str, Any]:
    """Seconds of work for a pair, all its votes together: the team's own of late, or else the paper's."""
    timed = Vote.objects.filter(author__in=project.annotators.all(), duration_ms__lte=LONGEST_JUDGMENT_MS)
    # As a join, this would make PostgreSQL read every vote.
    aside = SetAside.votes.through.objects.filter(setaside__annotator__project=project).values("vote")
    counted = timed.exclude(label="").exclude(pk__in=aside)
    # Someone who clicks through a trial would otherwise make an hour hold thousands of pairs.
    hurried = Exists(too_quick(Assignment.objects.filter(vote=OuterRef("pk"))))
    latest = Vote.objects.filter(pk__in=counted.order_by("-pk").values("pk")[:1000])
    recent = [ms for ms, was_hurried in latest.values_list("duration_ms", hurried) if not was_hurried]
    measured = len(recent) >= _VOTES_FOR_A_PACE
    per_vote = max(fmean(recent) / 1000, 0.5) if measured else PAPER_SECONDS_PER_VOTE
    per_pair = per_vote * Rule.of(project).mean
    return {"seconds_per_vote": per_vote, "seconds_per_pair": per_pair, "measured": measured}
