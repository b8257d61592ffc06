"""Accepting passages that are the same word for word, without votes. They stay out of agreement."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, product

import numpy as np
from django.utils.translation import gettext as _

from aligner.identical import plain_form
from aligner.scope import UNPAIRED, count_group_pairs, pairing_groups
from aligner.topics import Topic
from annotation.candidates.ranking.arrays import load_topic
from annotation.core.pairs import add_pairs, check_room
from annotation.core.verdicts import accept_as_identical
from annotation.models import Pair, Ranking
from common.columns import columns
from common.transactions import batches
from corpora.models import Project
from jobs.claims import Claim

_AT_ONCE = 200


def accept_identical(claim: Claim, ranking: Ranking, author_id: int) -> None:
    claim.report(0.95, _("Accepting identical passages"))
    accept_pairs(claim, ranking.project, _of_ranking(ranking), author_id)


def _of_ranking(ranking: Ranking) -> Iterator[Pair]:
    for topic_id in list(ranking.topics.values_list("topic", flat=True)):
        topic, ids = load_topic(ranking.project, topic_id)
        groups = pairing_groups(topic, ranking.scope, ranking.min_words)
        yield from identical_pairs(ranking.project, topic_id, topic, ids, groups)


def accept_pairs(claim: Claim, project: Project, identical: Iterable[Pair], author_id: int) -> None:
    """A pair that somebody has begun is left to its votes."""
    for batch in batches(identical, _AT_ONCE):
        with claim.holding():
            check_room(project, len(batch))
            accept_as_identical(Pair.objects.filter(pk__in=add_pairs(project, batch).values()), author_id)


def identical_pairs(
    project: Project, topic_id: int, topic: Topic, segment_ids: np.ndarray, groups: np.ndarray
) -> Iterator[Pair]:
    """Unsaved, and less those that are complete. `groups` are the topic's `pairing_groups`."""
    copies = defaultdict(list)
    for index, text in enumerate(topic.texts):
        if groups[index] != UNPAIRED:
            copies[plain_form(text)].append(index)
    repeated = [indexes for indexes in copies.values() if len(indexes) > 1]
    if not repeated:
        return
    complete = set(map(tuple, columns(Pair.objects.complete().filter(topic=topic_id), "a", "b").T.tolist()))
    count = sum(count_group_pairs(groups[indexes]) for indexes in repeated) - len(complete)
    # One line that is repeated very often is refused before any of its pairs is stored.
    if count > _AT_ONCE:
        check_room(project, count)
    for indexes in repeated:
        by_group = defaultdict(list)
        for index in indexes:
            by_group[groups[index]].append(int(segment_ids[index]))
        for one, other in combinations(by_group.values(), 2):
            for a, b in map(sorted, product(one, other)):
                if (a, b) not in complete:
                    yield Pair(project=project, topic_id=topic_id, a_id=a, b_id=b, position=0)
