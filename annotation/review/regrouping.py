"""Keeping the review's groups in step with the links, which change under it.

Whatever may change a link only marks its topic. Whoever is about to read the review calls `catch_up` first.
"""

from typing import Any

from django.db import transaction
from django.db.models import Count, Max
from django.dispatch import receiver

from annotation.core.settling import results_changed
from annotation.models import Pair, Review
from annotation.review.following import regroup, version_for
from common.transactions import batches, let_others_write
from corpora.models import Project
from corpora.projects import lock_project

TOPICS_AT_ONCE = 50


@receiver(results_changed)
def mark_topics(project_id: int, pair_ids: list[int], **_signal: Any) -> None:
    if review := Review.objects.filter(project=project_id).only("pk").first():
        topics = Pair.with_retired.filter(pk__in=pair_ids).values_list("topic", flat=True)
        review.changed_topics.add(*set(topics))


def review_of(project: Project) -> Review | None:
    review = Review.objects.filter(project=project).first() if project.scheme_version else None
    if review:
        review.project = project
    return review


def catch_up(project: Project) -> Review | None:
    review = review_of(project)
    if review is None or review.chosen_at is None:
        return review
    if review.basis != _basis(review):
        with transaction.atomic():
            lock_project(project.pk)
            mark_all_topics(review)
    while review.chosen_at and review.changed_topics.exists():
        with transaction.atomic():
            lock_project(project.pk)
            review.refresh_from_db(fields=["groups", "sample", "reviewers", "chosen_at"])
            if review.chosen_at:
                regroup(review, next_topics(review))
        let_others_write()
    return review


def next_topics(review: Review) -> list[int]:
    return list(review.changed_topics.order_by("pk").values_list("pk", flat=True)[:TOPICS_AT_ONCE])


def mark_all_topics(review: Review) -> None:
    """Call with the project's lock held."""
    topics = review.tasks.values_list("topic") if review.sample else review.project.topics.values_list("pk")
    for batch in batches({pk for (pk,) in topics}):
        review.changed_topics.add(*batch)
    review.basis = _basis(review)
    review.save(update_fields=["basis"])


def _basis(review: Review) -> str:
    """What changes groups without settling a pair."""
    project, version = review.project, version_for(review)
    if version is None:
        return repr(project.sides)
    submitted = project.comparisons.submitted().aggregate(Count("pk"), Max("finish"))
    return repr((project.sides, version.number, project.recuts.count(), *submitted.values()))
