from django.db import models
from django.utils import timezone

from annotation.models.automatic import AutomaticVersion
from annotation.models.pairs import Pair
from annotation.models.rankings import Ranking
from corpora.models import Project
from jobs.models import Job


class RecallEstimate(models.Model):
    """The model's own estimate of what is left to find. Derived, and no measurement."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="recall_estimates")
    # It was fitted on the pairs that were complete by then, and on no others.
    as_of = models.DateTimeField()
    figures = models.JSONField(default=dict)
    # What checks of several sizes would take and could prove, by the same model.
    offers = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"estimate of recall {self.pk}"


class RecallCheck(models.Model):
    """Random passages, for each of which someone looks for all partners."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="recall_checks")
    # Recall is about the pairs in its scope.
    ranking = models.ForeignKey(Ranking, models.CASCADE, related_name="recall_checks")
    # The frozen automatic alignment that it checks too, if any.
    version = models.ForeignKey(AutomaticVersion, models.SET_NULL, null=True, related_name="recall_checks")
    # Passages. Once it is drawn, no more than there were.
    size = models.PositiveIntegerField()
    seed = models.PositiveIntegerField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    drawn_at = models.DateTimeField(null=True)
    # What `aligner.recall_check` needs to know of the draw.
    design = models.JSONField(default=dict)
    # The alignments that were known then.
    verified = models.PositiveIntegerField(default=0)
    # In the topics where the model can be checked blind: those alignments, and the automatic links.
    verified_beside_links = models.PositiveIntegerField(default=0)
    links = models.PositiveIntegerField(default=0)
    # The automatic links in the other topics.
    left_out = models.PositiveIntegerField(default=0)
    segments = models.PositiveIntegerField(default=0)
    # The lead has let people check passages that they had screened.
    open_to_screeners = models.BooleanField(default=False)
    abandoned_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"check of {self.size} passages"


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
