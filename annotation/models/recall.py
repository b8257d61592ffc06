from django.db import models
from django.utils import timezone

from annotation.models.pairs import Pair
from annotation.models.rankings import Ranking
from corpora.models import Project
from jobs.models import Job


class Audit(models.Model):
    """A stratified random sample of the pairs in scope that were not complete when it was drawn."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="audits")
    ranking = models.ForeignKey(Ranking, models.CASCADE, related_name="audits")
    size = models.PositiveIntegerField()
    seed = models.PositiveIntegerField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    drawn_at = models.DateTimeField(null=True)
    # Fields of `aligner.audit.Stratum`, for each.
    strata = models.JSONField(default=list)
    # Complete when it was drawn, and so outside its pool, though their time of completion no longer shows it.
    reopened = models.ManyToManyField(Pair, related_name="+")

    def __str__(self) -> str:
        return f"audit of {self.size} pairs"


class AuditPair(models.Model):
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="sample", db_index=False)
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="audits")
    stratum = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audit", "pair"], name="pair_once_in_an_audit")]

    def __str__(self) -> str:
        return f"pair {self.pair_id} in audit {self.audit_id}"


class Pilot(models.Model):
    """A method comparison: the ranking methods, measured against the alignments settled by then."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="pilots")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # It covers the pairs that were complete by then.
    created_at = models.DateTimeField(default=timezone.now)
    # Fields of `aligner.evaluation.Evaluation`, for each method.
    evaluations = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"method comparison {self.pk}"
