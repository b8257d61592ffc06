"""Which estimate a lead may see, and when another is made."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Annotator, PairQuerySet, RecallEstimate
from annotation.reports.recall.running.basis import Basis
from corpora.models import Member, Project
from corpora.projects import lock_project
from jobs.control import enqueue
from jobs.models import STOPPED, Job, JobQuerySet

JOB_KIND = "estimate"
_WAIT_AFTER_FAILURE = timedelta(minutes=10)
# Where a job takes longer than this, new votes alone get it a small share of a worker's time.
_SLOW_SECONDS, _REST_PER_SECOND = 10, 5


def estimate_jobs(project: Project) -> JobQuerySet:
    """Their subject is not the project's own, as they must hold up nothing that a lead wants to do."""
    return Job.objects.filter(subject=_subject(project))


def _subject(project: Project) -> str:
    return f"{project.job_subject}:estimate"


def estimate_for(member: Member, results: PairQuerySet) -> RecallEstimate | None:
    """The newest that this member may see, who knows these `results`. It asks for another when due."""
    project = member.project
    ranking, seen_at = project.rankings.defer("curve").current(), Annotator.objects.of(member).results_seen_at
    if ranking is None or ranking.topics_left_out or seen_at is None:
        return None
    estimate = project.recall_estimates.filter(as_of__lte=seen_at).order_by("as_of", "pk").last()
    if not project.archived_at and _is_due(project, estimate, Basis.of(ranking, results)):
        _start(project, seen_at)
    return estimate


def _is_due(project: Project, estimate: RecallEstimate | None, today: Basis) -> bool:
    job = estimate_jobs(project).order_by("pk").last()
    rested = timezone.now() - job.finished_at if job and job.finished_at else timedelta.max
    if job and (job.is_active or (job.state in STOPPED and rested < _WAIT_AFTER_FAILURE)):
        return False
    if estimate is None or (basis := Basis(**estimate.figures["basis"])).differs_in_kind(today):
        return True
    took = (job and job.seconds) or 0
    if basis == today or (took > _SLOW_SECONDS and rested.total_seconds() < _REST_PER_SECOND * took):
        return False
    # When the queue is done, no more pairs will come to tip it.
    return basis.is_far_from(today) or not project.pairs.with_room().exists()


@transaction.atomic
def _start(project: Project, as_of: datetime) -> None:
    lock_project(project.pk)
    if estimate_jobs(project).active().exists():
        return
    estimate_jobs(project).delete()
    title, subject = _("Estimate the recall"), _subject(project)
    enqueue(JOB_KIND, title=title, subject=subject, project_id=project.pk, as_of=as_of.isoformat())
