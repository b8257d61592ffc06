"""How often a check's bound on recall holds, and what it proves, beside an audit of random pairs."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from aligner.adaptive import rank_unasked
from aligner.audit import audit_result, draw_audit, plan_audit
from aligner.linking import DEFAULT_THRESHOLD
from aligner.narrowing import LEAST_KEPT_PER_SEGMENT, narrowed
from aligner.pools import Pairs, Pools
from aligner.recall_check.automatic import Findings, corpus_recall
from aligner.recall_check.drawing import Check, draw_check
from aligner.recall_check.estimates import Measure, estimate_missed
from aligner.recall_check.plan import Plan, plan_check
from aligner.weights import Weights
from benchmarks.fit_weights import left_out_weights
from benchmarks.gold_sets import GoldSet, data_parser, gold_sets
from benchmarks.moments import Moment, moments_of

LEVELS, PASSAGES, AUDIT_PAIRS = (60, 80, 93), 100, 2000
# Of 400 checks whose bound holds 95% of the time, fewer hold in only 1 simulation of 100.
LEAST_HELD = 0.925

Key = tuple[int, int, int]


def _keys(pairs: Pairs) -> set[Key]:
    return set(zip(pairs.topic.tolist(), *np.sort([pairs.a, pairs.b], axis=0).tolist(), strict=True))


def _weights(check: Check, among: set[Key]) -> list[list[float]]:
    return [
        [
            weight
            for other, weight in zip(each.candidates, each.weights, strict=True)
            if (each.topic, min(each.index, other), max(each.index, other)) in among
        ]
        for each in check.passages
    ]


class Simulation:
    """Pairs whose gold is unsure count as decided, and not aligned."""

    def __init__(self, gold_set: GoldSet, moment: Moment, checks: int) -> None:
        self.pools, self.moment, self.checks = gold_set.pools, moment, checks
        self.unsure = Pairs.of(gold_set.gold.unsure)
        self.gold, self.known = _keys(Pairs.of(gold_set.gold.aligned)), len(moment.aligned)
        self.open = self.gold - _keys(moment.labels)
        # What the judges rejected is no miss: recall is relative to them.
        self.total = self.known + len(self.open)

    def narrow(self, weights: Weights) -> None:
        """From now on, the check knows as few pairs as in the largest of projects."""
        pools = [narrowed(pool, LEAST_KEPT_PER_SEGMENT, weights) for pool in self.pools.each]
        chances = rank_unasked(pools, self.moment.labels, self.unsure, weights=weights)
        self.pools, self.moment = Pools(pools), replace(self.moment, chances=chances)

    def _plan(self, links: Pairs | None = None) -> Plan:
        moment = self.moment
        return plan_check(self.pools, moment.chances, moment.labels + self.unsure, moment.aligned, links)

    def verified(self, miss: float = 0) -> tuple[str, bool]:
        """With `miss`, the checker passes over that share of the alignments in the lists."""
        random = np.random.default_rng(0)

        def measured(check: Check) -> tuple[Measure, float]:
            hits = [[w for w in each if random.random() >= miss] for each in _weights(check, self.open)]
            missed = estimate_missed(check.design, self.known, hits)
            return missed.recall(self.known), self.known / self.total

        return self._summary(self._plan(), measured)

    def with_links(self) -> tuple[str, bool]:
        """Adaptive's likely pairs stand in for an aligner's links."""
        links = self.moment.chances[self.moment.chances.score >= DEFAULT_THRESHOLD / 2]
        keys = _keys(links)
        kinds = keys, keys & self.open, self.open - keys

        def measured(check: Check) -> tuple[Measure, float]:
            findings = Findings(self.known, len(keys), *(_weights(check, each) for each in kinds))
            return corpus_recall(check.design, findings), 1 - len(kinds[2]) / self.total

        return self._summary(self._plan(links), measured)

    def _summary(self, plan: Plan, measured: Callable[[Check], tuple[Measure, float]]) -> tuple[str, bool]:
        rows = []
        for seed in range(self.checks):
            found, truth = measured(check := draw_check(plan, PASSAGES, seed))
            shown = sum(len(each.candidates) for each in check.passages)
            rows.append((found.low <= truth, found.low <= truth <= found.high, found.low, found.value, shown))
        (held, within, *_), (*_, bound, value, shown) = np.mean(rows, axis=0), np.median(rows, axis=0)
        return (
            f"true {truth:.1%}, estimate {value:.1%}, bound {bound:.1%}; the bound holds {held:.1%}, "
            f"the interval {within:.1%}; {shown:,.0f} candidates"
        ), held >= LEAST_HELD

    def audit_bound(self) -> float:
        strata, bounds = plan_audit(len(self.moment.chances), 0, AUDIT_PAIRS), []
        for seed in range(50):
            samples = draw_audit(strata, self.moment.chances, None, self.moment.labels, seed)
            hits = [len(_keys(each) & self.gold) for each in samples]
            bounds.append(audit_result(strata, hits, self.known).recall_bound or 0)
        return float(np.median(bounds))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--checks", type=int, default=400, help="for each case")
    parser.add_argument("--sets", nargs="+", metavar="SET")
    arguments = parser.parse_args()
    sets = gold_sets(arguments.data)
    weights, held = left_out_weights(sets), []
    for gold_set in (each for each in sets if each.name in (arguments.sets or [each.name])):
        print(gold_set.name)
        for moment in moments_of(gold_set, weights[gold_set.name], LEVELS):
            simulation = Simulation(gold_set, moment, arguments.checks)
            cases = {"verified": simulation.verified()}
            if moment.level == LEVELS[0]:
                cases["with links"] = simulation.with_links()
            if moment.level == LEVELS[1]:
                simulation.narrow(weights[gold_set.name])
                cases["narrowed"] = simulation.verified()
            for name, (line, holds) in cases.items():
                print(f"  {name:11} {line}", flush=True)
                held.append(holds)
        print(f"  an audit of {AUDIT_PAIRS:,} pairs proves {simulation.audit_bound():.0%}")
        for moment in moments_of(gold_set, weights[gold_set.name], LEVELS, miss=0.1):
            print(f"  10% missed  {Simulation(gold_set, moment, arguments.checks).verified(miss=0.1)[0]}")
    if not all(held):
        raise SystemExit("A bound held too seldom.")


if __name__ == "__main__":
    main()
