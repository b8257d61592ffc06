"""What a user chooses about a summary."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

from common.errors import InputError, check_choice
from corpora.text.languages import check_language

METHODS = ("coverage", "igr-mmr", "lead")
UNITS = ("words", "characters", "share")
MAX_LENGTH = 100_000_000


@dataclass(frozen=True, slots=True)
class Settings:
    method: str = "coverage"
    language: str = "en"
    # A count of words or characters, or a share of the input's words.
    length: float = 100
    unit: str = "words"
    alpha: float = 0.8
    # None sets it from the sentences' similarity. Only igr-mmr uses it.
    lambda_: float | None = None
    # None takes the method's own.
    link_threshold: float | None = None

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        check_choice("unit of length", self.unit, UNITS)
        object.__setattr__(self, "language", check_language(str(self.language)))
        object.__setattr__(self, "length", _checked_length(self.length, self.unit))
        _check_range("Alpha", self.alpha, 0.5, 1)
        if self.lambda_ is not None:
            _check_range("Lambda", self.lambda_, 0, 1)
        if self.link_threshold is not None:
            _check_range("The link threshold", self.link_threshold, 0, 1)

    def to_json(self) -> dict[str, Any]:
        return {name.rstrip("_"): value for name, value in asdict(self).items()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        names = {field.name.rstrip("_"): field.name for field in fields(cls)}
        if unknown := [key for key in data if key not in names]:
            raise InputError(f"Unknown summary setting {unknown[0]!r}: use {', '.join(names)}.")
        return cls(**{names[key]: value for key, value in data.items()})


def _within(value: object, low: float, high: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high


def _check_range(name: str, value: object, low: float, high: float) -> None:
    if not _within(value, low, high):
        raise InputError(f"{name} must be a number from {low} to {high}, not {value!r}.")


def _checked_length(length: float, unit: str) -> float:
    if unit == "share":
        if not _within(length, 0, 1) or length == 0:
            raise InputError(f"The share must be above 0 and at most 1 (0.1 is a tenth), not {length!r}.")
        return length
    if not _within(length, 1, MAX_LENGTH) or length != int(length):
        raise InputError(
            f"The length must be a whole number of {unit} from 1 to {MAX_LENGTH:,}, not {length!r}."
        )
    return int(length)
