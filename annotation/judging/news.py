"""Which version of the guidelines each annotator has had, and what has changed since."""

from typing import Any

from django.db.models import Q

from annotation.models import Annotator
from corpora.models import Project


def note_read(*, annotator: Annotator, version: int) -> None:
    behind = Q(guidelines_read=None) | Q(guidelines_read__lt=version)
    Annotator.objects.filter(behind, pk=annotator.pk).update(guidelines_read=version)


def guidelines_news(project: Project, annotator: Annotator) -> dict[str, Any]:
    """The current version, the one that this person has had, and the summaries of those between."""
    current, read = project.guidelines_version, annotator.guidelines_read
    if read is None:
        # A newcomer starts from the guidelines as they stand.
        note_read(annotator=annotator, version=current)
        read = current
    unread = project.guideline_versions.filter(number__gt=read).exclude(summary="").order_by("-number")
    summaries = list(unread.values_list("summary", flat=True)[:3]) if read < current else []
    return {"version": current, "read": read, "summaries": list(dict.fromkeys(reversed(summaries)))}
