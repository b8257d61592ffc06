"""What a ranking covered, and whether the corpus has changed since."""

from datetime import datetime
from functools import cached_property

import numpy as np
from django.db.models import Count
from django.utils.translation import gettext as _

from annotation.candidates.ranking.changes import added_since, has_changed
from annotation.candidates.ranking.sampling import require_every_topic
from annotation.models import PairQuerySet, Ranking
from common.columns import MISSING, columns, looked_up, pair_keys
from common.errors import Refused
from corpora.models import Project, Scope


def ranking_to_check(project: Project) -> Ranking:
    ranking = project.rankings.current()
    if ranking is None or has_changed(ranking, ranking.scored_at):
        raise Refused(_("Rank the pairs first, so that the sample covers every document."), "not_ranked")
    require_every_topic(ranking)
    return ranking


class Reach:
    """The pairs that a ranking could have proposed at some moment: recall is about no others."""

    def __init__(self, ranking: Ranking, as_of: datetime) -> None:
        later_documents, later_segments = added_since(ranking.project, as_of)
        segments = ranking.project.segments.filter(content_words__gte=ranking.min_words)
        segments = segments.exclude(document__in=later_documents)
        # Where no id is named, the segments are counted from an index alone.
        self._segments = segments.exclude(pk__in=later_segments) if later_segments.exists() else segments
        self._project, self._scope = ranking.project, ranking.scope

    def _groups_of(self, ids: np.ndarray, documents: np.ndarray) -> np.ndarray:
        """Two segments of one group make no pair."""
        if self._scope == Scope.CROSS_SIDE:
            return looked_up(documents, *_numbered_sides(self._project))
        return documents if self._scope == Scope.CROSS_DOCUMENT else ids

    @cached_property
    def _groups_by_id(self) -> tuple[np.ndarray, np.ndarray]:
        ids, documents = columns(self._segments, "pk", "document")
        return ids, self._groups_of(ids, documents)

    def count_all(self) -> int:
        sizes = dict(self._segments.values_list("document").annotate(Count("content_words")))
        documents = np.repeat(np.fromiter(sizes, np.int64), np.fromiter(sizes.values(), np.int64))
        topics = looked_up(documents, *columns(self._project.documents.all(), "pk", "topic"))
        groups = self._groups_of(np.arange(len(documents)), documents)
        paired = groups != MISSING
        return _pairs_within(topics[paired]) - _pairs_within(pair_keys(topics[paired], groups[paired]))

    def count(self, pairs: PairQuerySet) -> int:
        return len(self.ids(pairs))

    def ids(self, pairs: PairQuerySet) -> np.ndarray:
        ids, a, b = columns(pairs, "pk", "a", "b")
        return ids[self.holds(a, b)]

    def holds(self, a_ids: np.ndarray, b_ids: np.ndarray) -> np.ndarray:
        if not len(a_ids):
            return np.zeros(0, bool)
        a, b = (looked_up(ids, *self._groups_by_id) for ids in (a_ids, b_ids))
        return (a != MISSING) & (b != MISSING) & (a != b)


def _pairs_within(groups: np.ndarray) -> int:
    sizes = np.unique(groups, return_counts=True)[1]
    return int((sizes * (sizes - 1)).sum()) // 2


def _numbered_sides(project: Project) -> tuple[np.ndarray, np.ndarray]:
    """The documents that have a side, and a number for each one's."""
    sides = dict(project.documents.exclude(side="").values_list("pk", "side"))
    numbers = {side: number for number, side in enumerate(set(sides.values()))}
    return np.fromiter(sides, np.int64), np.fromiter(map(numbers.get, sides.values()), np.int64)
