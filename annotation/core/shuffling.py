"""A ranking that learns asks pairs in an order that follows the votes, so the next voter must not see it.

When such a pair is begun it gets a random position, in a range that no other position uses.
"""

import secrets
from collections.abc import Callable

from django.db.models import BigIntegerField, QuerySet
from django.db.models.functions import Cast, Random

from aligner.reading_order import reading_order
from annotation.core.slots import pairs_with
from annotation.models import Pair, Ranking
from annotation.models.pairs import SHUFFLED_FROM
from common.prepared import Ready, prepared

_ANYWHERE = Cast(Random() * SHUFFLED_FROM, BigIntegerField()) + SHUFFLED_FROM


def hide_order(project_id: int, pair_ids: list[int]) -> None:
    if pair_ids and _learning_rankings(project_id).exists():
        pairs_with(pair_ids).update(position=_ANYWHERE)


@prepared
def _learning_rankings(project_id: int) -> QuerySet[Ranking]:
    return Ranking.objects.filter(project=project_id, method=Ranking.LEARNING_METHOD)


def first_or_random(onward: Callable[[int], Ready[Pair]], count: int) -> list[Pair]:
    """The first pairs; but of those whose order is hidden, a random choice.

    `onward` gives the pairs in order, of those at a position or behind it.
    """
    first = onward(-SHUFFLED_FROM).rows(count)
    plain = [pair for pair in first if not _is_hidden(pair)]
    hidden = [pair for pair in first if _is_hidden(pair)]
    if hidden and len(first) == count:
        # Always taking the lowest would leave the highest waiting for ever, and serve the newest at once.
        drawn = onward(SHUFFLED_FROM + secrets.randbelow(SHUFFLED_FROM)).rows(len(hidden))
        hidden = list(dict.fromkeys([*drawn, *hidden]))[: len(hidden)]
    order = reading_order([pair.a_id for pair in hidden], [pair.b_id for pair in hidden])
    return plain + [hidden[index] for index in order]


def _is_hidden(pair: Pair) -> bool:
    return pair.begun and pair.position >= SHUFFLED_FROM
