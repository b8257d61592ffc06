import secrets
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from corpora.text.languages import language_names, language_notice, text_direction
from jobs.models import Job, JobQuerySet

HIGHEST_MIN_WORDS = 10_000
LABEL_NAMES = {
    "similar": _("Similar"),
    "partial": _("Partial"),
    "not": _("Not similar"),
    "unsure": _("Unsure"),
}


class Unit(models.TextChoices):
    PARAGRAPH = "paragraph", _("Paragraphs")
    SENTENCE = "sentence", _("Sentences")


class Scope(models.TextChoices):
    CROSS_DOCUMENT = "cross-document", _("From different documents")
    CROSS_SIDE = "cross-side", _("From different sides")
    ALL = "all", _("All pairs, also within a document")


class Goal(models.TextChoices):
    VERIFIED = "verified", _("Every alignment verified")
    LARGE = "large", _("A large corpus of measured quality")


class Role(models.TextChoices):
    ANNOTATOR = "annotator", _("Annotator")
    LEAD = "lead", _("Lead")


class _KeptProjects(models.Manager["Project"]):
    def get_queryset(self) -> models.QuerySet["Project"]:
        return super().get_queryset().filter(deleted=False)


class Project(models.Model):
    name = models.CharField(_("name"), max_length=120)
    language = models.CharField(_("language"), max_length=2, default="en")
    unit = models.CharField(max_length=10, choices=Unit, default=Unit.PARAGRAPH)
    with_partial = models.BooleanField(default=False)
    guidelines = models.TextField(_("guidelines"), blank=True)
    guidelines_version = models.PositiveIntegerField(default=1)
    # Of the review's questions. It is 0 in a project that doesn't review.
    scheme_version = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    # By a label's stored code, what a lead has named it.
    renamed_labels = models.JSONField(default=dict, blank=True)
    # Empty until a lead chooses, so that it follows from whether there are sides.
    chosen_scope = models.CharField(max_length=15, choices=Scope, blank=True)
    min_words = models.PositiveSmallIntegerField(_("minimum of content words"), default=0)
    # The sides' names; the first comes first on screens and in exports.
    sides = models.JSONField(default=list, blank=True)
    # These two are an `annotation.core.rule.Rule`.
    votes_needed = models.PositiveSmallIntegerField(default=2, db_default=2)
    double_percent = models.PositiveSmallIntegerField(default=0, db_default=0)
    # Whether the queue offers all of one topic before the next, or the best pairs of all topics first.
    topics_in_turn = models.BooleanField(default=False, db_default=False)
    # Empty until a lead has said what they want, and how many hours the team has for it.
    goal = models.CharField(max_length=10, choices=Goal, blank=True, default="", db_default="")
    goal_hours = models.FloatField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    archived_at = models.DateTimeField(null=True, blank=True)
    # While `workspace.deletion` removes rows in batches, nobody can open the project. It is deleted
    # altogether, or `deleting` holds the ids of the `documents` and `uploads` that go.
    deleted = models.BooleanField(default=False, db_default=False, editable=False)
    deleting = models.JSONField(null=True, editable=False)

    objects = _KeptProjects()
    with_deleted = models.Manager()  # noqa: DJ012

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        is_new = self._state.adding
        super().save(**options)
        if is_new:
            self.guideline_versions.create(number=self.guidelines_version, text=self.guidelines)

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    @property
    def label_names(self) -> dict[str, str]:
        return {code: self.renamed_labels.get(code) or str(name) for code, name in LABEL_NAMES.items()}

    @property
    def scope(self) -> str:
        return self.chosen_scope or (Scope.CROSS_SIDE if len(self.sides) > 1 else Scope.CROSS_DOCUMENT).value

    @property
    def language_name(self) -> str:
        return language_names()[self.language]

    @property
    def language_notice(self) -> str | None:
        return language_notice(self.language, self.unit)

    @property
    def direction(self) -> str:
        return text_direction(self.language)

    @property
    def job_subject(self) -> str:
        return f"project:{self.pk}"

    @property
    def jobs(self) -> JobQuerySet:
        return Job.objects.filter(subject=self.job_subject, parent=None)

    def side_rank(self, side: str) -> int:
        return self.sides.index(side) if side in self.sides else len(self.sides)


def _new_token() -> str:
    return secrets.token_urlsafe(24)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> "InvitationQuerySet":
        return self.filter(revoked=False, expires_at__gt=timezone.now())


class Invitation(models.Model):
    """A link that any number of people can join by."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    token = models.CharField(max_length=40, unique=True, default=_new_token)
    expires_at = models.DateTimeField()
    revoked = models.BooleanField(default=False)

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"invitation as {self.role}"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])


class MemberQuerySet(models.QuerySet["Member"]):
    def active(self) -> "MemberQuerySet":
        return self.filter(user__is_active=True)

    def judging(self) -> "MemberQuerySet":
        return self.active().filter(annotates=True)


class Member(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    annotates = models.BooleanField(default=True)
    invitation = models.ForeignKey(Invitation, models.SET_NULL, null=True, blank=True)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]

    def __str__(self) -> str:
        return self.user.username

    @property
    def is_lead(self) -> bool:
        return self.role == Role.LEAD or self.user.is_superuser
