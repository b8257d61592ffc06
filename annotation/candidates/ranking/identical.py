"""Accepting passages that are the same word for word, without votes. They stay out of agreement."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from django.utils.translation import gettext as _

from aligner.identical import plain_form
from aligner.scope import UNPAIRED, count_group_pairs, pairing_groups
from annotation.candidates.ranking.arrays import load_topic
from annotation.core.pairs import add_pairs, check_room
from annotation.core.verdicts import accept_as_identical
from annotation.models import Pair, Ranking
from common.transactions import batches
from jobs.claims import Claim


def accept_identical(claim: Claim, ranking: Ranking, author_id: int) -> None:
    """A pair that somebody has begun is left to its votes."""
    project = ranking.project
    claim.report(0.95, _("Accepting identical passages"))
    for topic_id in ranking.topics.values_list("topic", flat=True):
        for ends in batches(_identical(ranking, topic_id), 100):
            new = [Pair(project=project, topic_id=topic_id, a_id=a, b_id=b, position=0) for a, b in ends]
            with claim.holding():
                accept_as_identical(Pair.objects.filter(pk__in=add_pairs(project, new).values()), author_id)


def _identical(ranking: Ranking, topic_id: int) -> Iterator[tuple[int, int]]:
    topic, segment_ids = load_topic(ranking.project, topic_id)
    groups = pairing_groups(topic, ranking.scope, ranking.min_words)
    copies = defaultdict(list)
    for index, text in enumerate(topic.texts):
        if groups[index] != UNPAIRED:
            copies[plain_form(text)].append(index)
    repeated = [indexes for indexes in copies.values() if len(indexes) > 1]
    check_room(ranking.project, sum(count_group_pairs(groups[indexes]) for indexes in repeated))
    for indexes in repeated:
        by_group = defaultdict(list)
        for index in indexes:
            by_group[groups[index]].append(int(segment_ids[index]))
        for one, other in combinations(by_group.values(), 2):
            yield from ((min(ends), max(ends)) for ends in product(one, other))
