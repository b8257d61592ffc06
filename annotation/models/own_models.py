from django.db import models
from django.db.models import Max, Min, Sum
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from corpora.models import Project, Topic

LONGEST_MODEL_NAME = 80


class PredictionKind(models.TextChoices):
    SCORES = "scores", _("Scores")
    LABELS = "labels", _("Labels")


class OwnModelQuerySet(models.QuerySet["OwnModel"]):
    def with_figures(self) -> "OwnModelQuerySet":
        """Gives each its number of `predictions`, and their `lowest` and `highest`."""
        return self.annotate(
            predictions=Sum("topics__count", default=0),
            lowest=Min("topics__lowest", default=0.0),
            highest=Max("topics__highest", default=0.0),
        ).order_by("pk")


class OwnModel(models.Model):
    """A model that runs outside Monalign, and whose scores or labels a lead has brought in."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="own_models")
    name = models.CharField(max_length=LONGEST_MODEL_NAME)
    kind = models.CharField(max_length=6, choices=PredictionKind)
    # The score from which a pair counts as aligned, where the lead has set one.
    cutoff = models.FloatField(null=True)
    feeds_aligner = models.BooleanField(default=True)
    changed_at = models.DateTimeField(default=timezone.now)

    objects = OwnModelQuerySet.as_manager()

    # From `with_figures`.
    predictions: int
    lowest: float
    highest: float

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_own_model_of_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def gives_labels(self) -> bool:
        return self.kind == PredictionKind.LABELS

    @property
    def scale(self) -> tuple[float, float]:
        """From 0 to 1 if the scores fit into that, and else from the lowest to the highest."""
        return (0.0, 1.0) if 0 <= self.lowest <= self.highest <= 1 else (self.lowest, self.highest)

    @property
    def aligns_from(self) -> float:
        """The lead's cutoff, or else the middle of the scale. Neither is fitted to the team's labels."""
        low, high = self.scale
        return low / 2 + high / 2 if self.cutoff is None else self.cutoff


class OwnPredictions(models.Model):
    """One topic's. Read and write them with `annotation.candidates.predictions.arrays`."""

    model = models.ForeignKey(OwnModel, models.CASCADE, related_name="topics", db_index=False)
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+")
    count = models.PositiveIntegerField()
    lowest = models.FloatField()
    highest = models.FloatField()
    # Their ids. The data names a segment by its place here, so that a project file need only renumber these.
    segments = models.JSONField(default=list)
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["model", "topic"], name="own_predictions_once_a_topic")
        ]

    def __str__(self) -> str:
        return f"predictions for topic {self.topic_id}"
