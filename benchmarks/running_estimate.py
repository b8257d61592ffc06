"""The running estimate against the true recall, with weights that never saw the set scored.

It also prints the weights fitted on all sets, which belong in aligner/running_estimate.py.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from aligner.running_estimate import TARGETS, estimate_left, signs_of
from benchmarks.fit_weights import left_out_weights
from benchmarks.gold_sets import GoldSet, data_parser, gold_sets
from benchmarks.moments import Moment, moments_of

FITTED_AT, SCORED_AT = (20, 30, 40, 50, 60, 70, 80, 87, 93), (60, 80, 93)
MISSES = (0, 0.1)
# An estimate that is too high makes a team stop too soon, so it costs this many times more.
TOO_HIGH = 3
MEAN_ERROR, MOST_TOO_HIGH = 4, 7


@dataclass(frozen=True)
class Case:
    gold_set: GoldSet
    miss: float
    moment: Moment
    signs: np.ndarray


def fit(cases: list[Case]) -> tuple[float, ...]:
    signs, truth = np.array([each.signs for each in cases]), [each.moment.recall for each in cases]

    def loss(weights: np.ndarray) -> float:
        errors = 100 * (expit(-signs @ weights) - truth)
        return float(np.mean(np.where(errors > 0, TOO_HIGH, 1) * errors**2))

    return tuple(minimize(loss, [1, 0, 0]).x.round(2).tolist())


def _errors(case: Case, weights: tuple[float, ...]) -> tuple[float, float, list[float]]:
    """In points, of the estimate and of the plain sum of the chances; and pairs told over pairs taken."""
    moment, found = case.moment, len(case.moment.aligned)
    estimate = estimate_left(case.gold_set.pools, moment.chances, moment.aligned, weights)
    assert estimate is not None
    taken = np.searchsorted(moment.course, np.array(TARGETS) / 100) + 1 - len(moment.labels)
    ratios = [
        estimate.pairs_to[target] / pairs for target, pairs in zip(TARGETS, taken, strict=True) if pairs > 0
    ]
    plain = found / (found + moment.chances.score.sum())
    return 100 * (estimate.recall - moment.recall), 100 * (plain - moment.recall), ratios


def main() -> None:
    sets = gold_sets(data_parser(__doc__).parse_args().data)
    ranking_weights = left_out_weights(sets)
    cases = [
        Case(each, miss, moment, signs_of(each.pools, moment.chances, moment.aligned))
        for each in sets
        for miss in MISSES
        for moment in moments_of(each, ranking_weights[each.name], FITTED_AT, miss)
    ]
    print(f"Points too high at a true {SCORED_AT}%, without misses and then with 10%")
    rows = []
    for each in sets:
        weights = fit([case for case in cases if case.gold_set.family != each.family])
        own = [
            _errors(case, weights)
            for case in cases
            if case.gold_set is each and case.moment.level in SCORED_AT
        ]
        print(f"{each.name:18}" + "".join(f"{error:+7.1f}" for error, _, _ in own))
        rows += own
    ours, plain = np.array([row[:2] for row in rows]).T
    for name, errors in (("the estimate", ours), ("the plain sum of the chances", plain)):
        print(
            f"{name}: mean error {np.abs(errors).mean():.1f}, from {errors.min():+.1f} to {errors.max():+.1f}"
        )
    spread = np.percentile([ratio for *_, ratios in rows for ratio in ratios], [10, 50, 90]).round(2)
    print(f"pairs told over pairs taken to {TARGETS}%: 10th, 50th and 90th percentile {spread}")
    print(f"weights on all sets: {fit(cases)}; sparsest {max(np.exp(case.signs[1]) for case in cases):.0f}")
    if np.abs(ours).mean() > MEAN_ERROR or ours.max() > MOST_TOO_HIGH:
        raise SystemExit("A target was missed.")


if __name__ == "__main__":
    main()
