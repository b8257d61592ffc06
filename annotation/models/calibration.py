from django.db import models
from django.db.models import Q
from django.utils import timezone

from corpora.models import Project


class CalibrationRound(models.Model):
    """The same pairs for everyone. While it is open, each of them has a slot for every participant."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="calibration_rounds")
    number = models.PositiveIntegerField()
    participants = models.ManyToManyField("annotation.Annotator", related_name="calibration_rounds")
    # The votes that its pairs needed before, and never go below.
    usual_votes = models.PositiveSmallIntegerField()
    started_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_round_of_a_number"),
            models.UniqueConstraint(fields=["project"], condition=Q(closed_at=None), name="one_open_round"),
        ]

    def __str__(self) -> str:
        return f"calibration round {self.number}"
