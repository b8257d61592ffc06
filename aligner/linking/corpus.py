"""What the aligner is given: topics that are loaded one at a time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from aligner.keys import find, pair_keys
from aligner.pool import Pool
from aligner.scope import oriented
from aligner.topics import Topic


@dataclass(frozen=True, eq=False)
class Scores:
    """Another model's scores for some pairs of one topic, either way round. More means more alike."""

    a: np.ndarray
    b: np.ndarray
    score: np.ndarray


@dataclass(frozen=True, eq=False)
class Material:
    """One topic's texts, its pool, and other models' scores by the models' names."""

    topic: Topic
    pool: Pool
    scores: Mapping[str, Scores] = field(default_factory=dict)

    def places_of(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Where these pairs, either way round, are in the pool; or -1."""
        return find(pair_keys(self.pool.a, self.pool.b), pair_keys(*oriented(self.pool.sides, a, b)))


@dataclass(frozen=True)
class Corpus:
    """Topics numbered from 0. `load` is called only in the caller's thread, so it may read a database."""

    count: int
    load: Callable[[int], Material]

    @classmethod
    def of(cls, materials: Sequence[Material]) -> "Corpus":
        return cls(len(materials), materials.__getitem__)
