"""Starting and stopping a review, and the job that chooses its groups."""

import heapq
from collections.abc import Iterator
from random import Random

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.candidates.automatic.versions import require_version
from annotation.core.answers import set_answers_aside, settle_tasks
from annotation.core.eligibility import judge_ids
from annotation.core.exposure import readers_of
from annotation.models import Annotator, Review, ReviewedGroup, ReviewScope, Task, TaskSlot
from annotation.reports.groups.gathering import Group
from annotation.review.following import Key, is_in_scope, key_of, regroup, stored_key, todays_groups
from annotation.review.regrouping import mark_all_topics, next_topics, review_of
from common.errors import Refused
from common.transactions import batches, snapshot
from corpora.models import Project
from corpora.projects import enqueue_in_turn, lock_project
from jobs.claims import Claim
from jobs.control import cancel

JOB_KIND = "review"
MOST_GROUPS = 100_000


@transaction.atomic
def start_review(*, project: Project, groups: str, sample: int | None, reviewers: int) -> Review:
    """Or changes it, and lets it go on if it was stopped. No answer is lost."""
    lock_project(project.pk)
    if not project.schemes.exists():
        raise Refused(_("Save a scheme first, as it has the review's questions."), "no_scheme")
    if groups != ReviewScope.VERIFIED:
        require_version(project)
    review, _is_new = Review.objects.get_or_create(project=project)
    if groups != review.groups or sample is None:
        ReviewedGroup.objects.of(project).filter(in_sample=True).update(in_sample=False)
    if review.job:
        cancel(review.job)
    review.job = enqueue_in_turn(project, JOB_KIND, _("Choose the groups to review"), review_id=review.pk)
    review.groups, review.sample, review.reviewers = groups, sample, reviewers
    review.stopped_at = review.chosen_at = None
    review.save()
    return review


@transaction.atomic
def stop_review(*, project: Project) -> None:
    """Nobody is given another group. An answer that is on its way still counts."""
    lock_project(project.pk)
    if not Review.objects.filter(project=project).update(stopped_at=timezone.now()):
        raise Refused(_("No review has been started."), "no_review")


@transaction.atomic
def set_review_aside(*, annotator: Annotator, undo: bool = False) -> int:
    """How many answers stop counting, or count again."""
    lock_project(annotator.project_id)
    return set_answers_aside(annotator, annotator.project.tasks.exclude(review=None), undo=undo)


def choose_groups(claim: Claim, review_id: int) -> None:
    review = review_of(Project.objects.get(review=review_id))
    assert review is not None
    claim.report(0, _("Finding the groups"))
    with snapshot():
        draw = _Draw(review)
        drawn = draw.new_groups()
    if review.sample is None and draw.entered > MOST_GROUPS:
        message = _("There are %(found)s groups, and a review takes %(most)s. Choose a random sample.")
        raise Refused(message % {"found": f"{draw.entered:,}", "most": f"{MOST_GROUPS:,}"}, "too_many_groups")
    with claim.holding():
        lock_project(review.project_id)
        draw.shorten_sample()
        mark_all_topics(review)
        for batch in batches(draw.topic_ids):
            review.changed_topics.add(*batch)
    report, total = claim.reporter(0.3, 0.9, _("Storing the groups")), review.changed_topics.count()
    while topic_ids := next_topics(review):
        with claim.holding():
            lock_project(review.project_id)
            regroup(review, topic_ids, drawn)
        report(max(1 - review.changed_topics.count() / total, 0))
    _ask_for_reviewers(claim, review)
    with claim.publishing():
        Review.objects.filter(pk=review.pk).update(chosen_at=timezone.now(), chosen_from=draw.entered)


class _Draw:
    """A sample grows by groups drawn from the rest, and shrinks from its end, so that it stays random."""

    def __init__(self, review: Review) -> None:
        self._review, self.entered, self.topic_ids = review, 0, set[int]()
        self._sample = ReviewedGroup.objects.of(review.project).filter(in_sample=True)

    def new_groups(self) -> dict[Key, int]:
        """The groups that join it, with their places in the order of work."""
        kept = set(map(stored_key, self._sample.up_to_date().values_list("links", flat=True)))
        more, random = max((self._review.sample or 0) - len(kept), 0), Random()
        # One more is drawn than is kept, as drawing none would not count the groups.
        lots = (each for each in self._entries() if key_of(each) not in kept)
        winners = heapq.nsmallest(more + 1, lots, key=lambda _group: random.random())[:more]
        self.topic_ids = {group.topic for group in winners}
        last = self._review.tasks.aggregate(last=Max("position", default=0))["last"]
        return {key_of(group): place for place, group in enumerate(winners, last + 1)}

    def _entries(self) -> Iterator[Group]:
        for group, is_seen in todays_groups(self._review, None):
            if is_seen and is_in_scope(self._review, group):
                self.entered += 1
                yield group

    def shorten_sample(self) -> None:
        size = self._review.sample
        places = self._sample.up_to_date().order_by("task__position").values_list("task__position", flat=True)
        for last in places[size - 1 : size] if size else ():
            self._sample.filter(task__position__gt=last).update(in_sample=False)


def _ask_for_reviewers(claim: Claim, review: Review) -> None:
    """A complete group is opened again only if it has no verdict, and enough people can still be asked."""
    others = review.tasks.exclude(answers_needed=review.reviewers)
    with claim.holding():
        lock_project(review.project_id)
        others.filter(answers=None).update(answers_needed=review.reviewers)
    for batch in batches(list(others.values_list("pk", flat=True)), 50):
        with claim.holding():
            lock_project(review.project_id)
            judges = judge_ids(review.project)
            tasks = [
                task
                for task in Task.objects.filter(pk__in=batch)
                if _can_take(task, review.reviewers, judges)
            ]
            for task in tasks:
                task.answers_needed = review.reviewers
                task.save(update_fields=["answers_needed"])
            settle_tasks(tasks)


def _can_take(task: Task, reviewers: int, judges: set[int]) -> bool:
    if task.completed_at is None or reviewers < task.answers_needed:
        return True
    answered = set(task.slots.counted().values_list("annotator", flat=True))
    barred = TaskSlot.objects.filter(task=task, excluded=True).values_list("annotator", flat=True)
    left = judges - answered - set(barred) - set(readers_of(task).values_list("pk", flat=True))
    return len(answered) + len(left) >= reviewers and not task.group.decided
