"""Putting a sample into the queue, so that those who judge can't tell its pairs from the others."""

import numpy as np

from annotation.core.pair_ids import Ends
from annotation.core.pairs import add_pairs, reorder
from annotation.models import Origin, Pair, PairQuerySet
from common.transactions import batches
from corpora.models import Project

# The sample is spread over this many times its own length of the queue.
DILUTION = 2


def mix_in(
    project: Project, sample: list[tuple[int, int, int]], origin: Origin, random: np.random.Generator
) -> dict[Ends, int]:
    """Takes ids of a topic and two segments. Gives each pair's id, unless one of its segments has gone."""
    # Otherwise pairs with the same position would follow the order in which they were drawn.
    shuffled = [sample[index] for index in random.permutation(len(sample))]
    stored: dict[Ends, int] = {}
    for batch in batches(zip(shuffled, _positions(project, len(sample), random), strict=True), 400):
        new = [
            Pair(project=project, topic_id=topic_id, a_id=a, b_id=b, origin=origin, position=position)
            for (topic_id, a, b), position in batch
        ]
        ids, places = add_pairs(project, new), {pair.ends: pair.position for pair in new}
        waiting = list(Pair.objects.unbegun().filter(pk__in=ids.values()))
        for pair in waiting:
            pair.position = places[pair.ends]
        reorder(waiting)
        stored |= ids
    return stored


def waiting_pairs(project: Project) -> PairQuerySet:
    return project.pairs.open().unbegun()


def _positions(project: Project, count: int, random: np.random.Generator) -> list[int]:
    """Random places among the next pairs of the queue, and behind them where there are too few."""
    waiting = waiting_pairs(project).order_by("position").values_list("position", flat=True)
    places = list(waiting[: DILUTION * count])
    if len(places) < count // DILUTION + 1:
        last = project.pairs.last_position()
        places += range(last + 1, last + 1 + count)
    return random.choice(places, count, replace=len(places) < count).tolist()
