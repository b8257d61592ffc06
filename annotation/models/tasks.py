import uuid

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.pairs import Pair
from annotation.models.recall import RecallCheck
from annotation.models.review import Review
from annotation.models.screening import Screening
from annotation.models.votes import Annotator, AppendOnlyRow
from corpora.models import Project, Segment, Topic

MOST_CANDIDATES = 200


class TaskQuerySet(models.QuerySet["Task"]):
    def lists(self) -> "TaskQuerySet":
        """Those of screenings and checks."""
        return self.filter(review=None)

    def to_review(self) -> "TaskQuerySet":
        """Open, in a review that wants them as they stand."""
        asked = Q(group__wanted=True, group__on_hold=False, group__outdated_at=None)
        return self.open().filter(asked, review__chosen_at__isnull=False, review__stopped_at=None)

    def current(self) -> "TaskQuerySet":
        return self.filter(passage__retired=False)

    def open(self) -> "TaskQuerySet":
        return self.filter(completed_at=None)

    def under_way(self) -> "TaskQuerySet":
        """Open, in a screening or a check that still wants them."""
        screened = Q(screening__listed_at__isnull=False, screening__stopped_at=None)
        checked = Q(recall_check__isnull=False, recall_check__abandoned_at=None)
        return self.current().open().filter(screened | checked)

    def unscreened(self) -> "TaskQuerySet":
        """A screening is done without the second answers that its overlap still waits for."""
        tasks = self.under_way().filter(screening__isnull=False)
        return tasks.exclude(pk__in=tasks.answered())

    def answered(self) -> "TaskQuerySet":
        """By at least one person whose answer counts."""
        return self.filter(models.Exists(TaskSlot.objects.counted().filter(task=models.OuterRef("pk"))))


class Task(models.Model):
    """One passage with a list of candidates, of which someone keeps some. In a review it is one group."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="tasks", db_index=False)
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+")
    screening = models.ForeignKey(Screening, models.CASCADE, null=True, related_name="tasks")
    recall_check = models.ForeignKey(RecallCheck, models.CASCADE, null=True, related_name="tasks")
    review = models.ForeignKey(Review, models.CASCADE, null=True, related_name="tasks")
    passage = models.ForeignKey(Segment, models.CASCADE, related_name="+")
    # Segments' ids in the order shown, and how many. Some may have gone since.
    candidates = models.JSONField(default=list)
    size = models.PositiveSmallIntegerField()

    position = models.BigIntegerField()
    answers_needed = models.PositiveSmallIntegerField(default=1)
    # `annotation.core.answers` keeps it in step with the slots.
    completed_at = models.DateTimeField(null=True)

    objects = TaskQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(screening=None, recall_check__isnull=False, review=None)
                | Q(screening__isnull=False, recall_check=None, review=None)
                | Q(screening=None, recall_check=None, review__isnull=False),
                name="task_has_one_purpose",
            )
        ]
        indexes = [models.Index(fields=["project", "completed_at", "position"], name="tasks_in_order")]

    def __str__(self) -> str:
        return f"task {self.pk}"


class Answer(AppendOnlyRow):
    """It is no vote: a candidate that is not kept is screened out, and stays unjudged."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="answers")
    author = models.ForeignKey(Annotator, models.PROTECT, related_name="answers")
    # The client gives both: the first makes a save idempotent, and the highest of the second counts.
    uuid = models.UUIDField(unique=True, default=uuid.uuid4)
    sequence = models.BigIntegerField()
    is_undo = models.BooleanField(default=False)
    # Segments' ids.
    kept = models.JSONField(default=list, blank=True)
    # In a review: by question, under this version of the scheme; and the edits that the screen proposed.
    values = models.JSONField(default=dict, blank=True)
    scheme_version = models.PositiveIntegerField(null=True)
    proposed = models.JSONField(default=list, blank=True)
    # It calls the group wrong, and answers no question.
    is_objection = models.BooleanField(default=False, db_default=False)
    note = models.TextField(blank=True)
    duration_ms = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"answer {self.uuid}"


class TaskSlotQuerySet(models.QuerySet["TaskSlot"]):
    def counted(self) -> "TaskSlotQuerySet":
        return self.filter(answer__isnull=False, excluded=False)

    def held(self) -> "TaskSlotQuerySet":
        return self.filter(answer=None, excluded=False, expires_at__gt=timezone.now())

    def set_aside(self) -> "TaskSlotQuerySet":
        return self.filter(answer__isnull=False, excluded=True)


class TaskSlot(models.Model):
    """One person's part in a task. It outlasts their reservation, so that a late answer still counts."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="slots", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="task_slots")
    expires_at = models.DateTimeField(default=timezone.now)
    answer = models.OneToOneField(Answer, models.CASCADE, null=True, related_name="slot")
    # They have seen another's answer, or their own was set aside. They are not asked again.
    excluded = models.BooleanField(default=False)
    # They have answered and then seen another's answer, in a task that is open or has opened again.
    is_final = models.BooleanField(default=False, db_default=False)

    objects = TaskSlotQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "annotator"], name="one_slot_in_a_task")]

    def __str__(self) -> str:
        return f"slot of annotator {self.annotator_id} in task {self.task_id}"


class KeptPair(models.Model):
    """An answer that counts has kept this pair, so no refit takes it out of the queue."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="kept_pairs", db_index=False)
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="keeps")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "pair"], name="pair_kept_once_in_a_task")]

    def __str__(self) -> str:
        return f"pair {self.pair_id} kept in task {self.task_id}"


class CheckedPassage(models.Model):
    """What a check of recall knew of a task's candidates when it drew them."""

    task = models.OneToOneField(Task, models.CASCADE, related_name="drawn")
    # For each candidate, how many pairs of the corpus it stands for. It is 0 for a pair that was decided.
    weights = models.JSONField(default=list)
    # Places in the list of candidates.
    known = models.JSONField(default=list, blank=True)
    automatic = models.JSONField(default=list, blank=True)
    # Whether it checks the automatic links too. Whoever has opened its topic's predictions is then not asked.
    checks_model = models.BooleanField(default=False)
    # They are asked only if nobody else can be.
    screened_by = models.ManyToManyField(Annotator, related_name="+")

    def __str__(self) -> str:
        return f"what was known of task {self.task_id}"
