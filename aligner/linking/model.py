"""What the aligner has learnt of one corpus, as plain data."""

import json
from dataclasses import asdict, dataclass, field
from typing import Self


@dataclass(frozen=True)
class Model:
    labels: int = 0
    intercept: float = 0.0
    slope: float = 1.0
    # For each outside model, how many points of log-odds its scores add for each usual spread.
    trust: dict[str, float] = field(default_factory=dict)
    # For each outside model, the mean and spread of its scores.
    scales: dict[str, list[float]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"align-{self.labels}"

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))
