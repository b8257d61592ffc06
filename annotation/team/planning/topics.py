"""Giving topics to people, and the order in which they are worked."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Max
from django.utils.translation import gettext as _

from annotation.core.eligibility import in_turn, judge_ids, judges_of, people_by_topic
from annotation.core.reservations import release_unless_meant_for
from annotation.core.rule import Rule
from annotation.models import Allotment, Annotator
from common.errors import InputError
from corpora.models import Project, Topic
from corpora.projects import lock_project


@dataclass(frozen=True)
class TopicStanding:
    id: int
    name: str
    # The ids of those it is given to. With none, it is everyone's.
    annotators: list[int]
    pairs: int
    complete: int
    # It is given to fewer people who still judge than its open pairs need votes.
    short_handed: bool


def topic_progress(project: Project, topics: list[Topic]) -> list[TopicStanding]:
    people, judges = people_by_topic(project), judge_ids(project)
    counted = project.pairs.values_list("topic")
    counts = {pk: rest for pk, *rest in counted.annotate(all=Count("*"), complete=Count("completed_at"))}
    needed = dict(project.pairs.with_room().values_list("topic").annotate(Max("votes_needed")))
    progress = []
    for topic in topics:
        given, (pairs, complete) = people.get(topic.pk, set()), counts.get(topic.pk, (0, 0))
        short = bool(given) and len(given & judges) < needed.get(topic.pk, 0)
        progress.append(TopicStanding(topic.pk, topic.name, sorted(given), pairs, complete, short))
    return progress


@transaction.atomic
def give_topics(*, project: Project, people: dict[int, Collection[int]]) -> None:
    """`people` has annotators' ids by topic. An empty list makes the topic everyone's again."""
    lock_project(project.pk)
    _require_topics(project, people)
    judges = judges_of(project)
    _require_judges(judges, {pk for ids in people.values() for pk in ids})
    Allotment.objects.filter(topic__in=people).delete()
    Allotment.objects.bulk_create(
        Allotment(topic_id=topic_id, annotator_id=pk) for topic_id, ids in people.items() for pk in set(ids)
    )
    for judge in judges:
        release_unless_meant_for(judge)


@transaction.atomic
def share_out_topics(*, project: Project, among: Collection[int]) -> None:
    """Gives each unfinished topic to as many people as a pair needs, evening out their open pairs."""
    lock_project(project.pk)
    _require_judges(judges_of(project), among)
    size = Rule.of(project).people
    if len(set(among)) < size:
        raise InputError(_("Choose at least %d people, as a pair needs that many votes.") % size)
    load = dict.fromkeys(sorted(among), 0)
    together: dict[tuple[int, int], int] = defaultdict(int)
    people: dict[int, Collection[int]] = {}
    sizes = project.pairs.open().values_list("topic").annotate(size=Count("pk"))
    for topic_id, pairs in sizes.order_by("-size", "topic"):
        team: list[int] = []
        for _place in range(size):
            # Of those with equal loads, partners rotate, so that agreement links everyone with everyone.
            ranked = [
                (load[pk], sum(together[pk, mate] for mate in team), pk) for pk in load if pk not in team
            ]
            team.append(min(ranked)[2])
        for pk in team:
            load[pk] += pairs
            for mate in team:
                together[pk, mate] += 1
        people[topic_id] = team
    if not people:
        raise InputError(_("There are no open pairs to share out. Add pairs to the queue first."))
    give_topics(project=project, people=people)


@transaction.atomic
def order_topics(*, project: Project, one_at_a_time: bool, first: Sequence[int] = ()) -> None:
    """`first` go to the front, in that order."""
    lock_project(project.pk)
    _require_topics(project, first)
    project.topics_in_turn = one_at_a_time
    project.save(update_fields=["topics_in_turn"])
    if first:
        front = in_turn(project.topics.all()).values_list("turn", flat=True)[0] - len(first)
        moved = [Topic(pk=pk, turn=turn) for turn, pk in enumerate(dict.fromkeys(first), front)]
        Topic.objects.bulk_update(moved, ["turn"], batch_size=200)


def _require_topics(project: Project, topic_ids: Collection[int]) -> None:
    if not set(topic_ids) <= set(project.topics.values_list("pk", flat=True)):
        raise InputError(_("This project has no such topic. A lead may have deleted its documents."))


def _require_judges(judges: list[Annotator], annotator_ids: Collection[int]) -> None:
    if not set(annotator_ids) <= {judge.pk for judge in judges}:
        raise InputError(_("Topics can be given only to members who judge pairs."))
