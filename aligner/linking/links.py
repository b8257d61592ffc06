"""One topic's links."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from aligner.keys import find, pair_keys, pairs_of
from aligner.linking.corpus import Material
from aligner.linking.model import Model
from aligner.pools import Labels
from aligner.scope import oriented
from aligner.weights import default_weights

DEFAULT_THRESHOLD = 0.4
FLOOR = 0.02


@dataclass(frozen=True, eq=False)
class Links:
    """Sorted by a and then by b, with a on the first side or else earlier in the input."""

    a: np.ndarray
    b: np.ndarray
    probability: np.ndarray
    # Whether a label, and not the model, gave the probability.
    labelled: np.ndarray

    def __len__(self) -> int:
        return len(self.a)

    def at_least(self, threshold: float) -> "Links":
        kept = self.probability >= threshold
        return Links(self.a[kept], self.b[kept], self.probability[kept], self.labelled[kept])


def places_of(material: Material, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    pool = material.pool
    return find(pair_keys(pool.a, pool.b), pair_keys(*oriented(pool.sides, a, b)))


def columns(model: Model, material: Material) -> np.ndarray:
    blend = default_weights().blend
    rows = np.zeros((len(material.pool), 2 + len(model.scales)))
    rows[:, 0], rows[:, 1] = 1, material.pool.weighted_sum(blend.coefficients) + blend.intercept
    for column, (name, (mean, spread)) in enumerate(model.scales.items(), 2):
        if given := material.scores.get(name):
            places = places_of(material, given.a, given.b)
            rows[places[places >= 0], column] = (given.score[places >= 0] - mean) / spread
    return rows


def chances(model: Model, material: Material) -> np.ndarray:
    return expit(columns(model, material) @ [model.intercept, model.slope, *model.trust.values()])


def align_topic(model: Model, material: Material, labels: Labels | None = None) -> Links:
    """Every pair with a probability of `FLOOR` or more. `labels` are this topic's alone."""
    labels = labels or Labels.none()
    pool, probability = material.pool, chances(model, material)
    likely = probability >= FLOOR
    given = pair_keys(*oriented(pool.sides, labels.a, labels.b))
    keys, firsts = np.unique(np.append(given, pair_keys(pool.a, pool.b)[likely]), return_index=True)
    probability = np.append(labels.label, probability[likely])[firsts].astype(np.float32)
    return Links(*pairs_of(keys), probability, firsts < len(labels)).at_least(FLOOR)
