"""Fitting the aligner to a corpus and its labels."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from aligner.linking.contenders import contenders
from aligner.linking.corpus import Corpus
from aligner.linking.model import Model
from aligner.linking.network import Networks, default_networks
from aligner.linking.outside import SCREENING, Scale, pool_scores
from aligner.linking.stages import Study
from aligner.logistic import fit_logistic
from aligner.pools import Labels
from aligner.selection import Progress

_SAMPLED_TOPICS = 100
_SURE_YES, _SURE_NO = 0.95, 0.01
# The most anchors of each kind from a topic, and the labels that all anchors together count as.
_ANCHORS_EACH, _ANCHORS_WEIGHT = 15, 400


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
        # The pairs that are contenders only for their scores would make any scores look wrong.
        own = contenders(material.pool)[study.view.places]
        for name, scores in study.scores.items():
            seen.setdefault(name, []).append(np.stack([scores, chances])[:, own & ~np.isnan(scores)])
    joined = {name: np.hstack(parts) for name, parts in sorted(seen.items())}
    return {
        name: Scale.of_screening() if name == SCREENING else Scale.of(*each)
        for name, each in joined.items()
        if each.size
    }


def _spread(numbers: list[int]) -> list[int]:
    return numbers[:: len(numbers) // _SAMPLED_TOPICS + 1]


def _correction(model: Model, number: int, studies: Iterator[Study]) -> list[float]:
    """Logistic regression around the network's own log-odds."""
    rows, values, anchors = [], [], []
    trust = [scale.trust for scale in model.scales.values()]
    for study in studies:
        stage = study.stage(model, number)
        guess, known = stage.chances(trust), np.flatnonzero(~np.isnan(study.labels))
        sure = _anchors(guess, np.isnan(study.labels))
        chosen = np.concatenate([known, sure])
        rows.append(np.column_stack([stage.rows(chosen), stage.logits[chosen]]))
        values.append(np.concatenate([study.labels[known], guess[sure]]))
        anchors.append(np.arange(len(chosen)) >= len(known))
    if not rows:
        return trust
    is_anchor = np.concatenate(anchors)
    weights = np.where(is_anchor, min(_ANCHORS_WEIGHT / max(is_anchor.sum(), 1), 1), 1)
    # The last column is the network's answer, whose weight stays at 1.
    spreads = np.append(stage.spreads, 1e-5)
    prior = np.concatenate([trust, np.zeros(len(spreads) - len(trust) - 1), [1]])
    fitted = fit_logistic(
        np.vstack(rows, dtype=np.float64), np.concatenate(values), weights, prior, spreads**-2
    )
    return fitted[:-1].tolist()


def _anchors(guess: np.ndarray, is_open: np.ndarray) -> np.ndarray:
    """Some pairs that the network is sure of. Labels are of doubtful pairs, and alone could upset these."""
    kinds = (np.flatnonzero(is_open & each) for each in (guess > _SURE_YES, guess < _SURE_NO))
    return np.concatenate([each[:: len(each) // _ANCHORS_EACH + 1] for each in kinds])
