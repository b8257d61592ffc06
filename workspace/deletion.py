"""Deleting documents or a project, with all that was built on them.

The rows go in batches, so that other projects' votes don't wait, and meanwhile nobody can open the project.
If the server stops half way, the sweeper finishes the work.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import DatabaseError, transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation.candidates.ranking.refits import refits_of
from annotation.core.answers import delete_with_answers
from annotation.core.pairs import delete_with_judgments
from annotation.exports.releases.withdrawing import files_holding, withdraw
from annotation.models import (
    Answer,
    Comparison,
    Pair,
    Ranking,
    ReleaseChunk,
    Task,
    TopicCandidates,
    Verdict,
    Vote,
    Withdrawal,
)
from annotation.reports.recall.running.refreshing import estimate_jobs
from common.columns import as_subquery
from common.disk import give_back_room, keep_spare_room, make_room
from common.errors import Refused
from common.outages import is_disk_full
from common.transactions import let_others_write
from corpora.indexing import update_index
from corpora.models import Document, Project, Segment, Topic, Upload
from corpora.projects import lock_project, require_no_job
from jobs.models import Job
from summarizer.forgetting import forget_documents
from summarizer.models import SummaryJob

_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class Loss:
    documents: int
    segments: int
    pairs: int
    votes: int
    verdicts: int
    comparisons: int
    # From screenings, checks of recall and the review.
    answers: int
    # They are withdrawn, and their checksums stay.
    release_files: int

    @property
    def judgments(self) -> int:
        return self.votes + self.verdicts + self.comparisons + self.answers


def loss_of(documents: QuerySet[Document]) -> Loss:
    touched = _touching(documents)
    return Loss(
        documents=documents.count(),
        segments=Segment.objects.filter(document__in=documents).count(),
        pairs=Pair.with_retired.filter(touched("")).count(),
        votes=Vote.objects.filter(touched("pair__"), label__gt="").count(),
        verdicts=Verdict.objects.filter(touched("pair__")).count(),
        comparisons=Comparison.objects.filter(Q(a__in=documents) | Q(b__in=documents)).count(),
        answers=Answer.objects.filter(task__in=_tasks_on(documents), is_undo=False).count(),
        release_files=files_holding(documents).count(),
    )


def delete_documents(
    *, project: Project, documents: QuerySet[Document], judgments: int, upload: Upload | None = None
) -> None:
    """`judgments` is the number of those whose loss the lead has confirmed, as `Loss` counts them."""
    with _writing():
        lock_project(project.pk)
        project.refresh_from_db(fields=["deleting"])
        require_no_job(project)
        loss = _confirmed_loss(documents, judgments)
        forget_documents(project=project, documents=documents)
        withdraw(files_holding(documents), Withdrawal.DELETED)
        TopicCandidates.objects.filter(topic__in=documents.values("topic")).delete()
        # The candidates' counts no longer hold, so the lead ranks again; untouched topics keep their scores.
        Ranking.objects.filter(project=project).update(published_at=None)
        ids = list(documents.values_list("pk", flat=True))
        project.deleting = {"documents": ids, "uploads": [upload.pk] if upload else []}
        project.save(update_fields=["deleting"])
        if loss.segments + loss.pairs <= 2 * _ROWS_AT_ONCE:
            # So few go in this transaction, and nobody finds the project closed.
            _remove_rows(project)
    _finish(project)


def delete_upload(*, upload: Upload, judgments: int) -> None:
    documents = upload.documents.all()
    delete_documents(project=upload.project, documents=documents, judgments=judgments, upload=upload)


def delete_project(*, project: Project, judgments: int) -> None:
    with _writing():
        hide_project(project)
        _confirmed_loss(project.documents.all(), judgments)
    _finish(project)


def hide_project(project: Project) -> None:
    """Call in a transaction. For everyone, the project is gone when that ends."""
    # Jobs first, as a running one locks its own row before the project's.
    Job.objects.filter(subject=project.job_subject).delete()
    refits_of(project).delete()
    estimate_jobs(project).delete()
    Project.objects.filter(pk=project.pk).update(deleted=True)
    project.members.all().delete()
    project.invitations.all().delete()
    SummaryJob.objects.filter(project=project).delete()


def finish_deletions() -> None:
    for project in Project.with_deleted.filter(Q(deleted=True) | Q(deleting__isnull=False)):
        _finish(project)


def _finish(project: Project) -> None:
    _remove_rows(project)
    give_back_room()
    keep_spare_room()


def _remove_rows(project: Project) -> None:
    """A request and the sweeper may both be at it."""
    row = Project.with_deleted.filter(pk=project.pk)
    deleted, going = row.values_list("deleted", "deleting").first() or (False, None)
    if deleted:
        _remove_documents(project, project.documents.all())
        _in_batches(project, ReleaseChunk.objects.filter(file__release__project=project))
        _in_batches(project, project.topics.all())
        _in_batches(project, row)
    elif going:
        _remove_documents(project, project.documents.filter(pk__in=as_subquery(going["documents"])))
        update_index(project, _writing)
        with _writing():
            lock_project(project.pk)
            if row.filter(deleting=going).exists():
                _reopen(project, going["uploads"])


def _reopen(project: Project, upload_ids: list[int]) -> None:
    project.uploads.filter(pk__in=upload_ids).delete()
    Topic.objects.filter(project=project, documents=None).delete()
    remaining = set(project.documents.values_list("side", flat=True))
    project.sides, project.deleting = [side for side in project.sides if side in remaining], None
    project.save(update_fields=["sides", "deleting"])


def _remove_documents(project: Project, documents: QuerySet[Document]) -> None:
    _in_batches(project, Pair.with_retired.filter(_touching(documents)("")), delete_with_judgments)
    _in_batches(project, _tasks_on(documents), delete_with_answers)
    _in_batches(project, Segment.objects.filter(document__in=documents))
    _in_batches(project, documents)


def _in_batches(
    project: Project, rows: QuerySet, delete: Callable[..., object] = lambda rows: rows.only("pk").delete()
) -> None:
    ids, size = sorted(rows.values_list("pk", flat=True), reverse=True), _ROWS_AT_ONCE
    while ids:
        try:
            with _writing():
                lock_project(project.pk)
                delete(rows.model._base_manager.filter(pk__in=ids[-size:]))
        except DatabaseError as error:
            # Every page that changes goes through the log, so fewer rows need less room.
            if size == 1 or not is_disk_full(error) or transaction.get_connection().in_atomic_block:
                raise
            size //= 2
        else:
            del ids[-size:]


@contextmanager
def _writing() -> Iterator[None]:
    let_others_write()
    make_room(to_delete=True)
    with transaction.atomic():
        yield


def _touching(documents: QuerySet[Document]) -> Callable[[str], Q]:
    """Gives the condition that a pair has a passage of these documents, for the path to that pair."""
    topics = documents.values("topic").distinct()
    # A pair never crosses topics, and those of whole topics are much quicker to find.
    if Document.objects.filter(topic__in=topics).count() == documents.count():
        return lambda path: Q(**{f"{path}topic__in": topics})
    segments = Segment.objects.filter(document__in=documents)
    return lambda path: Q(**{f"{path}a__in": segments}) | Q(**{f"{path}b__in": segments})


def _tasks_on(documents: QuerySet[Document]) -> QuerySet[Task]:
    return Task.objects.filter(Q(passage__document__in=documents) | Q(group__other_document__in=documents))


def _confirmed_loss(documents: QuerySet[Document], judgments: int) -> Loss:
    loss = loss_of(documents)
    if loss.judgments > judgments:
        raise Refused(
            _("More has been judged since you were asked. Look at the numbers again."), "loss_changed"
        )
    return loss
