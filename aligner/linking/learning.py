"""Fitting the aligner to a corpus and its labels."""

from dataclasses import replace

import numpy as np

from aligner.linking.corpus import Corpus
from aligner.linking.links import columns, places_of
from aligner.linking.model import Model
from aligner.logistic import fit_logistic
from aligner.pools import Labels
from aligner.selection import Progress


def learn(corpus: Corpus, labels: Labels | None = None, progress: Progress | None = None) -> Model:
    if not labels:
        return Model()
    numbers, scores = np.unique(labels.topic).tolist(), dict[str, list[np.ndarray]]()
    for number in numbers:
        for name, given in corpus.load(number).scores.items():
            scores.setdefault(name, []).append(given.score)
    joined = {name: np.concatenate(parts) for name, parts in scores.items()}
    scales = {name: [float(each.mean()), float(each.std()) or 1.0] for name, each in joined.items()}
    model, rows, values = Model(len(labels), scales=scales), [], []
    for done, number in enumerate(numbers, 1):
        material, own = corpus.load(number), labels[labels.topic == number]
        places = places_of(material, own.a, own.b)
        rows.append(columns(model, material)[places[places >= 0]])
        values.append(own.label[places >= 0])
        if progress:
            progress(done / len(numbers))
    known, prior = np.concatenate(values), np.array([0, 1, *[0] * len(scales)], float)
    fitted = fit_logistic(np.concatenate(rows), known, np.ones(len(known)), prior, np.full(len(prior), 3.0))
    intercept, slope, *trust = fitted.tolist()
    return replace(model, intercept=intercept, slope=slope, trust=dict(zip(scales, trust, strict=True)))
