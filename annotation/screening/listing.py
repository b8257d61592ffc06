"""The job that turns a screening's pairs into tasks. It leaves out what was screened before."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext as _

from aligner.scope import pairing_groups
from aligner.screening_lists import candidate_lists
from aligner.shortlist import every_pair
from annotation.candidates.ranking.arrays import load_candidates, load_topic
from annotation.candidates.screened import screened_pairs
from annotation.models import (
    MOST_CANDIDATES,
    ListOrder,
    Ranking,
    Screening,
    Task,
    TopicCandidates,
)
from common.columns import MISSING, looked_up, pair_keys
from common.errors import InputError, Refused
from common.transactions import batches, snapshot
from corpora.models import Project
from corpora.projects import lock_project
from jobs.claims import Claim

JOB_KIND = "screening"
MAX_PAIRS = 2_000_000


class _TopicPairs(NamedTuple):
    topic_id: int
    # In reading order. `a` and `b` are places in it.
    segment_ids: np.ndarray
    a: np.ndarray
    b: np.ndarray
    scores: np.ndarray

    def only(self, kept: np.ndarray) -> "_TopicPairs":
        return self._replace(a=self.a[kept], b=self.b[kept], scores=self.scores[kept])


def list_pairs(claim: Claim, screening_id: int) -> None:
    screening = Screening.objects.select_related("project", "ranking").get(pk=screening_id)
    project, ranking = screening.project, screening.ranking
    if screening.stopped_at:
        raise InputError(_("This screening was stopped."))
    # A job that is tried again did not come through `start_screening`.
    require_none_under_way(project)
    if ranking != project.rankings.current():
        raise InputError(_("The ranking for this screening failed or was replaced. Start it again."))
    if screening.best is None:
        require_few_enough(ranking.pairs_in_scope)
    claim.report(0, _("Choosing pairs"))
    with snapshot():
        tasks = _tasks(screening, _chosen(screening))
    if not tasks:
        raise InputError(ranking.why_empty or _("All of these pairs have been screened already."))
    with claim.holding():
        # An interrupted attempt may have stored some.
        screening.tasks.all().delete()
    for batch in batches(tasks, 500):
        with claim.holding():
            Task.objects.bulk_create(batch)
    with claim.publishing():
        lock_project(project.pk)
        Screening.objects.filter(pk=screening.pk).update(listed_at=timezone.now())


def require_none_under_way(project: Project) -> None:
    if project.tasks.unscreened().exists():
        raise Refused(_("A screening is under way. Let it finish, or stop it."), "screening_under_way")


def require_few_enough(pairs: int) -> None:
    if pairs > MAX_PAIRS:
        message = _(
            "These are %(pairs)s pairs, and a screening takes up to %(most)s. Screen the best of them."
        )
        raise Refused(message % {"pairs": f"{pairs:,}", "most": f"{MAX_PAIRS:,}"}, "too_many_pairs")


def _chosen(screening: Screening) -> list[_TopicPairs]:
    done, ranking = screened_pairs(screening.project), screening.ranking
    done_keys, topics = pair_keys(done["a"], done["b"]), []
    for stored in ranking.topics.order_by("topic__turn", "topic_id"):
        pairs = _candidates(ranking, stored, with_unranked=screening.best is None)
        keys = pair_keys(*np.sort([pairs.segment_ids[pairs.a], pairs.segment_ids[pairs.b]], axis=0))
        topics.append(pairs.only(np.flatnonzero(~np.isin(keys, done_keys))[: screening.best]))
    return topics if screening.best is None else list(_best(topics, screening.best))


def _candidates(ranking: Ranking, stored: TopicCandidates, *, with_unranked: bool) -> _TopicPairs:
    """Best first, unless those that the ranking left out are wanted too. They score 0."""
    topic, ids = load_topic(ranking.project, stored.topic_id)
    ranked = load_candidates(stored)
    if not with_unranked:
        a, b = (looked_up(ranked[end], ids, np.arange(len(ids))) for end in "ab")
        return _TopicPairs(stored.topic_id, ids, a, b, ranked["score"]).only((a != MISSING) & (b != MISSING))
    a, b = every_pair(topic, pairing_groups(topic, ranking.scope, ranking.min_words))
    keys = pair_keys(*np.sort([ids[a], ids[b]], axis=0))
    places = looked_up(keys, pair_keys(ranked["a"], ranked["b"]), np.arange(len(ranked)))
    return _TopicPairs(stored.topic_id, ids, a, b, np.append(ranked["score"], 0)[places])


def _best(topics: list[_TopicPairs], count: int) -> Iterator[_TopicPairs]:
    scores = np.concatenate([np.empty(0), *(each.scores for each in topics)])
    is_chosen = np.zeros(len(scores), bool)
    is_chosen[np.argsort(-scores, kind="stable")[:count]] = True
    ends = np.cumsum([len(each.a) for each in topics], dtype=np.int64)
    return (each.only(kept) for each, kept in zip(topics, np.split(is_chosen, ends), strict=False))


def _tasks(screening: Screening, topics: list[_TopicPairs]) -> list[Task]:
    best_first, scored = screening.order == ListOrder.BEST_FIRST, []
    for topic_id, ids, a, b, scores in topics:
        for passage, others, best in candidate_lists(a, b, MOST_CANDIDATES, scores if best_first else None):
            task = Task(project=screening.project, screening=screening, topic_id=topic_id, size=len(others))
            task.passage_id, task.candidates = int(ids[passage]), ids[others].tolist()
            scored.append((best, task))
    tasks = [task for _best, task in sorted(scored, key=lambda each: -each[0])]
    for position, task in enumerate(tasks, 1):
        task.position = position
    overlap = -(-len(tasks) * screening.overlap_percent // 100)
    for place in np.random.default_rng().choice(len(tasks), overlap, replace=False):
        tasks[place].answers_needed = 2
    return tasks
