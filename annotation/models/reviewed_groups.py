from django.db import models
from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotation.models.pairs import Pair
from annotation.models.tasks import Answer, Task
from annotation.models.votes import Annotator, AppendOnlyRow, VerdictKind
from corpora.models import Document, Project


class ReviewedGroupQuerySet(models.QuerySet["ReviewedGroup"]):
    """What people may see of the answers comes through `annotation.core.results` alone."""

    def of(self, project: Project) -> "ReviewedGroupQuerySet":
        return self.filter(task__project=project)

    def up_to_date(self) -> "ReviewedGroupQuerySet":
        return self.filter(outdated_at=None)

    def complete(self) -> "ReviewedGroupQuerySet":
        return self.filter(task__completed_at__isnull=False)

    def begun(self) -> "ReviewedGroupQuerySet":
        return self.filter(Exists(Answer.objects.filter(task=OuterRef("task"))))


class ReviewedGroup(models.Model):
    """A group as it was put before the reviewers. Its task holds their slots and answers."""

    task = models.OneToOneField(Task, models.CASCADE, related_name="group")
    # The task's passage is in the first document.
    other_document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    # Segments' ids: those of each document in reading order, and each link's two.
    a = models.JSONField(default=list)
    b = models.JSONField(default=list)
    links = models.JSONField(default=list)
    is_automatic = models.BooleanField(default=False)

    # `annotation.review.regrouping` keeps these in step with the links.
    in_sample = models.BooleanField(default=False)
    wanted = models.BooleanField(default=True)
    # Someone has called it wrong, and the links in question are not settled yet.
    on_hold = models.BooleanField(default=False)
    outdated_at = models.DateTimeField(null=True)

    # `annotation.review.outcomes` keeps these in step with the answers and verdicts.
    disputed = models.BooleanField(default=False)
    decided = models.BooleanField(default=False)
    settled = models.JSONField(default=dict, blank=True)
    # What it adds to the figures, so that a page needn't compare the answers of every group.
    tally = models.TextField(blank=True)

    objects = ReviewedGroupQuerySet.as_manager()

    def __str__(self) -> str:
        return f"group of task {self.task_id}"


class GroupVerdict(AppendOnlyRow):
    """It settles questions on which a group's reviewers differ, and never counts as an answer."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="verdicts")
    author = models.ForeignKey(Annotator, models.PROTECT, related_name="group_verdicts")
    kind = models.CharField(max_length=12, choices=VerdictKind)
    # An undo takes back the verdict that stood.
    is_undo = models.BooleanField(default=False)
    values = models.JSONField(default=dict, blank=True)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"group verdict {self.pk}"


class Objection(models.Model):
    """A link of a group that a reviewer has called wrong."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="objections", db_index=False)
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="objections")
    # The link was settled, and is disputed until a verdict follows. Otherwise it was queued.
    disputes = models.BooleanField()
    # All the group's links have been confirmed since, so its author is asked again.
    overruled = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["answer", "pair"], name="one_objection_to_a_link")]

    def __str__(self) -> str:
        return f"objection to pair {self.pair_id}"
