"""How far the review has come. Nothing here tells of an answer."""

from dataclasses import dataclass
from typing import Annotated

from django.db.models import Avg, Count, Exists, OuterRef, Q, Sum

from annotation.core.eligibility import judges_of
from annotation.core.objections import IS_PENDING
from annotation.core.tasks import groups_for
from annotation.labels import DISPUTED
from annotation.models import Objection, Review, ReviewedGroup, TaskSlot

# Longer than this was a break.
LONGEST_ANSWER_MS = 15 * 60_000
_IS_TIMED = Q(answer__duration_ms__lte=LONGEST_ANSWER_MS)


@dataclass(frozen=True)
class Reviewer:
    id: int
    name: str
    answers: int
    set_aside: int
    seconds_per_group: Annotated[float | None, "Their mean, without breaks."]


@dataclass(frozen=True)
class ReviewProgress:
    groups: Annotated[int, "Those that the review wants, as the links stand today."]
    complete: int
    in_sample: Annotated[int, "The other groups had been begun before it was drawn."]
    complete_in_sample: int
    in_question: Annotated[int, "Links of groups that were called wrong, which wait for votes or a verdict."]
    in_dispute: Annotated[int, "Those of them that wait for a verdict."]
    outdated: Annotated[int, "Groups that have answers, and whose links have changed since."]
    answers_to_go: int
    seconds_to_go: Annotated[float | None, "At the team's pace."]
    is_stuck: Annotated[bool, "Groups are open, and none can be put to anyone who is here."]
    reviewers: list[Reviewer]


def progress_of(review: Review) -> ReviewProgress:
    slots, open_tasks = TaskSlot.objects.filter(task__review=review), review.tasks.to_review()
    answers = slots.counted().filter(answer__is_objection=False)
    groups, is_wanted = ReviewedGroup.objects.filter(task__review=review), Q(wanted=True, outdated_at=None)
    counts = groups.aggregate(
        groups=Count("pk", filter=is_wanted),
        complete=Count("pk", filter=is_wanted & Q(task__completed_at__isnull=False)),
        sampled=Count("pk", filter=is_wanted & Q(in_sample=True)),
        complete_in_sample=Count(
            "pk", filter=is_wanted & Q(in_sample=True, task__completed_at__isnull=False)
        ),
        outdated=Count(
            "pk", filter=Q(outdated_at__isnull=False) & Q(Exists(answers.filter(task=OuterRef("task"))))
        ),
    )
    needed = open_tasks.aggregate(needed=Sum("answers_needed", default=0))["needed"]
    to_go, people = needed - answers.filter(task__in=open_tasks).count(), _reviewers(review)
    paces = [
        (each.seconds_per_group, each.answers) for each in people if each.seconds_per_group and each.answers
    ]
    pace = (
        sum(seconds * count for seconds, count in paces) / sum(count for _s, count in paces)
        if paces
        else None
    )
    anyone = (groups_for(judge, unopened_too=True).exists() for judge in judges_of(review.project))
    pending = Objection.objects.filter(IS_PENDING, answer__task__review=review)
    return ReviewProgress(
        in_sample=counts.pop("sampled"),
        **counts,
        **pending.aggregate(
            in_question=Count("pair", distinct=True),
            in_dispute=Count("pair", distinct=True, filter=Q(pair__outcome=DISPUTED)),
        ),
        answers_to_go=to_go,
        seconds_to_go=pace and pace * to_go,
        is_stuck=to_go > 0 and not any(anyone),
        reviewers=people,
    )


def _reviewers(review: Review) -> list[Reviewer]:
    slots = TaskSlot.objects.filter(task__review=review, answer__is_objection=False)
    rows = slots.values_list("annotator", "annotator__name").annotate(
        counted=Count("pk", filter=Q(excluded=False)),
        aside=Count("pk", filter=Q(excluded=True)),
        ms=Avg("answer__duration_ms", filter=_IS_TIMED),
    )
    people = [Reviewer(pk, name, counted, aside, ms and ms / 1000) for pk, name, counted, aside, ms in rows]
    return sorted(people, key=lambda each: each.name)


def seconds_spent(review: Review) -> float:
    """On the answers that count. One that was not timed counts at its author's pace."""
    return sum(each.answers * (each.seconds_per_group or 0) for each in _reviewers(review))
