"""One topic's contenders, with everything about them that no model or label changes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from aligner.linking.contenders import Grid, rough_logits
from aligner.linking.context import context
from aligner.linking.order import Chains
from aligner.linking.wording import Columns, Wording
from aligner.pool import Pool
from aligner.topics import Topic


@dataclass(frozen=True, eq=False)
class Features:
    """A row for each pair. The columns named `signed_` change sign when a and b are swapped."""

    names: list[str]
    rows: np.ndarray

    @classmethod
    def of(cls, columns: Columns) -> "Features":
        named = {}
        for name, values in columns:
            values = values.astype(np.float32)
            if values.ndim == 1:
                named[name] = values
            else:
                named[name], named[f"signed_{name}"] = values[0] + values[1], values[0] - values[1]
        return cls(list(named), np.array(list(named.values())).T)

    def __add__(self, other: "Features") -> "Features":
        return Features(self.names + other.names, np.hstack([self.rows, other.rows]))


class View:
    def __init__(self, topic: Topic, pool: Pool, chosen: np.ndarray) -> None:
        """`chosen` marks the pool's contenders, of which there must be some."""
        self.places = np.flatnonzero(chosen)
        self.grid = Grid(pool.documents, pool.a[chosen], pool.b[chosen])
        self.rough = expit(rough_logits(pool)[chosen].astype(np.float64))
        self._chains, self._wording = Chains(self.grid), Wording(topic, self.grid)
        # Embeddings differ among models, so they are weighed as another model's scores are.
        names = [name for name in pool.names.tolist() if not name.startswith("semantic")]
        self._fixed = Features(names, pool.values(self.places, names)) + Features.of(self._wording.features())

    @cached_property
    def first_features(self) -> Features:
        return self.features(self.rough)

    def __len__(self) -> int:
        return len(self.places)

    def features(self, guess: np.ndarray, labels: np.ndarray | None = None) -> Features:
        labels = np.full(len(self), np.nan) if labels is None else labels
        return self._fixed + Features.of(context(self.grid, self._chains, self._wording, guess, labels))
