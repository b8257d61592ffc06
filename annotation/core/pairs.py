"""Storing new pairs, whether a ranking, an audit or an import brings them."""

from django.conf import settings
from django.utils.translation import gettext as _

from annotation.core.rule import Rule
from annotation.core.submissions import carry_over
from annotation.models import Pair
from common.errors import Refused
from corpora.models import Project, Segment
from corpora.projects import lock_project


def add_pairs(project: Project, pairs: list[Pair]) -> None:
    """Skips those that are pairs already, and those with a segment that has gone since it was scored."""
    lock_project(project.pk)
    ids = {end for pair in pairs for end in (pair.a_id, pair.b_id)}
    current = set(Segment.objects.current().filter(pk__in=ids).values_list("pk", flat=True))
    Rule.of(project).apply(pairs)
    Pair.objects.bulk_create(
        [pair for pair in pairs if {pair.a_id, pair.b_id} <= current], ignore_conflicts=True
    )
    carry_over(project.pk, Pair.objects.filter(a__in={pair.a_id for pair in pairs}, begun=False))


def check_room(project: Project, more: int) -> None:
    if project.pairs.count() + more > settings.MAX_QUEUE_PAIRS:
        message = _("The queue would hold more than %s pairs, the limit set by MONALIGN_MAX_QUEUE_PAIRS.")
        raise Refused(message % f"{settings.MAX_QUEUE_PAIRS:,}", "queue_too_long")
