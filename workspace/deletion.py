"""Deleting documents or a project, with all that was built on them."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation.candidates.ranking.refits import refits_of
from annotation.core.pairs import delete_with_judgments
from annotation.models import Comparison, Pair, Ranking, TopicCandidates, Verdict, Vote
from common.errors import Refused
from corpora.indexing import update_index
from corpora.models import Document, Project, Segment, Topic, Upload
from corpora.projects import lock_project
from jobs.models import Job
from summarizer.forgetting import forget_documents


@dataclass(frozen=True)
class Loss:
    documents: int
    segments: int
    pairs: int
    votes: int
    verdicts: int
    comparisons: int

    @property
    def judgments(self) -> int:
        return self.votes + self.verdicts + self.comparisons


def loss_of(documents: QuerySet[Document]) -> Loss:
    touched = _touching(documents)
    return Loss(
        documents=documents.count(),
        segments=Segment.objects.filter(document__in=documents).count(),
        pairs=Pair.with_retired.filter(touched("")).count(),
        votes=Vote.objects.filter(touched("pair__"), label__gt="").count(),
        verdicts=Verdict.objects.filter(touched("pair__")).count(),
        comparisons=Comparison.objects.filter(Q(a__in=documents) | Q(b__in=documents)).count(),
    )


@transaction.atomic
def delete_documents(*, project: Project, documents: QuerySet[Document], judgments: int) -> None:
    """`judgments` is the number of votes, verdicts and comparisons whose loss the lead has confirmed."""
    lock_project(project.pk)
    if project.jobs.active().exists():
        raise Refused(
            _("A job is running in this project. Wait for it or cancel it, then try again."), "busy"
        )
    topic_ids = list(documents.values_list("topic", flat=True).distinct())
    forget_documents(project=project, documents=documents)
    _delete_with_work(documents, judgments)
    update_index(project)
    TopicCandidates.objects.filter(topic__in=topic_ids).delete()
    Topic.objects.filter(project=project, documents=None).delete()
    # The candidates' counts no longer hold, so the lead ranks again; untouched topics keep their scores.
    Ranking.objects.filter(project=project).update(published_at=None)
    remaining = set(project.documents.values_list("side", flat=True))
    project.sides = [side for side in project.sides if side in remaining]
    project.save(update_fields=["sides"])


@transaction.atomic
def delete_upload(*, upload: Upload, judgments: int) -> None:
    delete_documents(project=upload.project, documents=upload.documents.all(), judgments=judgments)
    upload.delete()


@transaction.atomic
def delete_project(*, project: Project, judgments: int) -> None:
    # Jobs first, as a running one locks its own row before the project's.
    Job.objects.filter(subject=project.job_subject).delete()
    refits_of(project).delete()
    lock_project(project.pk)
    _delete_with_work(project.documents.all(), judgments)
    project.delete()


def _touching(documents: QuerySet[Document]) -> Callable[[str], Q]:
    """Gives the condition that a pair has a passage of these documents, for the path to that pair."""
    topics = documents.values("topic").distinct()
    # A pair never crosses topics, and those of whole topics are much quicker to find.
    if Document.objects.filter(topic__in=topics).count() == documents.count():
        return lambda path: Q(**{f"{path}topic__in": topics})
    segments = Segment.objects.filter(document__in=documents)
    return lambda path: Q(**{f"{path}a__in": segments}) | Q(**{f"{path}b__in": segments})


def _delete_with_work(documents: QuerySet[Document], judgments: int) -> None:
    if loss_of(documents).judgments > judgments:
        raise Refused(
            _("More has been judged since you were asked. Look at the numbers again."), "loss_changed"
        )
    delete_with_judgments(Pair.with_retired.filter(_touching(documents)("")))
    documents.only("pk").delete()
