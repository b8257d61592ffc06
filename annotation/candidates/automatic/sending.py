"""Putting pairs that a model suggests before people."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.core.pair_ids import Ends
from annotation.core.pairs import add_pairs, bring_forward, check_room, reorder
from annotation.models import SENT, Origin, Pair
from common.columns import as_subquery, columns
from common.errors import InputError
from corpora.models import Project, Segment
from corpora.projects import lock_project


@transaction.atomic
def send_to_people(*, project: Project, ends: Collection[Ends], method: str = SENT) -> None:
    """To the front of the queue. Those that are pairs already keep their votes, and nothing tells which."""
    lock_project(project.pk)
    wanted = sorted({(min(pair), max(pair)) for pair in ends})
    topic_of = _topics(project, wanted)
    check_room(project, len(wanted))
    shared = {"project": project, "origin": Origin.MANUAL, "method": method, "position": 0}
    ids = add_pairs(project, [Pair(a_id=a, b_id=b, topic_id=topic_of[a], **shared) for a, b in wanted])
    waiting = list(Pair.objects.open().filter(pk__in=as_subquery(list(ids.values()))))
    for pair in waiting:
        pair.position = 0
    reorder(waiting)
    bring_forward([pair.pk for pair in waiting])


def _topics(project: Project, wanted: list[Ends]) -> dict[int, int]:
    """By segment."""
    ids = list({end for pair in wanted for end in pair})
    segments = Segment.objects.of(project).current().filter(pk__in=as_subquery(ids))
    topic_of = dict(columns(segments, "pk", "document__topic").T.tolist())
    if len(topic_of) < len(ids):
        raise InputError(_("This project has no such passage. A lead may have deleted its document."))
    if any(a == b or topic_of[a] != topic_of[b] for a, b in wanted):
        raise InputError(_("A pair is two different passages of one topic."))
    return topic_of
