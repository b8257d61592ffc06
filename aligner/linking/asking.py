"""The pairs whose labels would improve the alignment most."""

import heapq
from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from aligner.adaptive import NO_GROUP
from aligner.identical import are_identical
from aligner.linking.corpus import Corpus, Material
from aligner.linking.links import DEFAULT_THRESHOLD
from aligner.linking.model import Model
from aligner.linking.stages import Study
from aligner.pools import Labels, Pairs, Ranking

# In log-odds: how much less a pair is wanted for each better question about one of its segments.
_CROWDING = 0.3
# How much an answer's effect on its group counts, beside its effect on the link.
_GROUPS = 0.3
_LABELS_TO_TRUST = 4

# How far from the most useful, then the topic, a, b and chance.
Question = tuple[float, int, int, int, float]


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
    best: dict[int, list[Question]] = {}
    asked = asked or Pairs.none()
    for number, group in enumerate([0] * corpus.count if groups is None else groups):
        if group != NO_GROUP:
            own, taken = labels[labels.topic == number], asked[asked.topic == number]
            found = questions(model, corpus.load(number), number, own, taken, limit)
            best[group] = list(heapq.merge(best.get(group, []), found))[:limit]
    return ranking_of([question for group in sorted(best) for question in best[group]])


def ranking_of(chosen: Sequence[Question]) -> Ranking:
    pairs = Pairs.of([question[1:4] for question in chosen])
    return Ranking(pairs.topic, pairs.a, pairs.b, np.array([question[4] for question in chosen]))


def questions(
    model: Model, material: Material, number: int, labels: Labels, asked: Pairs, limit: int
) -> list[Question]:
    """One topic's best, in order: the pairs nearest to the threshold, spread over the segments."""
    if not len(material.pool):
        return []
    study = Study(material, labels)
    grid, chances = study.view.grid, study.chances(model)
    is_open = np.isnan(study.labels) & ~are_identical(material.topic.texts, grid.a, grid.b)
    is_open &= ~np.isin(study.view.places, material.places_of(asked.a, asked.b))
    above = logit(chances.clip(1e-9, 1 - 1e-9)) - logit(DEFAULT_THRESHOLD)
    # Until labels have shown what other models' scores are worth, a pair is asked if trusting them would
    # bring it to the threshold.
    hope = study.deviates(model).sum(axis=1) / np.sqrt(1 + model.taught * model.labels / _LABELS_TO_TRUST)
    distance = np.minimum(np.abs(above), np.abs(above + hope))
    # An answer is worth more where it is all that stands between a group and being right.
    right = np.where(np.isnan(study.labels), np.maximum(chances, 1 - chances), 1)
    rest = np.exp(grid.in_document.others(np.log(right)).sum(axis=0))
    distance -= _GROUPS * np.log(rest + 0.1)
    nearest = np.flatnonzero(is_open)[np.argsort(distance[is_open], kind="stable")[: 3 * limit]]
    found, times = [], [0] * len(material.topic)
    for a, b, away, chance in zip(
        *(each[nearest].tolist() for each in (grid.a, grid.b, distance, chances)), strict=True
    ):
        found.append((away + _CROWDING * (times[a] + times[b]), number, a, b, chance))
        times[a] += 1
        times[b] += 1
    return sorted(found)[:limit]
