"""Whether the corpus has changed since a ranking."""

from datetime import datetime

from django.db.models import Q, QuerySet

from annotation.models import Ranking, Recut, ResegmentKind
from corpora.models import Document, Project, Segment
from corpora.models.documents import SegmentQuerySet


def has_changed(ranking: Ranking, since: datetime) -> bool:
    return segments_differ(ranking.project, ranking.segments, since)


def segments_differ(project: Project, count: int, since: datetime) -> bool:
    """Whether segments have come or gone. Their number alone would miss one that took another's place."""
    return count != Segment.objects.of(project).current().count() or any(
        added.exists() for added in added_since(project, since)
    )


def was_dropped(project: Project) -> bool:
    """A ranking went with deleted documents or with its own model, or stayed behind in a move."""
    return project.rankings.current() is None and project.rankings.filter(segments__gt=0).exists()


def ranked_segments(ranking: Ranking) -> SegmentQuerySet:
    """Those that were current then."""
    project, since = ranking.project, ranking.scored_at
    documents, made = added_since(project, since)
    retired = project.recuts.filter(created_at__gt=since).exclude(kind=ResegmentKind.RESTORE).values("old")
    segments = Segment.objects.of(project).filter(Q(retired=False) | Q(pk__in=retired))
    return segments.exclude(document__in=documents).exclude(pk__in=made)


def added_since(project: Project, since: datetime) -> tuple[QuerySet, QuerySet]:
    """The ids of the documents that came later, and of the segments that resegmenting made."""
    documents = Document.objects.filter(upload__in=project.uploads.filter(published_at__gt=since))
    changes = Recut.objects.filter(project=project, created_at__gt=since, new__isnull=False)
    return documents.values("pk"), changes.values("new")
