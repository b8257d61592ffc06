"""Comparing the review's groups in some topics with those that the links make today."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import count
from typing import Any

from django.db.models import Exists, F, Max, OuterRef, QuerySet
from django.utils import timezone

from annotation.candidates.automatic.versions import current_version
from annotation.core.answers import ask_again, settle_tasks
from annotation.core.objections import IS_PENDING
from annotation.models import (
    Answer,
    AutomaticVersion,
    Objection,
    Review,
    ReviewedGroup,
    ReviewScope,
    Task,
    TaskSlot,
)
from annotation.reports.groups.gathering import AUTOMATIC, IDENTICAL, Group, gatherings
from common.columns import as_subquery
from common.transactions import upsert
from corpora.models import Segment

# A group's links, which make it what it is.
Key = frozenset[tuple[int, int]]
_FOLLOWED = ("is_automatic", "in_sample", "wanted", "on_hold", "outdated_at")


def key_of(group: Group) -> Key:
    return frozenset((link.a, link.b) for link in group.links)


def stored_key(links: list[list[int]]) -> Key:
    return frozenset((a, b) for a, b in links)


def is_in_scope(review: Review, group: Group) -> bool:
    """Identical passages have nothing to review."""
    return group.made_by != IDENTICAL and review.groups in (group.made_by, ReviewScope.BOTH)


def version_for(review: Review) -> AutomaticVersion | None:
    """The automatic alignment, if the review has or wants any of its groups."""
    version = current_version(review.project)
    stored = ReviewedGroup.objects.filter(task__review=review, is_automatic=True)
    return version if version and (review.groups != ReviewScope.VERIFIED or stored.exists()) else None


def todays_groups(review: Review, topic_ids: Collection[int] | None) -> Iterator[tuple[Group, bool]]:
    """Each with whether this review sees it, as a settled group may also be a part of an automatic one."""
    project, with_automatic = review.project, review.groups != ReviewScope.VERIFIED
    for gathering in gatherings(project, project.pairs.complete(), topic_ids, version_for(review)):
        found = []
        for pair in gathering.document_pairs():
            seen = gathering.groups(pair, with_automatic=with_automatic)
            found += [(group, True) for group in seen]
            if pair.automatic:
                others, known = gathering.groups(pair, with_automatic=not with_automatic), set(seen)
                found += [(group, False) for group in others if group not in known]
        copies = _copies([group for group, _is_seen in found])
        yield from (each for each in found if each[0] not in copies)


def _copies(groups: list[Group]) -> set[Group]:
    """Whoever linked them, they have no edits, and would only raise the agreement."""
    ids = [pk for group in groups for pk in (*group.a, *group.b)]
    text = dict(Segment.objects.filter(pk__in=as_subquery(ids)).values_list("pk", "text"))
    return {each for each in groups if list(map(text.get, each.a)) == list(map(text.get, each.b))}


def regroup(review: Review, topic_ids: list[int], drawn: Mapping[Key, int] | None = None) -> None:
    """`drawn` has the groups that join the sample, with their places. Call with the project's lock held."""
    review.changed_topics.remove(*topic_ids)
    rows = _Rows(review, topic_ids, drawn or {})
    rows.follow_links()
    rows.hold_those_in_question()
    rows.store()
    _overrule_objections(review, topic_ids)


class _Rows:
    def __init__(self, review: Review, topic_ids: list[int], drawn: Mapping[Key, int]) -> None:
        self._review, self._topic_ids, self._drawn = review, topic_ids, drawn
        self._stored = ReviewedGroup.objects.filter(task__review=review, task__topic__in=topic_ids)
        rows = self._stored.select_related("task").annotate(document=F("task__passage__document"))
        self._rows: dict[Key, ReviewedGroup] = {}
        self._documents: dict[Key, frozenset[int]] = {}
        for row in rows:
            key = stored_key(row.links)
            self._rows[key], self._documents[key] = row, frozenset((row.document, row.other_document_id))
        self._before = {key: _state(row) for key, row in self._rows.items()}
        self._were_outdated = [row for row in self._rows.values() if row.outdated_at]
        self._begun = set(self._stored.begun().values_list("task", flat=True))
        self._places = count(review.tasks.aggregate(last=Max("position", default=0))["last"] + 1)

    def follow_links(self) -> None:
        today = {
            key_of(group): (group, is_seen) for group, is_seen in todays_groups(self._review, self._topic_ids)
        }
        outdated = defaultdict(list)
        for key, row in self._rows.items():
            row.outdated_at = None if key in today else row.outdated_at or timezone.now()
            for segment in (*row.a, *row.b) if row.outdated_at else ():
                outdated[segment, self._documents[key]].append(row)
        for key, (group, is_seen) in today.items():
            self._documents[key] = documents = frozenset(group.documents)
            forerunners = [row for pk in (*group.a, *group.b) for row in outdated.get((pk, documents), ())]
            self._follow(key, group, forerunners if is_seen else [], is_seen=is_seen)

    def _follow(self, key: Key, group: Group, forerunners: list[ReviewedGroup], *, is_seen: bool) -> None:
        """A group takes the place of the outdated ones with which it shares a segment."""
        row = self._rows.get(key)
        kin = [*forerunners, *filter(None, [row])] if group.made_by != IDENTICAL else []
        in_sample = key in self._drawn or any(each.in_sample for each in kin)
        is_one_of_all = self._review.sample is None and is_seen and is_in_scope(self._review, group)
        wanted = in_sample or is_one_of_all or any(each.task_id in self._begun for each in kin)
        if row is None and wanted:
            places = [each.task.position for each in forerunners]
            row = self._rows[key] = self._new(group, min(places or [next(self._places)]))
        if row is not None:
            row.in_sample, row.wanted, row.is_automatic = in_sample, wanted, group.made_by == AUTOMATIC
            row.task.position = self._drawn.get(key, row.task.position)

    def _new(self, group: Group, position: int) -> ReviewedGroup:
        task = Task(
            project_id=self._review.project_id,
            topic_id=group.topic,
            review=self._review,
            passage_id=group.a[0],
            size=0,
            position=position,
            answers_needed=self._review.reviewers,
        )
        links = [[link.a, link.b] for link in group.links]
        return ReviewedGroup(
            task=task, other_document_id=group.documents[1], a=[*group.a], b=[*group.b], links=links
        )

    def hold_those_in_question(self) -> None:
        """A group that shares a segment with a link in question is not asked until that link is settled."""
        pending = _objections(self._review, self._topic_ids).filter(IS_PENDING)
        links = pending.values_list("pair__a", "pair__b", "pair__a__document", "pair__b__document")
        touched = {(segment, frozenset(link[2:])) for link in links for segment in link[:2]}
        for key, row in self._rows.items():
            row.on_hold = any((pk, self._documents[key]) in touched for pk in (*row.a, *row.b))

    def store(self) -> None:
        new = [row for key, row in self._rows.items() if key not in self._before]
        changed = [self._rows[key] for key, state in self._before.items() if _state(self._rows[key]) != state]
        Task.objects.bulk_create(row.task for row in new)
        ReviewedGroup.objects.bulk_create(new)
        upsert(changed, _FOLLOWED)
        upsert([row.task for row in changed], ["position"])
        # An objection that came while its group was outdated takes effect now.
        settle_tasks(row.task for row in self._were_outdated if not row.outdated_at)
        unused = [
            row.task_id
            for row in self._rows.values()
            if not row.in_sample and (row.outdated_at or not row.wanted)
        ]
        Task.objects.filter(pk__in=as_subquery(unused), slots=None, answers=None).only("pk").delete()


def _state(row: ReviewedGroup) -> list[Any]:
    return [*(getattr(row, name) for name in _FOLLOWED), row.task.position]


def _objections(review: Review, topic_ids: list[int]) -> QuerySet[Objection]:
    return Objection.objects.filter(answer__task__review=review, answer__task__topic__in=topic_ids)


def _overrule_objections(review: Review, topic_ids: list[int]) -> None:
    """Where every link of a group has been confirmed, whoever called it wrong is asked again."""
    objections = _objections(review, topic_ids).filter(overruled=False, answer__task__group__outdated_at=None)
    pending = Objection.objects.filter(IS_PENDING, answer=OuterRef("pk"))
    heard = Answer.objects.filter(~Exists(pending), pk__in=objections.values("answer"))
    if answer_ids := list(heard.values_list("pk", flat=True)):
        Objection.objects.filter(answer__in=answer_ids).update(overruled=True)
        ask_again(TaskSlot.objects.filter(answer__in=answer_ids))
