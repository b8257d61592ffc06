"""The fitted numbers that blend uses and adaptive starts from."""

import hashlib
import json
import math
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from common.errors import InputError

DEFAULT_PATH = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Model:
    """A logistic model. Its coefficients apply to the features as they are, not standardised."""

    intercept: float
    coefficients: dict[str, float]


@dataclass(frozen=True)
class Weights:
    fitted_on: list[str]
    blend: Model
    adaptive: Model
    # Each of adaptive's features' usual spread, which sets how far votes may move its coefficient.
    scales: dict[str, float]

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.to_json().encode()).hexdigest()[:8]

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            stored = json.loads(path.read_bytes())
            blend, adaptive = _model(stored["blend"]), _model(stored["adaptive"])
            scales = {name: _number(stored["scales"][name]) for name in adaptive.coefficients}
            if min(scales.values()) <= 0:
                raise ValueError("a scale is not above 0")
            return cls(list(stored["fitted_on"]), blend, adaptive, scales)
        except KeyError as error:
            raise InputError(f"{path} is not a weights file: it lacks {error}.") from error
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(f"{path} is not a weights file: {error}.") from error


def _model(stored: dict[str, Any]) -> Model:
    coefficients = {name: _number(value) for name, value in stored["coefficients"].items()}
    return Model(_number(stored["intercept"]), coefficients)


def _number(value: float) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a finite number")
    return value


@cache
def default_weights() -> Weights:
    return Weights.read(DEFAULT_PATH)
