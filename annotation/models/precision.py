from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from annotation.models.automatic import AutomaticVersion
from annotation.models.pairs import Pair
from corpora.models import Project
from jobs.models import Job


class PrecisionCheck(models.Model):
    """A simple random sample of a frozen version's automatic links, which people judge blind."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="precision_checks")
    version = models.ForeignKey(AutomaticVersion, models.CASCADE, related_name="precision_checks")
    # Once it is drawn, no more than there were links.
    size = models.PositiveIntegerField()
    seed = models.PositiveIntegerField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    drawn_at = models.DateTimeField(null=True)
    # The links that it was drawn from, and those left out as too few people could judge them blind.
    links = models.PositiveIntegerField(default=0)
    left_out = models.PositiveIntegerField(default=0)
    # The highest segment id then, and the number of segments. Fewer today means that links have gone.
    last_segment = models.BigIntegerField(default=0)
    segments = models.PositiveIntegerField(default=0)
    abandoned_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(size__gt=0) & (Q(drawn_at=None) | Q(size__lte=F("links"))),
                name="check_samples_its_links",
            )
        ]

    def __str__(self) -> str:
        return f"check of {self.size} links"


class CheckedPair(models.Model):
    precision_check = models.ForeignKey(PrecisionCheck, models.CASCADE, related_name="drawn", db_index=False)
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="checks")
    # The others are there only so that those who judge can't take every pair for a link.
    is_link = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["precision_check", "pair"], name="pair_once_in_a_check")
        ]

    def __str__(self) -> str:
        return f"pair {self.pair_id} in check {self.precision_check_id}"
