from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.chunks import Chunk
from corpora.models.projects import Project
from corpora.readers.versions import FIRST_READERS
from jobs.models import Job, State


class UploadKind(models.TextChoices):
    DOCUMENTS = "documents", _("Documents")
    PAIRS = "pairs", _("Pairs to judge")
    VOTES = "votes", _("Earlier votes")
    GOLD = "gold", _("Gold")
    PREDICTIONS = "predictions", _("Predictions")


# The routes of an upload's preview, and of the page that lists it.
_IMPORT_PAGES = ("import-preview", "imports")
_PAGES: dict[str, tuple[str, str]] = {
    UploadKind.DOCUMENTS: ("preview", "documents"),
    UploadKind.PREDICTIONS: ("predictions-preview", "predictions"),
}


class UploadQuerySet(models.QuerySet["Upload"]):
    def started(self) -> "UploadQuerySet":
        """Those whose bytes have all arrived, the latest first."""
        return self.exclude(job=None).select_related("job").order_by("-pk")

    def of_documents(self) -> "UploadQuerySet":
        return self.started().filter(kind=UploadKind.DOCUMENTS)

    def of_earlier_work(self) -> "UploadQuerySet":
        return self.started().exclude(kind__in=(UploadKind.DOCUMENTS, UploadKind.PREDICTIONS))

    def of_predictions(self) -> "UploadQuerySet":
        return self.started().filter(kind=UploadKind.PREDICTIONS)

    def to_show(self) -> list["Upload"]:
        """All that wait for something, then the latest of the rest."""
        return [*self.filter(published_at=None).defer("report"), *self.exclude(published_at=None)[:5]]


class Upload(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    kind = models.CharField(max_length=12, choices=UploadKind, default=UploadKind.DOCUMENTS)
    # The path and size of each file. Their bytes follow one another in the chunks.
    files = models.JSONField(default=list)
    # For documents, fields of `corpora.readers.ReadOptions`.
    options = models.JSONField(default=dict)
    # Until it is confirmed, its job makes a preview and stores nothing else.
    confirmed = models.BooleanField(default=True)
    # The preview, and later what was imported.
    report = models.JSONField(default=dict)
    # Of the readers that gave its documents their text.
    readers_version = models.CharField(max_length=20, default=FIRST_READERS, db_default=FIRST_READERS)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    # Its documents are invisible until this is set.
    published_at = models.DateTimeField(null=True)

    objects = UploadQuerySet.as_manager()

    def __str__(self) -> str:
        folders = {path.partition("/")[0] for path, _size in self.files}
        first, more = min(folders, default=""), len(folders) - 1
        return _("%(name)s and %(count)s more") % {"name": first, "count": f"{more:,}"} if more > 0 else first

    def get_absolute_url(self) -> str:
        return reverse(_PAGES.get(self.kind, _IMPORT_PAGES)[0], args=[self.project_id, self.pk])

    def get_list_url(self) -> str:
        return reverse(_PAGES.get(self.kind, _IMPORT_PAGES)[1], args=[self.project_id])

    @property
    def state(self) -> str:
        """reading, previewed, importing, imported, failed or cancelled."""
        if self.published_at:
            return "imported"
        if self.job is None or self.job.is_active:
            return "importing" if self.confirmed else "reading"
        return "previewed" if self.job.state == State.DONE else self.job.state


class UploadChunk(Chunk):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
