from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.models.pairs import Pair
from annotation.models.votes import Annotator, AppendOnlyQuerySet
from corpora.models import Document, Project

# Labels by segment ids, the lower first, as in a stored pair.
Links = dict[tuple[int, int], str]
# The comparisons whose submission counts.
SUBMITTED = Q(finished_at__isnull=False, finish__set_asides=None)
COUNTS_SINCE = Coalesce("restored_at", "finished_at")


class Linking(models.Model):
    # `[a, b, label]` for each pair linked as similar or partial.
    stored_links = models.JSONField(default=list)

    class Meta:
        abstract = True

    @property
    def links(self) -> Links:
        return {(a, b): label for a, b, label in self.stored_links}

    @links.setter
    def links(self, links: Links) -> None:
        self.stored_links = [[*ends, label] for ends, label in sorted(links.items())]


class ComparisonQuerySet(models.QuerySet["Comparison"]):
    def submitted(self) -> "ComparisonQuerySet":
        """In the order of submission, which is the order in which they get a pair's slots."""
        return self.filter(SUBMITTED).order_by(COUNTS_SINCE, "pk")


class Comparison(Linking):
    """One annotator's work on two documents side by side. Its links are a draft; its submission counts."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="comparisons")
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="comparisons")
    a = models.ForeignKey(Document, models.CASCADE, related_name="+", db_index=False)
    b = models.ForeignKey(Document, models.CASCADE, related_name="+")

    # The ids of the segments whose partners have been chosen, be they none.
    decided = models.JSONField(default=list)
    revision = models.PositiveIntegerField(default=0)
    touched_at = models.DateTimeField(default=timezone.now)

    # The time of the first submission, and the latest submission.
    finished_at = models.DateTimeField(null=True)
    finish = models.OneToOneField("Finish", models.SET_NULL, null=True, related_name="+")
    reopened = models.BooleanField(default=False)
    # A submission that was set aside and restored comes after those made meanwhile.
    restored_at = models.DateTimeField(null=True)

    # Others who have had these links before them, in a project file.
    seen_by = models.ManyToManyField(Annotator, related_name="comparisons_seen")

    objects = ComparisonQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["a", "b", "annotator"], name="one_comparison_by_an_annotator"),
            models.CheckConstraint(condition=Q(a__lt=F("b")), name="comparison_in_one_order"),
        ]

    def __str__(self) -> str:
        return f"comparison of documents {self.a_id} and {self.b_id}"

    @property
    def key(self) -> tuple[int, int]:
        return self.a_id, self.b_id


class Finish(Linking):
    """A submission: these links between two documents, and `not` for every other pair. Append-only."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="finishes")
    # The highest segment id at the time. Segments cut later were not judged.
    last_segment = models.BigIntegerField()
    guidelines_version = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = AppendOnlyQuerySet.as_manager()

    def __str__(self) -> str:
        return f"submission {self.pk}"


class Proposal(models.Model):
    """A member asked for this pair to be judged. It is no vote."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="proposals", db_index=False)
    author = models.ForeignKey(Annotator, models.CASCADE, related_name="proposals")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "author"], name="one_proposal_by_an_author")]

    def __str__(self) -> str:
        return f"proposal of pair {self.pair_id}"
