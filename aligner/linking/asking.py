"""The pairs whose labels would improve the alignment most."""

from collections.abc import Sequence

import numpy as np

from aligner.adaptive import NO_GROUP
from aligner.identical import are_identical
from aligner.linking.corpus import Corpus
from aligner.linking.links import DEFAULT_THRESHOLD, chances, places_of
from aligner.linking.model import Model
from aligner.pools import Labels, Pairs, Ranking


def ask(
    model: Model,
    corpus: Corpus,
    labels: Labels,
    limit: int,
    asked: Pairs | None = None,
    groups: Sequence[int] | None = None,
) -> Ranking:
    """Pairs that are neither labelled, in `asked` nor identical, most useful first. Scores are chances.

    With `groups`, a number or `NO_GROUP` for each topic, each group in turn gives up to `limit` pairs.
    """
    groups = [0] * corpus.count if groups is None else groups
    taken, found = labels + asked if asked else labels, []
    for number, group in enumerate(groups):
        if group == NO_GROUP:
            continue
        material, own = corpus.load(number), taken[taken.topic == number]
        pool, chance = material.pool, chances(model, material)
        is_open = ~are_identical(material.topic.texts, pool.a, pool.b)
        is_open &= ~np.isin(np.arange(len(pool)), places_of(material, own.a, own.b))
        doubt = np.abs(chance - DEFAULT_THRESHOLD)
        for place in np.flatnonzero(is_open)[np.argsort(doubt[is_open], kind="stable")[:limit]]:
            found.append((group, doubt[place], number, pool.a[place], pool.b[place], chance[place]))
    found.sort()
    best = [row for group in sorted(set(groups)) for row in [r for r in found if r[0] == group][:limit]]
    pairs = Pairs.of([row[2:5] for row in best])
    return Ranking(pairs.topic, pairs.a, pairs.b, np.array([row[5] for row in best]))
