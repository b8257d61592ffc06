"""What a check of precision would take, and how narrow its interval would be."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from aligner.precision import precision_interval
from annotation.candidates.automatic.links import all_predictions
from annotation.candidates.pace import pace_of
from annotation.core.blind_checks import topics_not_blind
from annotation.core.mixing import DILUTION, waiting_pairs
from annotation.models import AutomaticVersion, PairQuerySet
from corpora.models import Project

USUAL_SIZE = 200
SIZES = [100, USUAL_SIZE, 400, 1000]
MAX_SIZE = 10_000
# At least one other pair stands among this many sampled links.
_LINKS_TO_ANOTHER_PAIR = 4


@dataclass(frozen=True)
class CheckCost:
    size: Annotated[int, "Links to sample."]
    added_pairs: Annotated[int, "Pairs that the model rejected, added where the queue has too few others."]
    seconds: Annotated[float, "For the links and the added pairs, with all their votes."]
    among: Annotated[int, "Pairs that wait in the queue already, among which the sample is spread."]
    margin: Annotated[float, "Half the interval's width, if the model's own estimate of precision is right."]


@dataclass(frozen=True)
class Offer:
    links: int
    left_out: int
    # Empty where there is no link to check.
    costs: list[CheckCost]


def offer_for(version: AutomaticVersion, results: PairQuerySet, sizes: list[int]) -> Offer:
    project, not_blind = version.project, topics_not_blind(version.project)
    found = all_predictions(version, results, at_least=version.threshold)
    chances = found.rows["probability"][~np.isin(found.topics, list(not_blind))]
    links, left_out, expected_right = (
        len(chances),
        len(found.rows) - len(chances),
        float(chances.sum(dtype=float)),
    )
    pace, waiting = pace_of(project)["seconds_per_pair"], waiting_pairs(project).count()
    costs = []
    for size in sorted({min(size, links) for size in sizes} - {0}):
        low, high = precision_interval(links, size, min(round(size * expected_right / links), size))
        added = pairs_to_add(project, size)
        among = min(waiting, DILUTION * size)
        costs.append(CheckCost(size, added, (size + added) * pace, among, (high - low) / 2))
    return Offer(links, left_out, costs)


def pairs_to_add(project: Project, size: int) -> int:
    return max(size // _LINKS_TO_ANOTHER_PAIR - waiting_pairs(project).count(), 0)
