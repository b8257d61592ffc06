"""Other models' scores, put on one scale whatever their own."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri

from aligner.linking.corpus import Material
from aligner.screening_odds import DROPPED, KEPT

# The name under which a pool's embeddings count as another model.
EMBEDDINGS = "embeddings"
# And a screening's keeps (1) and drops (0). No name that a lead gives begins with a space.
SCREENING = " screening"
_KNOTS = 41
# Without labels, scores that agree with the aligner get this share of the weight that they would deserve
# if they were independent of it, up to a limit: they may only repeat what it knows.
_CAUTION, _MOST_TRUST = 0.4, 0.7


def pool_scores(material: Material) -> dict[str, np.ndarray]:
    """For each other model, a score or NaN for each pair of the pool."""
    pool, scores = material.pool, {}
    for name, given in material.scores.items():
        places = material.places_of(given.a, given.b)
        scores[name] = np.full(len(pool), np.nan)
        scores[name][places[places >= 0]] = given.score[places >= 0]
    meaning = pool.weighted_sum({"semantic": 1, "semantic_margin": 1})
    return ({EMBEDDINGS: meaning} if meaning.any() else {}) | scores


@dataclass(frozen=True)
class Scale:
    """Only a score's rank counts: it becomes the normal deviate of that rank among the doubtful pairs."""

    scores: list[float]
    deviates: list[float]
    # The weight that the deviates have before any label.
    trust: float

    @classmethod
    def of(cls, scores: np.ndarray, chances: np.ndarray) -> Self:
        """From some pairs' scores and the aligner's own chances of them."""
        doubt = chances * (1 - chances) + 1e-3
        values, index = np.unique(scores, return_inverse=True)
        mass = np.bincount(index, doubt) / doubt.sum()
        deviates = ndtri((np.cumsum(mass) - mass / 2).clip(1e-3, 1 - 1e-3))
        knots = np.searchsorted(deviates, np.linspace(deviates[0], deviates[-1], _KNOTS))
        knots = np.unique(knots.clip(max=len(values) - 1))
        centred = chances - chances.mean()
        # How much higher an aligned pair scores; the constant holds it near 0 when few pairs are scored.
        gap = centred @ deviates[index] / (centred @ centred + 2)
        trust = np.clip(_CAUTION * gap, -_MOST_TRUST, _MOST_TRUST)
        return cls(values[knots].tolist(), deviates[knots].tolist(), float(trust))

    @classmethod
    def of_screening(cls) -> Self:
        """A person has read the pair, so it needs no agreement with the aligner to be trusted."""
        return cls([0, 1], [-1, KEPT / -DROPPED], -DROPPED)

    def deviates_of(self, scores: np.ndarray) -> np.ndarray:
        """0 for a pair with no score."""
        return np.where(np.isnan(scores), 0, np.interp(scores, self.scores, self.deviates))
