"""The review and the releases that came from a file: what must hold, and what is worked out again."""

import hashlib
from collections.abc import Iterator

from django.db.models import Max, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.core.answers import adopt_tasks
from annotation.core.rule import MOST_VOTES
from annotation.exports.releases.withdrawing import withdraw
from annotation.models import Answer, GroupVerdict, ReleaseFile, Review, ReviewedGroup, Withdrawal
from annotation.review.edits import boundaries
from annotation.review.outcomes import work_out
from annotation.review.schemes.versions import Schemes
from annotation.review.texts import texts_of
from annotation.review.values import checked_values
from common.transactions import batches
from corpora.models import Project
from workspace.transfer.reading import Transaction
from workspace.transfer.values import BAD


def faults_in_review(project: Project) -> Iterator[str]:
    schemes = Schemes(project.pk)
    latest = {each.id: each for each in schemes.merged}
    fit = all(each.can_follow(latest[each.id]) for version in schemes.versions.values() for each in version)
    if not fit or project.scheme_version != project.schemes.aggregate(last=Max("number", default=0))["last"]:
        yield _("its schemes don't fit together")
    if Review.objects.filter(project=project).exclude(reviewers__range=(1, MOST_VOTES)).exists():
        yield _("its number of reviewers is impossible")
    lone = Q(review=None, group__isnull=False) | Q(review__isnull=False, group=None)
    if project.tasks.filter(lone).exists():
        yield _("a reviewed group lacks its task")
    for group in ReviewedGroup.objects.of(project).select_related("task").iterator(200):
        try:
            _check_group(group, schemes)
        except BAD:
            yield _("a reviewed group has an answer that does not fit it")


def _check_group(group: ReviewedGroup, schemes: Schemes) -> None:
    if group.a[0] != group.task.passage_id or ({*group.a}, {*group.b}) != tuple(
        map(set, zip(*group.links, strict=True))
    ):
        raise ValueError
    if not (answers := list(Answer.objects.filter(task=group.task_id))):
        return
    texts = texts_of(group)
    for answer in answers:
        asked = [] if answer.is_undo or answer.is_objection else schemes.numbered(answer.scheme_version)
        spans = [span for place in answer.proposed for span in boundaries(place) if span]
        if checked_values(asked, answer.values, texts) != answer.values or any(
            len(range(*each)) < 1 or len(each) != 2 for each in spans
        ):
            raise ValueError
    for verdict in GroupVerdict.objects.filter(task=group.task_id):
        checked_values([each for each in schemes.merged if each.id in verdict.values], verdict.values, texts)


def faults_in_releases(project: Project) -> Iterator[str]:
    for file in (
        ReleaseFile.objects.filter(release__project=project, chunks__isnull=False)
        .distinct()
        .only("name", "sha256")
    ):
        digest = hashlib.sha256()
        for piece in file.chunks.order_by("pk").values_list("data", flat=True).iterator(4):
            digest.update(piece)
        if digest.hexdigest() != file.sha256:
            yield _("the released file %r differs from its checksum") % file.name[:60]
    if ReleaseFile.objects.filter(release__project=project, name__regex=r"[\r\n/\\]").exists():
        yield _("a released file has an impossible name")


def adopt_review(project: Project, transaction: Transaction) -> None:
    now = timezone.now()
    with transaction():
        adopt_tasks(project)
        # The job that was choosing its groups stayed behind.
        Review.objects.filter(project=project, chosen_at=None).update(chosen_at=now, stopped_at=now)
        withdraw(
            ReleaseFile.objects.filter(release__project=project, withdrawn_at=None, chunks=None, size__gt=0),
            Withdrawal.LEFT_BEHIND,
        )
    for batch in batches(list(ReviewedGroup.objects.of(project).complete().values_list("task", flat=True))):
        with transaction():
            work_out(project.pk, batch)
