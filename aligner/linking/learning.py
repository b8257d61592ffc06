"""Fitting the aligner to a corpus and its labels."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from aligner.linking.corpus import Corpus
from aligner.linking.model import Model
from aligner.linking.network import Networks, default_networks
from aligner.linking.outside import Scale, pool_scores
from aligner.linking.stages import Study
from aligner.logistic import fit_logistic
from aligner.pools import Labels
from aligner.selection import Progress

_SAMPLED_TOPICS = 100


def learn(
    corpus: Corpus,
    labels: Labels | None = None,
    progress: Progress | None = None,
    *,
    networks: Networks | None = None,
) -> Model:
    """It reads the labelled topics once for each stage, and a bounded sample of the others once."""
    labels, report = labels or Labels.none(), progress or (lambda _: None)
    taught = bool((labels.label > 0.5).any() and (labels.label < 0.5).any())
    model = Model(len(labels), taught, networks=networks or default_networks())
    numbers = np.unique(labels.topic).tolist()
    model = replace(model, scales=_scales(model, corpus, labels, numbers))
    steps = len(model.networks.stages) * taught
    for stage in range(steps):
        report((stage + 1) / (steps + 1))
        correction = _correction(model, stage, _studies(corpus, labels, numbers))
        model = replace(model, corrections=[*model.corrections, correction])
    report(1.0)
    return model


def _studies(corpus: Corpus, labels: Labels, numbers: list[int]) -> Iterator[Study]:
    for number in numbers:
        material = corpus.load(number)
        if len(material.pool):
            yield Study(material, labels[labels.topic == number])


def _scales(model: Model, corpus: Corpus, labels: Labels, labelled: list[int]) -> dict[str, Scale]:
    seen: dict[str, list[np.ndarray]] = {}
    for number in sorted({*_spread(list(range(corpus.count))), *_spread(labelled)}):
        material = corpus.load(number)
        if not len(material.pool) or not pool_scores(material):
            continue
        study = Study(material, labels[labels.topic == number])
        chances = study.chances(model, 0)
        for name, scores in study.scores.items():
            seen.setdefault(name, []).append(np.stack([scores, chances])[:, ~np.isnan(scores)])
    joined = {name: np.hstack(parts) for name, parts in sorted(seen.items())}
    return {name: Scale.of(*each) for name, each in joined.items() if each.size}


def _spread(numbers: list[int]) -> list[int]:
    return numbers[:: len(numbers) // _SAMPLED_TOPICS + 1]


def _correction(model: Model, number: int, studies: Iterator[Study]) -> list[float]:
    """Logistic regression around the network's own log-odds."""
    rows, values, trust = [], [], [scale.trust for scale in model.scales.values()]
    for study in studies:
        stage, known = study.stage(model, number), ~np.isnan(study.labels)
        rows.append(np.column_stack([stage.rows(known), stage.logits[known]]))
        values.append(study.labels[known])
    if not rows:
        return trust
    # The last column is the network's answer, whose weight stays at 1.
    spreads = np.append(stage.spreads, 1e-5)
    prior = np.concatenate([trust, np.zeros(len(spreads) - len(trust) - 1), [1]])
    known_values = np.concatenate(values)
    weights = np.ones(len(known_values))
    return fit_logistic(np.vstack(rows).astype(np.float64), known_values, weights, prior, spreads**-2)[
        :-1
    ].tolist()
