"""Telling the leads that a segment is badly cut."""

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Annotator, Flag
from common.errors import Refused
from corpora.models import Member, Project, Segment
from corpora.projects import lock_project


@transaction.atomic
def flag_segment(*, member: Member, segment: Segment, note: str = "") -> Flag:
    """One open flag for a person and a segment: flagging again only replaces the note."""
    lock_project(member.project_id)
    require_current(segment)
    flag, _new = segment.flags.get_or_create(author=Annotator.objects.of(member), closed_at=None)
    flag.note = note or flag.note
    flag.save(update_fields=["note"])
    return flag


def close_flags(*, segment: Segment) -> None:
    segment.flags.filter(closed_at=None).update(closed_at=timezone.now())


def require_current(segment: Segment) -> None:
    if not Segment.objects.current().filter(pk=segment.pk).exists():
        raise Refused(_("A lead has already resegmented or excluded this passage."), "segment_retired")


def flagged_segments(project: Project) -> QuerySet[Segment]:
    """Only the open ones are fetched as their `flags`."""
    flags = Flag.objects.filter(closed_at=None, author__project=project)
    segments = Segment.objects.filter(pk__in=flags.values("segment")).in_reading_order()
    with_authors = flags.select_related("author").order_by("pk")
    return segments.prefetch_related(Prefetch("flags", with_authors))
