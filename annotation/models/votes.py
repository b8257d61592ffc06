import uuid
from collections import defaultdict
from typing import Any, NoReturn

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.pairs import Pair
from corpora.models import Member, Project


class AnnotatorQuerySet(models.QuerySet["Annotator"]):
    def of(self, member: Member) -> "Annotator":
        """It outlives the membership, so that someone who leaves and comes back is the same person."""
        found = self.filter(project=member.project_id, user=member.user_id).first()
        if found is not None:
            return found
        taken = set(
            self.filter(project=member.project_id).exclude(user=member.user).values_list("name", flat=True)
        )
        name = member.user.username
        while name in taken:
            name += "+"
        return self.get_or_create(project=member.project, user=member.user, defaults={"name": name})[0]


class Annotator(models.Model):
    """Whoever votes, decides or reads results in a project. The author of an imported vote has no account."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="annotators")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=200)
    # They may have learnt the votes on every pair that was complete by then.
    results_seen_at = models.DateTimeField(null=True)
    # And the answers on every group of the review that was complete by then.
    answers_seen_at = models.DateTimeField(null=True)
    # The latest version of the guidelines that they have had before them.
    guidelines_read = models.PositiveIntegerField(null=True)

    objects = AnnotatorQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="one_annotator_for_an_account"),
            models.UniqueConstraint(fields=["project", "name"], name="one_annotator_of_a_name"),
        ]

    def __str__(self) -> str:
        return self.name


class AppendOnlyQuerySet(models.QuerySet):
    def update(self, **changes: Any) -> NoReturn:
        raise TypeError(f"{self.model.__name__} rows are append-only.")


class AppendOnlyRow(models.Model):
    """It is never changed, and only a confirmed deletion of its documents removes it."""

    objects = AppendOnlyQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"{type(self).__name__} rows are append-only.")
        super().save(**options)


class LabelRow(AppendOnlyRow):
    pair = models.ForeignKey(Pair, models.PROTECT, related_name="%(class)ss")
    author = models.ForeignKey(Annotator, models.PROTECT, related_name="%(class)ss")
    # Empty in a retraction, which takes back the row before it.
    label = models.CharField(max_length=10, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class VoteStatus(models.TextChoices):
    REGULAR = "regular", _("Regular")
    # It came when the pair had no slot for it, and counts for nothing.
    SURPLUS = "surplus", _("Surplus")
    IMPORTED = "imported", _("Imported")


def _imported_later() -> Exists:
    same = Vote.objects.filter(pair=OuterRef("pair"), author=OuterRef("author"), standing=VoteStatus.IMPORTED)
    return Exists(same.filter(pk__gt=OuterRef("pk")))


class SurplusCause(models.TextChoices):
    RETIRED = "retired", _("A lead had resegmented one of its passages.")
    ROUND_CLOSED = "round_closed", _("Its calibration round had been closed.")
    ARCHIVED = "archived", _("The project had been archived.")
    SET_ASIDE = "set_aside", _("A lead had set your earlier vote on the pair aside.")
    RESTORED = "restored", _("It had been set aside, and had lost its place when a lead restored it.")
    EXPOSED = "exposed", _("You may have seen the pair's other votes.")
    NO_SLOT = "no_slot", _("The pair was no longer reserved for you, and had all the people that it needs.")


class VoteQuerySet(AppendOnlyQuerySet):
    def imported(self) -> "VoteQuerySet":
        """The imported votes that count."""
        return self.filter(~_imported_later(), standing=VoteStatus.IMPORTED).exclude(label="")

    def no_longer_imported(self) -> "VoteQuerySet":
        """Those that a later import replaced, or that were taken back with their own."""
        return self.filter(_imported_later(), standing=VoteStatus.IMPORTED)

    def imported_labels(self) -> dict[int, dict[int, str]]:
        """By pair, each author's label."""
        by_pair: dict[int, dict[int, str]] = defaultdict(dict)
        for pair_id, author_id, label in self.imported().values_list("pair", "author", "label").iterator():
            by_pair[pair_id][author_id] = label
        return by_pair


class Vote(LabelRow):
    # The client gives both: the first makes a save idempotent, and the highest of the second counts.
    uuid = models.UUIDField(unique=True, default=uuid.uuid4)
    sequence = models.BigIntegerField()
    # The vote's status.
    standing = models.CharField(max_length=10, choices=VoteStatus, default=VoteStatus.REGULAR)
    # Empty unless a vote from the queue was surplus when it came.
    surplus_cause = models.CharField(
        max_length=12, choices=SurplusCause, blank=True, default="", db_default=""
    )
    duration_ms = models.PositiveIntegerField(null=True)
    note = models.TextField(blank=True)
    tags = models.JSONField(default=list, blank=True)
    # The version that its author had, which may be behind the project's. Unknown for an imported vote.
    guidelines_version = models.PositiveIntegerField(null=True)
    # Cast by submitting two documents. Never listed to its author: the pair may be another's link.
    side_by_side = models.BooleanField(default=False, db_default=False)

    objects = VoteQuerySet.as_manager()  # type: ignore[misc]

    class Meta:
        indexes = [
            models.Index(fields=["author"], condition=Q(side_by_side=True), name="side_by_side_votes"),
            models.Index(fields=["author", "created_at", "label", "duration_ms"], name="activity"),
        ]

    def __str__(self) -> str:
        return f"vote {self.uuid}"


class VerdictKind(models.TextChoices):
    ADJUDICATED = "adjudicated", _("Decided by a lead")
    JOINT = "joint", _("Decided together")
    IMPORTED = "imported", _("Imported")
    IDENTICAL = "identical", _("Identical passages")


class VerdictQuerySet(AppendOnlyQuerySet):
    def of_the_team(self) -> "VerdictQuerySet":
        """Without imported gold. Oldest first."""
        return self.exclude(kind=VerdictKind.IMPORTED).order_by("pk")

    def set_aside(self) -> "VerdictQuerySet":
        return self.filter(set_asides__isnull=False, set_asides__restored_at=None)


class Verdict(LabelRow):
    """The latest on a pair counts."""

    kind = models.CharField(max_length=12, choices=VerdictKind)
    reason = models.TextField(blank=True)
    # An undo takes back the verdict that stood, and repeats the one before it, if there was one.
    is_undo = models.BooleanField(default=False)
    # Of a joint one: whose votes counted then, and whether each confirmed it or its author spoke for all.
    voters = models.ManyToManyField(Annotator, related_name="+")
    confirmed = models.BooleanField(default=False, db_default=False)

    objects = VerdictQuerySet.as_manager()  # type: ignore[misc]

    def __str__(self) -> str:
        return f"verdict {self.pk}"

    @property
    def entered_by_one(self) -> bool | None:
        """None unless it gives a label jointly."""
        return not self.confirmed if self.label and self.kind == VerdictKind.JOINT else None


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def reserved(self) -> "AssignmentQuerySet":
        return self.filter(expires_at__isnull=False)

    def voted(self) -> "AssignmentQuerySet":
        return self.filter(expires_at=None)


class Assignment(models.Model):
    """One of a pair's slots: reserved until `expires_at`, or filled by `vote`."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="assignments", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="assignments", db_index=False)
    slot = models.PositiveSmallIntegerField()
    vote = models.OneToOneField(Vote, models.CASCADE, null=True, related_name="assignment")
    expires_at = models.DateTimeField(null=True)
    put_off_at = models.DateTimeField(null=True)

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pair", "slot"], name="one_annotator_in_a_slot"),
            models.UniqueConstraint(fields=["pair", "annotator"], name="one_slot_for_an_annotator"),
            models.CheckConstraint(
                condition=Q(vote=None, expires_at__isnull=False) | Q(vote__isnull=False, expires_at=None),
                name="slot_reserved_or_filled",
            ),
        ]
        indexes = [models.Index(fields=["annotator", "expires_at"], name="reservations")]

    def __str__(self) -> str:
        return f"slot {self.slot} of pair {self.pair_id}"


class Sighting(models.Model):
    """An exposure: this person may have seen the votes of a pair that is not, or no longer, complete."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="sightings", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="sightings")
    # They have seen only the model's predictions, which bars them for as long as the pair is in a check.
    of_predictions = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "annotator"], name="one_sighting")]

    def __str__(self) -> str:
        return f"exposure to pair {self.pair_id}"
