from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.votes import Annotator
from corpora.models import Project, Segment


class Flag(models.Model):
    """Someone's word that a segment is badly cut. It is no vote, and says nothing of a pair."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="flags")
    author = models.ForeignKey(Annotator, models.CASCADE, related_name="flags")
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["segment", "author"], condition=models.Q(closed_at=None), name="one_open_flag"
            )
        ]

    def __str__(self) -> str:
        return f"flag on segment {self.segment_id}"


class ResegmentKind(models.TextChoices):
    SPLIT = "split", _("Split")
    JOIN = "join", _("Joined")
    EXCLUDE = "exclude", _("Excluded")
    RESTORE = "restore", _("Brought back")


class Recut(models.Model):
    """A resegmenting: which segments took the place of which."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="recuts")
    kind = models.CharField(max_length=10, choices=ResegmentKind)
    author = models.ForeignKey(Annotator, models.CASCADE, related_name="recuts")
    old = models.ManyToManyField(Segment, related_name="+")
    new = models.ManyToManyField(Segment, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"resegmenting {self.pk}"
