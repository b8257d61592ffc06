from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from annotation.labels import DISPUTED, POSITIVE
from annotation.models.calibration import CalibrationRound
from annotation.models.rankings import Selection
from corpora.models import Project, Segment, Topic

# The `method` of a pair that is stored only because somebody linked it side by side.
LINKED = "side-by-side"
# That of a pair which puts a new segment beside a partner of the one that it replaced.
RESEGMENTED = "resegmented"
# That of an automatic link which a lead sent to people.
SENT = "automatic"
# That of a pair which was chosen to teach the aligner begins so, and ends with the number of labels.
TEACHING = "align-"
# That of a pair which was likely to be missing from a group.
COMPLETING = "missing-link"
# That of an automatic link of a group that a reviewer called wrong.
OBJECTED = "objected"
# As 1 or 0, for `common.columns`.
IS_ALIGNED = models.Case(models.When(outcome__in=POSITIVE, then=1), default=0)


class Origin(models.TextChoices):
    RANKED = "ranked", _("Ranked")
    AUDIT = "audit", _("Audit")
    CHECK = "check", _("Check of precision")
    SCREENED = "screened", _("Kept in screening")
    RECALL = "recall", _("Check of recall")
    MANUAL = "manual", _("Manual")
    IMPORTED = "imported", _("Imported")


class SettledBy(models.TextChoices):
    VOTES = "votes", _("Votes alone")
    ADJUDICATED = "adjudicated", _("Decided by a lead")
    JOINT = "joint", _("Decided together")
    IMPORTED = "imported", _("Imported")
    IDENTICAL = "identical", _("Identical passages")


def voted_on_by(annotator_id: int) -> Q:
    """Of complete pairs, by their vote summaries."""
    return Q(ballot__startswith=f"{annotator_id}:") | Q(ballot__contains=f" {annotator_id}:")


class PairQuerySet(models.QuerySet["Pair"]):
    """What people may see of complete pairs comes through `annotation.core.results` alone."""

    def complete(self) -> "PairQuerySet":
        return self.filter(completed_at__isnull=False)

    def open(self) -> "PairQuerySet":
        return self.filter(completed_at=None)

    def with_room(self) -> "PairQuerySet":
        return self.filter(free_slots__gt=0)

    # A plain `begun=True` becomes `WHERE begun`, for which SQLite uses no index.
    def begun(self) -> "PairQuerySet":
        return self.filter(begun__in=[True])

    def unbegun(self) -> "PairQuerySet":
        return self.filter(begun__in=[False])

    def between(self, *document_ids: int) -> "PairQuerySet":
        one, other = (Segment.objects.filter(document=pk).values("pk") for pk in document_ids)
        return self.filter(Q(a__in=one, b__in=other) | Q(a__in=other, b__in=one))

    def last_position(self) -> int:
        """The end of the queue, behind which new pairs go."""
        return self.aggregate(last=models.Max("position", default=0))["last"]

    def withdrawable(self) -> "PairQuerySet":
        """Never shown, and wanted only by a ranking, an abandoned check or a keep that was undone."""
        # Only where the joined column is the one that is null does PostgreSQL see that no rows need joining.
        unshown = self.open().filter(begun=False, calibration=None, votes__pair=None, verdicts__pair=None)
        origins = (Origin.RANKED, Origin.CHECK, Origin.SCREENED, Origin.RECALL)
        return unshown.filter(origin__in=origins).not_requested()

    def not_requested(self) -> "PairQuerySet":
        """In no sample, and proposed or kept by nobody."""
        return self.filter(audits__pair=None, checks__pair=None, proposals__pair=None, keeps__pair=None)

    def disputed(self) -> "PairQuerySet":
        return self.filter(outcome=DISPUTED)

    def aligned(self) -> "PairQuerySet":
        return self.filter(outcome__in=POSITIVE)

    def with_passages(self) -> "PairQuerySet":
        unused = [f"{end}__document__{field}" for end in "ab" for field in ("text", "extra")]
        return self.select_related("a__document", "b__document").defer(*unused)


class _CurrentPairs(models.Manager["Pair"]):
    def get_queryset(self) -> models.QuerySet["Pair"]:
        return super().get_queryset().filter(retired=False)


CurrentPairs = _CurrentPairs.from_queryset(PairQuerySet)


class Pair(models.Model):
    """Store one with `annotation.core.pairs.add_pairs`, which gives it an id that tells nothing."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="pairs", db_index=False)
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="pairs")
    # Stored by id, so that a pair has one form; `passages` gives the order that people see.
    a = models.ForeignKey(Segment, models.CASCADE, related_name="+", db_index=False)
    b = models.ForeignKey(Segment, models.CASCADE, related_name="+")

    origin = models.CharField(max_length=10, choices=Origin, default=Origin.RANKED)
    selection = models.ForeignKey(Selection, models.SET_NULL, null=True, related_name="pairs")
    method = models.CharField(max_length=40, blank=True)
    score = models.FloatField(null=True)
    rank = models.BigIntegerField(null=True)

    calibration = models.ForeignKey(CalibrationRound, models.SET_NULL, null=True, related_name="pairs")
    # It went with a passage that was resegmented, or an import that was undone. Its votes count for nothing.
    retired = models.BooleanField(default=False)

    position = models.BigIntegerField()
    # Counts up as pairs are proposed. No reply holds it, as it follows the rank.
    serial = models.BigIntegerField(default=0)
    # `annotation.core.settling` keeps these in step with the slots, votes and verdicts.
    votes_needed = models.PositiveSmallIntegerField(default=2)
    free_slots = models.PositiveSmallIntegerField(default=2)
    # Once someone has held it, a vote on it may still be on its way, so it is never withdrawn.
    begun = models.BooleanField(default=False)
    completed_at = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=10, blank=True)
    settled_by = models.CharField(max_length=12, choices=SettledBy, blank=True)
    # A complete pair's vote summary, as `3:similar 7:not`, so that the database can count each pattern.
    ballot = models.TextField(blank=True)

    # `objects`, and so `project.pairs`, leave out the retired ones.
    objects = CurrentPairs()
    with_retired = PairQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["a", "b"], name="pair_stored_once"),
            models.CheckConstraint(condition=Q(a__lt=F("b")), name="pair_in_one_order"),
            models.CheckConstraint(condition=Q(free_slots__lte=F("votes_needed")), name="pair_slots_add_up"),
        ]
        indexes = [
            # The columns after the position let what is left be counted from the index alone.
            models.Index(
                fields=["project", "begun", "position", "retired", "topic", "calibration", "free_slots"],
                condition=Q(free_slots__gt=0),
                name="queue",
            ),
            models.Index(
                fields=[
                    "project",
                    "topic",
                    "begun",
                    "position",
                    "retired",
                    "calibration",
                    "free_slots",
                    "votes_needed",
                ],
                condition=Q(free_slots__gt=0),
                name="queue_by_topic",
            ),
            # Ids are scattered, and so are the rows. The later columns spare reading them.
            models.Index(
                fields=[
                    *("project", "outcome", "completed_at", "retired", "topic", "a", "b"),
                    *("begun", "calibration", "origin", "method", "settled_by", "votes_needed", "serial"),
                ],
                name="results",
            ),
            models.Index(fields=["serial"], name="pairs_as_proposed"),
        ]

    def __str__(self) -> str:
        return f"pair {self.pk}"

    @property
    def ends(self) -> tuple[int, int]:
        return self.a_id, self.b_id

    def passages(self, project: Project) -> list[Segment]:
        """The first side first, or else in reading order."""
        return sorted(
            [self.a, self.b],
            key=lambda segment: (
                project.side_rank(segment.document.side),
                segment.document_id,
                segment.start,
            ),
        )
