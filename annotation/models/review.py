from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from corpora.models import Project, Topic
from jobs.models import Job


class Scheme(models.Model):
    """One version of a review's questions. `Project.scheme_version` names the latest."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="schemes", db_index=False)
    number = models.PositiveIntegerField()
    summary = models.CharField(max_length=200, blank=True)
    author = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    # A list of `annotation.review.schemes.questions.Question`.
    questions = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_scheme_of_a_number")]

    def __str__(self) -> str:
        return f"scheme {self.number}"


class ReviewScope(models.TextChoices):
    VERIFIED = "verified", _("Verified groups")
    AUTOMATIC = "automatic", _("Automatic groups")
    BOTH = "both", _("Verified and automatic groups")


class Review(models.Model):
    """Which groups a lead wants reviewed, and by how many people each."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="review")
    groups = models.CharField(max_length=10, choices=ReviewScope, default=ReviewScope.VERIFIED)
    # Without a number, all of them, and those that come later.
    sample = models.PositiveIntegerField(null=True)
    reviewers = models.PositiveSmallIntegerField(default=2)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    stopped_at = models.DateTimeField(null=True)

    # Empty while the job chooses the groups. It found this many to choose from.
    chosen_at = models.DateTimeField(null=True)
    chosen_from = models.PositiveIntegerField(default=0)
    # What `annotation.review.regrouping` has yet to look at: these topics, or all if the basis has changed.
    changed_topics = models.ManyToManyField(Topic, related_name="+")
    basis = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"review of project {self.project_id}"
