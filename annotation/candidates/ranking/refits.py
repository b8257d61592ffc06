"""When the adaptive ranking is fitted again. The fit itself is a job, in `learning`."""

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from aligner.adaptive import refit_interval
from annotation.models import Origin, PairQuerySet, Ranking, Vote
from corpora.models import Project
from corpora.projects import lock_project
from jobs.control import enqueue
from jobs.models import Job, JobQuerySet, State

# The aligner takes longer to fit than the adaptive ranking, and gains little from shorter rounds.
_VOTES_IN_A_ROUND = 50


def learning_places(project: Project) -> PairQuerySet:
    """The pairs that a refit may replace."""
    return project.pairs.withdrawable().filter(selection__ranking__method=Ranking.LEARNING_METHOD)


def kept_places(project: Project) -> PairQuerySet:
    """Those that screeners kept and nobody has begun. A refit only puts the best of them first."""
    return project.pairs.open().unbegun().filter(origin=Origin.SCREENED, checks__pair=None, audits__pair=None)


def refits_of(project: Project) -> JobQuerySet:
    """Their subject is not the project's own, as nobody needs to watch them or wait for them."""
    return Job.objects.filter(subject=f"{project.job_subject}:refit")


def interval_of(ranking: Ranking, labels: int) -> int:
    """How many votes may come before the next refit, when the last one saw so many labels."""
    return max(refit_interval(labels), _VOTES_IN_A_ROUND if ranking.teaches else 0)


def refit_when_due(project: Project) -> None:
    """Cheap enough for a request: it counts the votes since the last refit, up to the number needed."""
    ranking = project.rankings.defer("curve").current()
    if ranking is None or not ranking.learns:
        return
    needed = interval_of(ranking, ranking.refit_labels)
    latest = Vote.objects.filter(pk__gt=ranking.refit_after_vote)
    if (
        # This is quicker than the count for one project, and mostly settles the matter.
        latest[:needed].count() == needed
        and latest.filter(author__in=project.annotators.all())[:needed].count() == needed
        and not refits_of(project).active().exists()
        and (learning_places(project).exists() or kept_places(project).exists())
    ):
        start_refit(project, ranking)


@transaction.atomic
def start_refit(project: Project, ranking: Ranking) -> None:
    lock_project(project.pk)
    if refits_of(project).filter(state=State.QUEUED).exists():
        return
    latest = Vote.objects.aggregate(latest=Max("pk", default=0))["latest"]
    Ranking.objects.filter(pk=ranking.pk).update(refit_after_vote=latest)
    subject = f"{project.job_subject}:refit"
    enqueue(
        "refit",
        title=_("Learn from the votes"),
        subject=subject,
        serial_key=project.job_subject,
        project_id=project.pk,
    )
