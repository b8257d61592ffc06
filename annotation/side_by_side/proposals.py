"""Putting a pair before the annotators because a member thinks that the ranking missed it."""

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.core.pairs import add_pairs, bring_forward, check_room
from annotation.models import Annotator, Origin, Pair, Proposal
from common.errors import InputError, Refused
from corpora.models import Member, Project, Segment
from corpora.projects import lock_project


@transaction.atomic
def propose_pair(*, member: Member, a: int, b: int) -> None:
    """Nothing that comes back, no refusal either, depends on whether the pair exists or who has voted."""
    project, author = member.project, Annotator.objects.of(member)
    lock_project(project.pk)
    one, other = _segments(project, a, b)
    low, high = sorted((one.document_id, other.document_id))
    if author.comparisons.filter(a=low, b=high, finish__last_segment__gte=other.pk).exists():
        message = _("You have submitted these two documents, which judged this pair. Reopen them to link it.")
        raise Refused(message, "finished")
    check_room(project, 1)
    place = {"topic_id": one.document.topic_id, "position": project.pairs.last_position() + 1}
    (pair_id,) = add_pairs(
        project, [Pair(project=project, a=one, b=other, origin=Origin.MANUAL, **place)]
    ).values()
    bring_forward([pair_id])
    Proposal.objects.get_or_create(pair_id=pair_id, author=author)


def proposed_with(author: Annotator, segment: Segment) -> set[int]:
    """The segments that this member has proposed as partners of this one."""
    own = author.proposals
    return {
        *own.filter(pair__a=segment).values_list("pair__b", flat=True),
        *own.filter(pair__b=segment).values_list("pair__a", flat=True),
    }


def _segments(project: Project, a: int, b: int) -> list[Segment]:
    if a == b:
        raise InputError(_("A pair is two different passages."))
    segments = Segment.objects.of(project).current().with_documents()
    found = list(segments.filter(pk__in=(a, b)).order_by("pk"))
    if len(found) != 2:
        raise InputError(_("This project has no such passage. A lead may have deleted its document."))
    if found[0].document.topic_id != found[1].document.topic_id:
        raise InputError(_("These passages are in different topics, and a pair never crosses topics."))
    return found
