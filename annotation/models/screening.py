from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.rankings import Ranking
from annotation.models.votes import Annotator
from corpora.models import Project
from jobs.models import Job


class ListOrder(models.TextChoices):
    READING = "reading", _("In reading order")
    BEST_FIRST = "best-first", _("Best first")


class Screening(models.Model):
    """A lead's request for a quick pass over pairs, which keeps those that are worth judging."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="screenings")
    # It says which pairs are in scope, and which are the best.
    ranking = models.ForeignKey(Ranking, models.CASCADE, related_name="screenings")
    question = models.TextField()
    # Without a number, all pairs in scope.
    best = models.PositiveIntegerField(null=True)
    order = models.CharField(max_length=10, choices=ListOrder, default=ListOrder.READING)
    # The share of its lists that two people screen.
    overlap_percent = models.PositiveSmallIntegerField(default=0)
    # Without any, everyone who judges, each in their own topics.
    screeners = models.ManyToManyField(Annotator, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    # Nobody is given its lists until all are stored.
    listed_at = models.DateTimeField(null=True)
    stopped_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return "screening of all pairs" if self.best is None else f"screening of the best {self.best}"
