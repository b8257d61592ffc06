from django.db import models
from django.urls import reverse

from corpora.models.projects import Project
from corpora.models.uploads import Upload


class TopicQuerySet(models.QuerySet["Topic"]):
    def published(self) -> "TopicQuerySet":
        return self.filter(models.Exists(Document.objects.published().filter(topic=models.OuterRef("pk"))))


class Topic(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="topics")
    name = models.TextField()
    # Lower comes first, where topics are finished in turn.
    turn = models.BigIntegerField(default=0, db_default=0)

    objects = TopicQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_topic_of_a_name")]

    def __str__(self) -> str:
        return self.name


class DocumentQuerySet(models.QuerySet["Document"]):
    def published(self) -> "DocumentQuerySet":
        return self.filter(upload__published_at__isnull=False)

    def of(self, project: Project) -> "DocumentQuerySet":
        return self.published().filter(project=project)


class Document(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="documents")
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="documents")
    name = models.TextField()
    side = models.TextField(blank=True)
    title = models.TextField(blank=True)
    date = models.DateField(null=True, blank=True)
    source = models.TextField(blank=True)
    licence = models.TextField(blank=True)
    # Not to be passed on: exports leave its text out unless they are told otherwise.
    restricted = models.BooleanField(default=False)
    path = models.TextField(blank=True)
    extra = models.JSONField(default=dict, blank=True)
    # SHA-256 of the text as UTF-8.
    checksum = models.CharField(max_length=64)
    # Last, as SQLite reads a row's columns in order and this one can be large.
    text = models.TextField()

    objects = DocumentQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "name"], name="one_document_of_a_name")]

    def __str__(self) -> str:
        return self.title or self.name

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.project_id, self.pk])


class SegmentQuerySet(models.QuerySet["Segment"]):
    def of(self, project: Project) -> "SegmentQuerySet":
        unpublished = Document.objects.filter(upload__in=project.uploads.filter(published_at=None))
        return self.filter(project=project).exclude(document__in=unpublished)

    def current(self) -> "SegmentQuerySet":
        return self.filter(retired=False)

    def with_documents(self) -> "SegmentQuerySet":
        """Without the documents' texts, which can be large."""
        return self.select_related("document").defer("document__text", "document__extra")

    def in_reading_order(self) -> "SegmentQuerySet":
        return self.order_by("document_id", "start", "pk")


class Segment(models.Model):
    """A span of a document. It never changes: a badly cut one is retired, with its votes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="segments", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="segments")
    # The stable id that exports use.
    name = models.TextField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    content_words = models.PositiveIntegerField()
    retired = models.BooleanField(default=False)
    # A copy, so that showing a pair doesn't load two whole documents.
    text = models.TextField()

    objects = SegmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_segment_of_a_name"),
            models.CheckConstraint(condition=models.Q(start__lt=models.F("end")), name="segment_not_empty"),
        ]
        # Segments are counted from this alone, without reading past their texts.
        indexes = [
            models.Index(fields=["project", "document", "retired", "content_words"], name="segment_counts")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        document = reverse("document", args=[self.project_id, self.document_id])
        return f"{document}?segment={self.pk}#segment-{self.pk}"
