from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from jobs.registry import HANDLERS, load_job_kinds


class State(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    WAITING = "waiting", _("Running in parts")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


STARTED = (State.RUNNING, State.WAITING)
ACTIVE = (State.QUEUED, *STARTED)
STOPPED = (State.FAILED, State.CANCELLED)


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> "JobQuerySet":
        return self.filter(state__in=ACTIVE)

    def to_watch(self, kind: str) -> "Job | None":
        """The latest of this kind, while it runs or can be tried again."""
        job = self.filter(kind=kind).order_by("pk").last()
        return job if job and (job.is_active or job.can_be_retried) else None

    def ready(self) -> "JobQuerySet":
        """Queued, and not behind another job with its serial key."""
        ahead = Job.objects.filter(
            models.Q(state__in=STARTED) | models.Q(state=State.QUEUED, pk__lt=models.OuterRef("pk")),
            lane=models.OuterRef("lane"),
        ).exclude(lane="")
        return self.filter(~models.Exists(ahead), state=State.QUEUED).order_by("pk")


class Job(models.Model):
    kind = models.CharField(max_length=50)
    arguments = models.JSONField(default=dict)
    title = models.CharField(max_length=200)
    # What the job works on, in the words of the app that made it; access is decided from this.
    subject = models.CharField(max_length=50, blank=True, db_index=True)
    # The serial key: jobs that share one run one at a time, in order.
    lane = models.CharField(max_length=50, blank=True)
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="parts")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    step = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    claim = models.UUIDField(null=True, blank=True)
    # The name of the worker that took it last.
    worker = models.CharField(max_length=300, blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True, blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    heartbeat_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["lane"],
                condition=models.Q(state__in=STARTED) & ~models.Q(lane=""),
                name="one_started_job_in_a_lane",
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def can_be_retried(self) -> bool:
        return self.state in STOPPED and self.parent_id is None and not self.is_superseded()

    def is_superseded(self) -> bool:
        """Running it now would replace the result of a job that was asked for later."""
        later = Job.objects.filter(kind=self.kind, subject=self.subject, pk__gt=self.pk)
        if not later.exclude(state__in=STOPPED).exists():
            return False
        load_job_kinds()
        return self.kind in HANDLERS and HANDLERS[self.kind].replaces

    @property
    def seconds(self) -> float | None:
        if self.started_at is None or self.finished_at is None:
            return None
        return (self.finished_at - self.started_at).total_seconds()

    def lacks_worker(self) -> bool:
        return self.is_active and not Process.objects.workers().exists()

    def overall_progress(self) -> float:
        if self.state != State.WAITING:
            return self.progress
        of_parts = self.parts.aggregate(mean=models.Avg("progress"))["mean"] or 0.0
        return self.progress + (1 - self.progress) * of_parts


class Duty(models.TextChoices):
    WORKER = "worker", _("Worker")
    SWEEPER = "sweeper", _("Sweeper")


class ProcessQuerySet(models.QuerySet["Process"]):
    def alive(self) -> "ProcessQuerySet":
        return self.filter(seen_at__gte=Now() - settings.JOB_TIMEOUT)

    def workers(self) -> "ProcessQuerySet":
        return self.alive().filter(duty=Duty.WORKER)

    def idle_workers(self) -> "ProcessQuerySet":
        return self.workers().exclude(name__in=Job.objects.filter(state=State.RUNNING).values("worker"))


class Process(models.Model):
    """The latest sign of life from a sweeper, or from a worker, which runs one job at a time."""

    # HOST:PID
    name = models.CharField(max_length=300, unique=True)
    duty = models.CharField(max_length=10, choices=Duty)
    seen_at = models.DateTimeField()

    objects = ProcessQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
