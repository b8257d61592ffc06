"""Which version of the guidelines each annotator has had, and what has changed since."""

from typing import Any

from django.db.models import Q, QuerySet

from annotation.models import Annotator
from common.prepared import prepared
from corpora.models import GuidelineVersion, Project


def note_read(*, annotator: Annotator, version: int) -> None:
    behind = Q(guidelines_read=None) | Q(guidelines_read__lt=version)
    Annotator.objects.filter(behind, pk=annotator.pk).update(guidelines_read=version)


@prepared
def _summaries_after(project_id: int, number: int) -> QuerySet[GuidelineVersion, str]:
    versions = GuidelineVersion.objects.filter(project=project_id, number__gt=number).exclude(summary="")
    return versions.order_by("-number").values_list("summary", flat=True)


def guidelines_news(project: Project, annotator: Annotator) -> dict[str, Any]:
    """The current version, the one that this person has had, and the summaries of those between."""
    current, read = project.guidelines_version, annotator.guidelines_read
    if read is None:
        # A newcomer starts from the guidelines as they stand.
        note_read(annotator=annotator, version=current)
        read = current
    summaries = _summaries_after(project.pk, read).rows(3) if read < current else []
    return {"version": current, "read": read, "summaries": list(dict.fromkeys(reversed(summaries)))}
