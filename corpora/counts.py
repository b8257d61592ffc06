from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Q

from corpora.models import Document, Project, Segment


def corpus_counts(project: Project) -> dict[str, int]:
    return {
        "topics": project.topics.published().count(),
        "documents": Document.objects.filter(upload__in=project.uploads.exclude(published_at=None)).count(),
        **count_segments(project, project.min_words),
    }


def count_segments(project: Project, min_words: int) -> dict[str, int]:
    """All the current `segments`, and those too `short` for this minimum."""
    # PostgreSQL's indexes hold no ids, so counting those would read the table.
    short = Count("content_words", filter=Q(content_words__lt=min_words))
    return Segment.objects.of(project).current().aggregate(segments=Count("*"), short=short)


def with_segment_counts(documents: Iterable[Document]) -> list[Any]:
    """Each gets a `segment_count`, by one query for all."""
    listed: list[Any] = list(documents)
    segments = Segment.objects.current().filter(document__in=listed)
    counts = dict(segments.values_list("document").annotate(Count("pk")))
    for document in listed:
        document.segment_count = counts.get(document.pk, 0)
    return listed
