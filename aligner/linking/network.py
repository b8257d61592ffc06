"""The fitted networks that every corpus starts from. `benchmarks/fit_aligner.py` makes them."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np

from aligner.linking.view import Features

DEFAULT_PATH = Path(__file__).with_name("networks.json")
# A standardised feature goes no further, so that an unusual corpus can't drive a unit far out.
_FURTHEST = 5


def standardised(rows: np.ndarray, means: np.ndarray, scales: np.ndarray) -> np.ndarray:
    return ((rows - means) / scales).clip(-_FURTHEST, _FURTHEST)


def swap_signs(names: list[str]) -> np.ndarray:
    """What swapping a and b multiplies each feature by."""
    return np.array([-1 if name.startswith("signed_") else 1 for name in names], np.float32)


@dataclass(frozen=True, eq=False)
class Reading:
    """What a network made of some pairs."""

    logits: np.ndarray
    inputs: np.ndarray
    # What each hidden unit adds to the log-odds, with the pair as given and then swapped.
    units: np.ndarray


@dataclass(frozen=True, eq=False)
class Network:
    """One hidden layer of rectified units. A pair is read both ways round, so its order doesn't matter."""

    names: list[str]
    means: np.ndarray
    scales: np.ndarray
    # A row for each name and a last one of biases; a column for each hidden unit.
    hidden: np.ndarray
    # A weight for each hidden unit, and the bias last.
    output: np.ndarray

    def read(self, features: Features) -> Reading:
        if features.names != self.names:
            raise ValueError("The networks were fitted on other features; fit them again.")
        inputs = standardised(features.rows, self.means, self.scales)
        weights = self.hidden[:-1]
        units = inputs @ np.hstack([weights, weights * swap_signs(self.names)[:, None]])
        units += np.tile(self.hidden[-1], 2)
        np.maximum(units, 0, out=units)
        units *= np.tile(self.output[:-1], 2) / 2
        return Reading(units.sum(axis=1) + self.output[-1], inputs, units)


@dataclass(frozen=True, eq=False)
class Networks:
    fitted_on: list[str]
    # Each reads the chances that the one before gave. Only the last reads labels.
    stages: list[Network]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(stage.output.tobytes() for stage in self.stages)).hexdigest()[:8]

    def to_json(self) -> str:
        stages = [
            {"names": stage.names}
            | {name: getattr(stage, name).astype(float).round(4).tolist() for name in _ARRAYS}
            for stage in self.stages
        ]
        return json.dumps({"fitted_on": self.fitted_on, "stages": stages}, separators=(",", ":")) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        stages = [
            Network(stage["names"], *(np.array(stage[name], np.float32) for name in _ARRAYS))
            for stage in stored["stages"]
        ]
        return cls(stored["fitted_on"], stages)


_ARRAYS = ("means", "scales", "hidden", "output")


@cache
def default_networks() -> Networks:
    return Networks.from_json(DEFAULT_PATH.read_text(encoding="utf-8"))
