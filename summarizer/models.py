from dataclasses import replace
from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from corpora.models import Project, Topic
from jobs.models import Job, State
from summarizer.methods import Settings, Summary, TopicResult
from summarizer.methods.edits import Edit
from summarizer.methods.shortlist import Shortlist


class Source(models.TextChoices):
    TOPIC = "topic", _("A topic")
    DOCUMENTS = "documents", _("Chosen documents")
    SEARCH = "search", _("The hits of a search")
    EVERY_TOPIC = "every-topic", _("Every topic")


class SummaryJob(models.Model):
    """What was asked for. It yields one summary, or one for each topic."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="summary_jobs")
    source = models.CharField(max_length=12, choices=Source)
    topic = models.ForeignKey(Topic, models.SET_NULL, null=True, blank=True, related_name="+")
    document_ids = models.JSONField(default=list, blank=True)
    query = models.TextField(blank=True)
    title = models.TextField()
    options = models.JSONField(_("settings"))
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(_("started"), default=timezone.now)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("summary-job", args=[self.project_id, self.pk])

    @property
    def settings(self) -> Settings:
        return Settings.from_json(self.options)

    @property
    def state(self) -> State:
        return State(self.job.state) if self.job else State.DONE

    @property
    def is_active(self) -> bool:
        return self.job is not None and self.job.is_active

    @property
    def is_for_every_topic(self) -> bool:
        return self.source == Source.EVERY_TOPIC

    @property
    def length_asked(self) -> str:
        length, unit = self.options["length"], self.options["unit"]
        if unit == "share":
            return gettext("%s%% of the input") % f"{length * 100:g}"
        if unit == "characters":
            return ngettext("%s character", "%s characters", length) % f"{length:,}"
        return ngettext("%s word", "%s words", length) % f"{length:,}"


class StoredSummaryQuerySet(models.QuerySet["StoredSummary"]):
    def of(self, project: Project) -> "StoredSummaryQuerySet":
        return self.filter(summary_job__project=project).select_related("summary_job")

    def written(self) -> "StoredSummaryQuerySet":
        return self.filter(error="")

    def without_content(self) -> "StoredSummaryQuerySet":
        return self.defer("content", "document_ids", "shortlist", "edits")

    def readable_of_topics(self) -> "StoredSummaryQuerySet":
        return self.filter(topic__isnull=False, sentence_count__gt=0)

    def latest_of_topics(self) -> "StoredSummaryQuerySet":
        return self._first_of_topics("-summary_job")

    def briefings(self) -> "StoredSummaryQuerySet":
        """Of each topic, the one that was chosen last, or else the latest."""
        return self._first_of_topics(models.F("chosen_at").desc(nulls_last=True), "-summary_job")

    def _first_of_topics(self, *order: str | models.OrderBy) -> "StoredSummaryQuerySet":
        rivals = StoredSummary.objects.readable_of_topics().filter(topic=models.OuterRef("topic"))
        return self.readable_of_topics().filter(pk=models.Subquery(rivals.order_by(*order).values("pk")[:1]))


class StoredSummary(models.Model):
    """A summary, or the reason why one of many topics has none."""

    summary_job = models.ForeignKey(SummaryJob, models.CASCADE, related_name="summaries")
    # Set where the summary is of a whole topic, and so can be its briefing.
    topic = models.ForeignKey(Topic, models.SET_NULL, null=True, related_name="summaries")
    title = models.TextField()
    error = models.TextField(blank=True)
    sentence_count = models.PositiveIntegerField(default=0)
    document_count = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    # For each document index of the content, the document's id, or null once it is deleted.
    document_ids = models.JSONField(default=list)
    # As it is without any vote. `summarizer.reading` tells it anew for each reader, from the shortlist.
    content = models.JSONField(null=True)
    # Empty in a summary that was made before there were shortlists.
    shortlist = models.JSONField(null=True, blank=True)
    edits = models.JSONField(default=list, blank=True)
    edited_at = models.DateTimeField(null=True, blank=True)
    # When it became its topic's briefing.
    chosen_at = models.DateTimeField(null=True, blank=True)

    objects = StoredSummaryQuerySet.as_manager()

    class Meta:
        verbose_name, verbose_name_plural = _("summary"), _("summaries")
        constraints = [
            models.UniqueConstraint(fields=["summary_job", "topic"], name="one_summary_of_a_topic")
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("summary", args=[self.summary_job.project_id, self.pk])

    @cached_property
    def summary(self) -> Summary:
        shortlist = Shortlist.from_json(self.shortlist) if self.shortlist else None
        return replace(Summary.from_json(self.content or {}), shortlist=shortlist)

    def keep(self, summary: Summary) -> None:
        self.summary, self.content, self.sentence_count = summary, summary.to_json(), len(summary.sentences)
        self.shortlist = summary.shortlist and summary.shortlist.to_json()

    @property
    def decided(self) -> list[Edit]:
        return list(map(Edit.from_json, self.edits))

    @property
    def version(self) -> str:
        """It changes with every edit."""
        return self.edited_at.isoformat() if self.edited_at else "unedited"

    @property
    def can_be_edited(self) -> bool:
        """The other methods are the paper's, and stay as it has them."""
        return bool(self.shortlist) and self.summary.settings.method == "coverage"

    @property
    def is_briefing(self) -> bool:
        return StoredSummary.objects.briefings().filter(pk=self.pk).exists()

    @property
    def result(self) -> TopicResult:
        return TopicResult(self.title, None if self.error else self.summary, self.error)

    @property
    def deletion_notice(self) -> str:
        deleted = self.document_ids.count(None)
        message = ngettext(
            "%s document has been deleted since this summary was made. "
            "Its sentences and words were taken out.",
            "%s documents have been deleted since this summary was made. "
            "Their sentences and words were taken out.",
            deleted,
        )
        return message % f"{deleted:,}" if deleted else ""
