import numpy as np
from django.db import models
from django.utils import timezone

from annotation.models.votes import Annotator
from corpora.models import Project, Scope, Topic
from jobs.models import Job

# Segment ids with a < b, as in a stored pair.
PREDICTION = np.dtype([("a", "<i8"), ("b", "<i8"), ("probability", "<f4")])
# A pair that the model gives less is not stored.
LEAST_PROBABILITY = 0.02


class AutomaticRun(models.Model):
    """One run of "Align the rest": a fitted model, and its predictions in every topic."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="automatic_runs")
    scope = models.CharField(max_length=15, choices=Scope)
    min_words = models.PositiveSmallIntegerField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    # It learnt from the pairs that were complete by then, which gave this many labels.
    learnt_until = models.DateTimeField(null=True)
    labels = models.PositiveIntegerField(default=0)
    model = models.JSONField(default=dict)
    segments = models.PositiveIntegerField(default=0)
    published_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"automatic run {self.pk}"


class TopicPredictions(models.Model):
    """Read them with `annotation.candidates.automatic.links`, which leaves out segments that have gone."""

    run = models.ForeignKey(AutomaticRun, models.CASCADE, related_name="topics", db_index=False)
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+")
    # An array of `PREDICTION`.
    data = models.BinaryField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "topic"], name="one_prediction_of_a_topic")]

    def __str__(self) -> str:
        return f"predictions of topic {self.topic_id}"


class AutomaticVersion(models.Model):
    """A run and a threshold. It never changes. One that is frozen is kept when another follows."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="automatic_versions", db_index=False)
    number = models.PositiveIntegerField()
    run = models.ForeignKey(AutomaticRun, models.CASCADE, related_name="versions")
    threshold = models.FloatField()
    # How many automatic links it had when it was made. Pairs that are settled later leave fewer.
    links = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    # The one that was chosen last is the current one.
    chosen_at = models.DateTimeField(default=timezone.now)
    frozen_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_automatic_version")]

    def __str__(self) -> str:
        return f"version {self.number} of the automatic alignment"


class OpenedPredictions(models.Model):
    """This person may have seen a model's predictions for single pairs of this topic."""

    annotator = models.ForeignKey(
        Annotator, models.CASCADE, related_name="opened_predictions", db_index=False
    )
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["annotator", "topic"], name="predictions_opened_once")]

    def __str__(self) -> str:
        return f"predictions of topic {self.topic_id} opened"
