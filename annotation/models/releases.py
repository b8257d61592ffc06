from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.pairs import Pair
from annotation.models.tasks import Task
from annotation.models.votes import Annotator
from common.chunks import Chunk
from corpora.models import Project
from jobs.models import Job


class Release(models.Model):
    """A named state of the results. Its files never change, though they can be withdrawn."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases", db_index=False)
    name = models.CharField(max_length=40)
    note = models.TextField(blank=True)
    # For the citation, one on each line.
    authors = models.TextField(blank=True)
    # The export options `text`, `names` and `automatic`.
    options = models.JSONField(default=dict)
    created_by = models.ForeignKey(Annotator, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    # Empty until all its files are stored.
    frozen_at = models.DateTimeField(null=True)
    # What `annotation.exports.releases.changes` compares today's results with.
    counts = models.JSONField(default=dict)
    documents = models.JSONField(default=list)
    alignments = models.BinaryField(blank=True, default=b"")
    reviewed = models.JSONField(default=list, blank=True)
    # They were complete then, so its files hold their votes or answers, and they have opened again since.
    reopened_pairs = models.ManyToManyField(Pair, related_name="+")
    reopened_groups = models.ManyToManyField(Task, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release_of_a_name")]

    def __str__(self) -> str:
        return self.name

    def has_files(self) -> bool:
        return any(file.withdrawn_at is None for file in self.files.all())


class Withdrawal(models.TextChoices):
    DELETED = "deleted", _("A document whose text it held was deleted.")
    RESTRICTED = "restricted", _("A document whose text it held was marked as not to be passed on.")
    BY_A_LEAD = "lead", _("A lead withdrew the release.")
    LEFT_BEHIND = "left-behind", _("It stayed behind when the project was moved with pseudonyms.")


class ReleaseFile(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="files", db_index=False)
    name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    # The ids of the documents whose text it holds.
    documents = models.JSONField(default=list)
    # Its bytes are gone then, and the rest stays on record.
    withdrawn_at = models.DateTimeField(null=True)
    withdrawal = models.CharField(max_length=12, choices=Withdrawal, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "name"], name="one_release_file_of_a_name")]

    def __str__(self) -> str:
        return self.name


class ReleaseChunk(Chunk):
    file = models.ForeignKey(ReleaseFile, models.CASCADE, related_name="chunks")

    def __str__(self) -> str:
        return f"piece of release file {self.file_id}"
