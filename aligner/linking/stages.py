"""Taking one topic through the networks, each with this corpus's correction."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import expit

from aligner.linking.contenders import contenders
from aligner.linking.corpus import Material
from aligner.linking.model import Model
from aligner.linking.network import Reading
from aligner.linking.outside import pool_scores
from aligner.linking.view import View
from aligner.pools import Labels

# The spread of the normal prior on each kind of a correction's weights.
_SPREADS = {"trust": 1.0, "scored": 0.5, "level": 1.0, "slope": 0.15, "inputs": 0.06, "units": 0.3}

# Learning reads a topic once for each stage. A view is kept for as long as the caller keeps its material.
_VIEWS: WeakKeyDictionary[Material, tuple[np.ndarray, View]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Stage:
    """A network's reading of a topic's contenders, and the columns from which a correction is made."""

    logits: np.ndarray
    columns: dict[str, np.ndarray]

    def rows(self, chosen: np.ndarray) -> np.ndarray:
        return np.hstack([block[chosen] for block in self.columns.values()])

    @property
    def spreads(self) -> np.ndarray:
        return np.concatenate(
            [np.full(block.shape[1], _SPREADS[kind]) for kind, block in self.columns.items()]
        )

    def chances(self, correction: list[float]) -> np.ndarray:
        """A correction that is short has 0 for the rest."""
        logits, weights = self.logits.astype(np.float64), np.array(correction, np.float32)
        for block in self.columns.values():
            own, weights = np.split(weights, [block.shape[1]])
            if len(own):
                logits += block @ own
        return expit(logits)


class Study:
    """A topic with its labels. Its pool can't be empty."""

    def __init__(self, material: Material, labels: Labels) -> None:
        scores, places = pool_scores(material), material.places_of(labels.a, labels.b)
        kept = _VIEWS.get(material)
        usual = kept[0] if kept else contenders(material.pool, scores.values())
        chosen = usual.copy()
        chosen[places[places >= 0]] = True
        is_current = kept and np.array_equal(kept[1].places, np.flatnonzero(chosen))
        self.view = kept[1] if kept and is_current else View(material.topic, material.pool, chosen)
        _VIEWS[material] = usual, self.view
        self.scores = {name: each[chosen] for name, each in scores.items()}
        # For each contender, its label or NaN.
        self.labels = np.full(len(self.view), np.nan)
        self.labels[np.searchsorted(self.view.places, places[places >= 0])] = labels.label[places >= 0]

    def stage(self, model: Model, number: int) -> Stage:
        networks = model.networks.stages
        if number:
            labels = self.labels if model.taught and number == len(networks) - 1 else None
            features = self.view.features(self.chances(model, number - 1), labels)
        else:
            features = self.view.first_features
        reading = networks[number].read(features)
        return Stage(reading.logits, self._columns(model, reading))

    def chances(self, model: Model, number: int | None = None) -> np.ndarray:
        """After this stage, or the last. A labelled pair's chance is what the model makes of the rest."""
        number = len(model.networks.stages) - 1 if number is None else number
        if number < len(model.corrections):
            return self.stage(model, number).chances(model.corrections[number])
        return self.stage(model, number).chances([scale.trust for scale in model.scales.values()])

    def deviates(self, model: Model) -> np.ndarray:
        """A column for each other model that this one knows."""
        deviates = np.zeros((len(self.view), len(model.scales)), np.float32)
        for column, (name, scale) in enumerate(model.scales.items()):
            if name in self.scores:
                deviates[:, column] = scale.deviates_of(self.scores[name])
        return deviates

    def _columns(self, model: Model, reading: Reading) -> dict[str, np.ndarray]:
        deviates = self.deviates(model)
        return {
            "trust": deviates,
            # Which pairs another model was given may say something too.
            "scored": (deviates != 0).astype(np.float32),
            "level": np.ones((len(self.view), 1), np.float32),
            "slope": reading.logits[:, None],
            "inputs": reading.inputs,
            "units": reading.units,
        }
