"""How often the interval of a precision check holds the true precision of the aligner's links."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import hypergeom

from aligner.linking import DEFAULT_THRESHOLD
from aligner.linking.evaluation import Trial
from aligner.precision import Lottery, precision_interval
from benchmarks.gold_sets import GoldSet

CHECKS, SIZE = 200, 200


@dataclass(frozen=True)
class Coverage:
    links: int
    sampled: int
    precision: float
    # Of the simulated checks, and of all the samples that could be drawn.
    held: float
    would_hold: float
    median_width: float


def simulate_checks(gold_set: GoldSet, trial: Trial) -> Coverage:
    """The gold judges each sample. As in a project, labelled links aren't drawn and unsure ones are wrong."""
    aligned = {(topic, min(a, b), max(a, b)) for topic, a, b in gold_set.gold.aligned}
    by_topic = []
    for topic, every in enumerate(trial.links):
        links = every.at_least(DEFAULT_THRESHOLD)
        ends = np.sort(np.column_stack([links.a, links.b])[~links.labelled]).tolist()
        by_topic.append(np.array([(topic, a, b) in aligned for a, b in ends], int).reshape(-1, 1))
    count, right = sum(map(len, by_topic)), int(sum(each.sum() for each in by_topic))
    # A sample of nearly all links would hold too easily.
    size, random = min(SIZE, count // 2), np.random.default_rng(0)
    low, high = np.array([precision_interval(count, size, found) for found in range(size + 1)]).T
    holds = (low <= right / count) & (right / count <= high)
    found = [_right_in_sample(by_topic, size, random) for _ in range(CHECKS)]
    would_hold = hypergeom(count, right, size).pmf(np.arange(size + 1)) @ holds
    return Coverage(
        count, size, right / count, holds[found].mean(), would_hold, float(np.median((high - low)[found]))
    )


def _right_in_sample(by_topic: list[np.ndarray], size: int, random: np.random.Generator) -> int:
    lottery = Lottery(size, random)
    for rows in by_topic:
        lottery.enter(rows)
    return sum(is_right for (is_right,) in lottery.winners)
