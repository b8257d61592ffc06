"""F1 of the aligner's links and exact groups, with networks that never saw the corpus scored."""

from dataclasses import replace

import numpy as np

from aligner.linking import Corpus, Material, Scores
from aligner.linking.evaluation import Quality, Trial, simulate
from aligner.linking.network import Networks
from benchmarks.fit_aligner import left_out_networks
from benchmarks.gold_sets import GoldSet, data_parser, gold_sets
from benchmarks.precision_checks import Coverage, simulate_checks

# For each budget, the least mean F1 of links, and the least F1 of deplain-de's groups.
TARGETS = {0: (0.66, 0.66), 500: (0.80, 0.74)}
CHECKED_BUDGET, LEAST_COVERAGE = 500, 0.95
SCORES_BUDGET = 200
# Simulated scores of another model: how many standard deviations an aligned pair lies above the others,
# and the least that this must add to the mean F1.
SCORES = {"informative scores": (3.0, 0.10), "noise as scores": (0.0, -0.02)}


def corpus_of(gold_set: GoldSet) -> Corpus:
    return Corpus.of([Material(*each) for each in zip(gold_set.topics, gold_set.pools.each, strict=True)])


def with_scores(gold_set: GoldSet, corpus: Corpus, separation: float) -> Corpus:
    truth = gold_set.marked(gold_set.gold.aligned)
    scores = np.split(np.random.default_rng(0).normal(separation * truth), gold_set.pools.pair_starts[1:-1])
    materials = map(corpus.load, range(corpus.count))
    return Corpus.of(
        [
            replace(each, scores={"other": Scores(each.pool.a, each.pool.b, own)})
            for each, own in zip(materials, scores, strict=True)
        ]
    )


def _measured(gold_set: GoldSet, networks: Networks) -> tuple[dict[int | str, Quality], Coverage]:
    corpus, gold = corpus_of(gold_set), gold_set.gold
    trials: dict[int | str, Trial] = {
        each: simulate(corpus, gold, each, networks=networks) for each in sorted([*TARGETS, SCORES_BUDGET])
    }
    for name, (separation, _) in SCORES.items():
        scored = with_scores(gold_set, corpus, separation)
        trials[name] = simulate(scored, gold, SCORES_BUDGET, networks=networks)
    results = {name: trial.quality(gold_set.topics, gold) for name, trial in trials.items()}
    print(gold_set.name)
    for name, result in results.items():
        links, title = result.links, f"{result.labels} labels" + (f", {name}" if name in SCORES else "")
        print(
            f"  {title:32} links: precision {links.precision or 0:.3f}, recall {links.recall:.3f}, "
            f"F1 {links.f1:.3f}; groups: F1 {result.groups.f1:.3f}",
            flush=True,
        )
    checks = simulate_checks(gold_set, trials[CHECKED_BUDGET])
    print(
        f"  checks of {checks.sampled} of {checks.links:,} automatic links, whose precision is "
        f"{checks.precision:.3f}: the interval held in {checks.held:.1%} ({checks.would_hold:.1%} of all "
        f"possible samples), with a median width of {checks.median_width:.3f}",
        flush=True,
    )
    return results, checks


def _verdict(name: str, value: float, least: float) -> bool:
    print(f"{name:50}{value:7.3f}  at least {least:.2f}: {'met' if value >= least else 'MISSED'}")
    return value >= least


def main() -> None:
    sets = gold_sets(data_parser(__doc__).parse_args().data)
    networks = left_out_networks(sets)
    measured = {each.name: _measured(each, networks[each.family]) for each in sets}
    results, met = {name: each for name, (each, _) in measured.items()}, []

    def mean(run: int | str) -> float:
        return float(np.mean([each[run].links.f1 for each in results.values()]))

    for budget, (links, groups) in TARGETS.items():
        met.append(_verdict(f"mean F1 of links, {budget} labels", mean(budget), links))
        if "deplain-de" in results:
            value = results["deplain-de"][budget].groups.f1
            met.append(_verdict(f"F1 of deplain-de's groups, {budget} labels", value, groups))
    for name, (_, least) in SCORES.items():
        met.append(
            _verdict(f"gain from {name}, {SCORES_BUDGET} labels", mean(name) - mean(SCORES_BUDGET), least)
        )
    held = min(checks.held for _, checks in measured.values())
    met.append(_verdict("least share of checks whose interval held", held, LEAST_COVERAGE))
    if not all(met):
        raise SystemExit("A target was missed.")


if __name__ == "__main__":
    main()
