"""Whoever has opened a topic's predictions is not asked the pairs that check them."""

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotation.core.eligibility import (
    judge_ids,
    judges_of,
    meant_for,
    new_to,
    opened_topics,
    openers_by_topic,
    people_by_topic,
)
from annotation.core.reservations import release
from annotation.core.rule import Rule
from annotation.core.settling import settle
from annotation.models import (
    Annotator,
    Assignment,
    CheckedPair,
    Finish,
    KeptPair,
    OpenedPredictions,
    PairQuerySet,
    Sighting,
    Task,
)
from common.columns import as_subquery
from corpora.models import Project


def bar_from_checks(annotator: Annotator) -> None:
    """They give up those that they hold, and their votes on the others stay. Call with the project's lock."""
    opened = Q(pair__topic__in=opened_topics(annotator))
    sampled = CheckedPair.objects.filter(opened, precision_check__project=annotator.project_id)
    found = KeptPair.objects.filter(
        opened, task__project=annotator.project_id, task__drawn__checks_model=True
    )
    _bar(annotator, [pk for rows in (sampled, found) for pk in rows.values_list("pair", flat=True)])
    held = annotator.task_slots.held().filter(task__topic__in=opened_topics(annotator))
    held.filter(task__drawn__checks_model=True).update(expires_at=timezone.now())


def bar_all_from_checks(project_id: int) -> None:
    for annotator in Annotator.objects.filter(
        project=project_id, opened_predictions__isnull=False
    ).distinct():
        bar_from_checks(annotator)


def bar_from_kept(task: Task) -> None:
    """For a task whose pairs have just been kept. Call with the project's lock."""
    if task.recall_check_id and task.drawn.checks_model:
        for annotator in Annotator.objects.filter(opened_predictions__topic=task.topic_id):
            _bar(annotator, list(task.kept_pairs.values_list("pair", flat=True)))


def _bar(annotator: Annotator, checked: list[int]) -> None:
    bars = [Sighting(pair_id=pk, annotator=annotator, of_predictions=True) for pk in checked]
    if bars:
        Sighting.objects.bulk_create(bars, ignore_conflicts=True)
        release(annotator.project_id, annotator.assignments.reserved().filter(pair__in=checked))


def lift_bars(project_id: int, pair_ids: list[int]) -> None:
    """Lets everyone judge an abandoned check's pairs, which could otherwise wait for ever.

    Call with the project's lock held.
    """
    Sighting.objects.filter(pair__in=as_subquery(pair_ids), of_predictions=True).delete()
    # A pair may be in another check too.
    bar_all_from_checks(project_id)
    settle(project_id, pair_ids)


def topics_not_blind(project: Project) -> set[int]:
    """Where too few are left to judge a check, or where a judgment made after opening could come to count."""
    judges, given, openers = judge_ids(project), people_by_topic(project), openers_by_topic(project)
    needed, short_handed = Rule.of(project).people, set[int]()
    for topic_id, barred in openers.items():
        people = judges & given.get(topic_id, judges)
        if people & barred and len(people - barred) < needed:
            short_handed.add(topic_id)
    return short_handed | _judged_since_opening(project) if openers else set()


def _judged_since_opening(project: Project) -> set[int]:
    def opened_before(annotator: str, topic: str, time: str) -> Exists:
        same = OpenedPredictions.objects.filter(annotator=OuterRef(annotator), topic=OuterRef(topic))
        return Exists(same.filter(created_at__lte=OuterRef(time)))

    votes = Assignment.objects.voted().filter(
        opened_before("annotator", "pair__topic", "vote__created_at"), pair__in=project.pairs.open().begun()
    )
    submissions = Finish.objects.filter(
        opened_before("comparison__annotator", "comparison__a__topic", "created_at"),
        pk__in=project.comparisons.submitted().values("finish"),
    )
    return {
        *votes.values_list("pair__topic", flat=True),
        *submissions.values_list("comparison__a__topic", flat=True),
    }


def count_stranded(project: Project, pairs: PairQuerySet) -> int:
    """How many of these need more votes than the present judges may still give."""
    free = dict(pairs.with_room().values_list("pk", "free_slots"))
    for judge in judges_of(project):
        for pk in pairs.with_room().filter(new_to(judge), meant_for(judge)).values_list("pk", flat=True):
            free[pk] = free.get(pk, 0) - 1
    return sum(left > 0 for left in free.values())
