"""The refit: it puts the model's best pairs in the places at the front of the queue that nobody has begun.

The queue is filled to its whole length beforehand, so annotators never wait for a refit or run dry.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from django.db.models import Count
from django.utils.translation import gettext as _

from aligner.adaptive import NO_GROUP, Learner, model_name
from aligner.pools import Ranking as RankedPairs
from aligner.reading_order import reading_order
from annotation.candidates.automatic.teaching import Teacher
from annotation.candidates.ranking.arrays import retired_ids
from annotation.candidates.ranking.pools import Numbering, load_pools
from annotation.candidates.ranking.refits import interval_of, kept_places, learning_places, refits_of
from annotation.candidates.screened import screened_pairs
from annotation.core.eligibility import in_turn, people_by_topic
from annotation.core.pair_ids import Ends, ids_of
from annotation.core.pairs import add_pairs, reorder, withdraw
from annotation.models import Pair, PairQuerySet, Ranking, SettledBy
from common.columns import as_subquery
from common.transactions import snapshot
from corpora.models import Project
from corpora.projects import lock_project
from jobs.claims import Claim

# Enough to last until the next refit, even if that is slow to come.
_LEAST_PLACES = 150
_MOST_PLACES = 10_000
# An annotator's page fetches about this many pairs at a time.
_LEAST_WINDOW = 8
_MOST_WINDOW = 50


def refit(claim: Claim, project_id: int) -> None:
    ranking = Ranking.objects.filter(project=project_id).select_related("project").current()
    if ranking is None or not ranking.learns:
        return
    project = ranking.project
    claim.report(0, _("Learning from the votes"))
    with snapshot():
        pools, numbering = load_pools(ranking)
        teacher = Teacher(project, pools, numbering) if ranking.teaches else None
        labels = (
            teacher.labels
            if teacher
            else numbering.labels(project.pairs.exclude(settled_by=SettledBy.IDENTICAL))
        )
        taken = project.pairs.exclude(pk__in=learning_places(project))
        asked = numbering.pairs(taken.values_list("a", "b"))
        asked += numbering.touching(pools, retired_ids(project))
        interval = interval_of(ranking, len(labels))
        stretches, size = _stretches(project, min(max(_LEAST_PLACES, 2 * interval), _MOST_PLACES))
        screened = None if teacher else numbering.screened(screened_pairs(project))
        kept = numbering.pairs(kept_places(project).values_list("a", "b"))
    stretch_of = {topic_id: number for number, topics in enumerate(stretches) for topic_id in topics}
    groups = [stretch_of.get(topic_id, NO_GROUP) for topic_id in numbering.topic_ids]
    if teacher:
        best, method, best_kept = teacher.best(asked, size, groups), teacher.method, RankedPairs.none()
    else:
        learner = Learner(pools, screened=screened)
        best, method = learner.rank(labels, asked, size, groups=groups), model_name(labels)
        best_kept = learner.rank(labels, limit=size, among=kept) if len(kept) else RankedPairs.none()
    proposals = defaultdict(list)
    for pair in _proposals(project, numbering, best, method):
        proposals[stretch_of[pair.topic_id]].append(pair)
    window = min(max(interval, _LEAST_WINDOW), _MOST_WINDOW)
    with claim.publishing():
        lock_project(project.pk)
        if len(best_kept):
            _put_first(project, [(a, b) for _topic, a, b in numbering.ids(best_kept)], window)
        for number, pairs in proposals.items():
            places = learning_places(project).filter(topic__in=as_subquery(stretches[number]))
            _replace_front(project, places, pairs, window)
        Ranking.objects.filter(pk=ranking.pk).update(refit_labels=len(labels))
        refits_of(project).filter(pk__lt=claim.job.pk).delete()


def _stretches(project: Project, places: int) -> tuple[list[list[int]], int]:
    """The sets of topics that are reordered together, and how many places of each.

    Only topics that go to the same people trade places, and none do where they are worked in turn. So
    nobody's work runs out early, and a topic that is done stays done.
    """
    people, by_team = people_by_topic(project), defaultdict(list)
    for topic_id in in_turn(project.topics.all()).values_list("pk", flat=True):
        by_team[frozenset(people.get(topic_id, ()))].append(topic_id)
    size = max(places // max(len(by_team), 1), _LEAST_PLACES)
    if not project.topics_in_turn:
        return list(by_team.values()), size
    waiting = dict(learning_places(project).values_list("topic").annotate(Count("pk")))
    next_in_turn = []
    for topics in by_team.values():
        ahead = accumulate((waiting.get(pk, 0) for pk in topics), initial=0)
        next_in_turn += [
            [pk] for pk, before in zip(topics, ahead, strict=False) if pk in waiting and before < size
        ]
    return next_in_turn, size


def _proposals(project: Project, numbering: Numbering, best: RankedPairs, model: str) -> Iterator[Pair]:
    scored = zip(numbering.ids(best), best.score.tolist(), strict=True)
    for rank, ((topic_id, a, b), score) in enumerate(scored, 1):
        yield Pair(project=project, topic_id=topic_id, a_id=a, b_id=b, method=model, score=score, rank=rank)


def _put_first(project: Project, best: list[Ends], window: int) -> None:
    """Kept pairs trade places with each other, so none leaves the queue."""
    stored = {pair.ends: pair for pair in kept_places(project).filter(pk__in=ids_of(best).values())}
    _replace_front(project, kept_places(project), [stored[ends] for ends in best if ends in stored], window)


def _replace_front(project: Project, places: PairQuerySet, proposals: list[Pair], window: int) -> None:
    """The queue keeps its length, and a pair that stays in it keeps its row."""
    front = list(places.order_by("position")[: len(proposals)])
    best = _still_open(project, places, proposals)[: len(front)]
    front = front[: len(best)]
    front_ids, best_ids = {pair.pk for pair in front}, {pair.pk for pair in best}
    # A proposal may stand further back already; a pair that it displaces takes that place.
    vacated = list(places.filter(pk__in=best_ids - front_ids - {None}).order_by("position"))
    displaced = [pair for pair in front if pair.pk not in best_ids]
    order = reading_order([pair.a_id for pair in best], [pair.b_id for pair in best], window=window)
    moved = [best[index] for index in order] + displaced[: len(vacated)]
    for pair, place in zip(
        moved, [(each.position, each.serial, each.selection_id) for each in front + vacated], strict=True
    ):
        pair.position, pair.serial, pair.selection_id = place
    withdraw(Pair.objects.filter(pk__in=[pair.pk for pair in displaced[len(vacated) :]]))
    reorder([pair for pair in moved if pair.pk])
    add_pairs(project, [pair for pair in moved if not pair.pk])


def _still_open(project: Project, places: PairQuerySet, proposals: list[Pair]) -> list[Pair]:
    """Those that were not begun or removed during the fit. One that is stored already gets its id."""
    ids = ids_of([pair.ends for pair in proposals])
    free = {None, *places.filter(pk__in=ids.values()).values_list("pk", flat=True)}
    ends = {end for pair in proposals for end in pair.ends}
    current = set(project.segments.filter(pk__in=ends, retired=False).values_list("pk", flat=True))
    for pair in proposals:
        pair.pk = ids.get(pair.ends)
    return [pair for pair in proposals if pair.pk in free and current.issuperset(pair.ends)]
