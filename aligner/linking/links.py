"""One topic's links."""

from dataclasses import dataclass

import numpy as np

from aligner.keys import pair_keys, pairs_of
from aligner.linking.corpus import Material
from aligner.linking.model import Model
from aligner.linking.stages import Study
from aligner.pools import Labels
from aligner.scope import oriented

DEFAULT_THRESHOLD = 0.45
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


def align_topic(model: Model, material: Material, labels: Labels | None = None) -> Links:
    """Every pair with a probability of `FLOOR` or more. `labels` are this topic's alone."""
    labels = labels or Labels.none()
    keys, probability = pair_keys(*oriented(material.pool.sides, labels.a, labels.b)), labels.label
    if len(material.pool):
        study = Study(material, labels)
        keys, probability = (
            np.append(keys, study.view.grid.keys),
            np.append(probability, study.chances(model)),
        )
    keys, firsts = np.unique(keys, return_index=True)
    return Links(*pairs_of(keys), probability[firsts].astype(np.float32), firsts < len(labels)).at_least(
        FLOOR
    )
