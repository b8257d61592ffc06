"""What the aligner has learnt of one corpus, as plain data."""

import json
from dataclasses import asdict, dataclass, field
from typing import Self

from aligner.linking.network import Networks, default_networks
from aligner.linking.outside import Scale
from common.errors import InputError


@dataclass(frozen=True, eq=False)
class Model:
    labels: int = 0
    # Whether the labels were of both classes. Otherwise they decide their own pairs and no others.
    taught: bool = False
    # How each other model's scores are read, by its name.
    scales: dict[str, Scale] = field(default_factory=dict)
    # For each stage so far, the weights of what this corpus adds to the network's log-odds.
    corrections: list[list[float]] = field(default_factory=list)
    networks: Networks = field(default_factory=default_networks, repr=False)

    @property
    def name(self) -> str:
        return f"align-{self.networks.digest}-{self.labels}"

    @property
    def trust(self) -> dict[str, float]:
        """For each other model, the log-odds that its scores add for each usual spread."""
        if not self.corrections:
            return {name: scale.trust for name, scale in self.scales.items()}
        return dict(zip(self.scales, self.corrections[-1], strict=False))

    def to_json(self) -> str:
        scales = {name: asdict(scale) for name, scale in self.scales.items()}
        return json.dumps(vars(self) | {"scales": scales, "networks": self.networks.digest})

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        if stored.pop("networks", None) != default_networks().digest:
            raise InputError("This model was learnt by another version of Monalign; align again.")
        return cls(**stored | {"scales": {name: Scale(**each) for name, each in stored["scales"].items()}})
