"""Fit the weights of blend, and those that adaptive starts from, on corpora with gold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from aligner.evidence import Evidence
from aligner.logistic import fit_logistic
from aligner.weights import DEFAULT_PATH, Model, Weights
from benchmarks.gold_sets import GoldSet, data_parser, gold_sets

# Adaptive's examples come from several moments of a project: pairs judged, for each gold pair.
STAGES = (0, 0.25, 0.6, 1.2, 3)
# The votes of those moments are sometimes wrong, so that the weights don't trust a vote blindly.
MISS, FALSE_ALARM = 0.1, 0.005
PENALTY = 100.0
NEGATIVE_WEIGHT = 0.3
# Every set counts as this many positives, whatever its size.
POSITIVES = 500
SAMPLE = 4000
# Which side is which differs among corpora, and embeddings among models: only votes can weigh these.
LEFT_TO_VOTES = ("signed_", "semantic")
SEMANTIC_SCALE = 0.15


@dataclass
class Examples:
    names: list[str]
    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray


@dataclass
class Lessons:
    name: str
    blend: Examples
    adaptive: Examples


def lessons_of(gold_set: GoldSet) -> Lessons:
    random, pools = np.random.default_rng(0), gold_set.pools
    truth, sure = gold_set.marked(gold_set.gold.aligned), ~gold_set.marked(gold_set.gold.unsure)
    names = max((pool.names.tolist() for pool in pools.each), key=len)

    def ranked(coefficients: dict[str, float]) -> np.ndarray:
        order = np.argsort(-pools.weighted_sum(coefficients), kind="stable")
        return order[sure[order]]

    places, weights = _sample(ranked({"characters": 1}), truth, random)
    blend = Examples(names, pools.features(places, names), truth[places], weights)
    order, stages = ranked(_fit([blend])[0].coefficients), []
    for stage in STAGES:
        judged, rest = np.split(order, [int(stage * truth.sum())])
        votes = truth[judged] ^ (random.random(len(judged)) < np.where(truth[judged], MISS, FALSE_ALARM))
        evidence = Evidence(pools.layout, pools.topic_of, pools.a[judged], pools.b[judged], votes * 1.0)
        places, weights = _sample(rest, truth, random)
        columns = evidence.features(pools.a[places], pools.b[places])
        stages.append(
            (np.column_stack([pools.features(places, names), *columns.values()]), truth[places], weights)
        )
    adaptive = Examples([*names, *columns], *map(np.concatenate, zip(*stages, strict=True)))
    return Lessons(gold_set.name, blend, adaptive)


def _sample(
    ranked: np.ndarray, truth: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Every positive, and negatives mostly from the top; each weighted by what it stands for."""
    chance = np.minimum(1, SAMPLE / 8 / np.arange(1, len(ranked) + 1) + SAMPLE / 2 / max(len(ranked), 1))
    weights = np.where(truth[ranked], 1, NEGATIVE_WEIGHT / chance) * POSITIVES / truth.sum()
    kept = truth[ranked] | (random.random(len(ranked)) < chance)
    return ranked[kept], weights[kept]


def _fit(sets: Sequence[Examples]) -> tuple[Model, dict[str, float]]:
    """One model, with an intercept for each set, since sets differ in how much they align."""
    names, rows = sets[0].names, np.concatenate([each.rows for each in sets]).astype(np.float64)
    means, scales = rows.mean(axis=0), np.where(rows.std(axis=0) > 1e-3, rows.std(axis=0), SEMANTIC_SCALE)
    used = np.array([not name.startswith(LEFT_TO_VOTES) for name in names])
    membership = np.repeat(np.eye(len(sets)), [len(each.rows) for each in sets], axis=0)
    fitted = fit_logistic(
        np.column_stack([(rows - means) / scales * used, membership]),
        np.concatenate([each.labels for each in sets]),
        np.concatenate([each.weights for each in sets]),
        prior=np.zeros(len(names) + len(sets)),
        penalty=np.repeat([PENALTY, 0.01], [len(names), len(sets)]),
    )
    coefficients = fitted[: len(names)] / scales
    intercept = fitted[len(names) :].mean() - coefficients @ means + math.log(NEGATIVE_WEIGHT)
    return Model(round(intercept, 4), _named(names, coefficients)), _named(names, scales)


def _named(names: list[str], values: np.ndarray) -> dict[str, float]:
    return dict(zip(names, (values.round(4) + 0.0).tolist(), strict=True))


def fit_weights(lessons: Sequence[Lessons]) -> Weights:
    blend, _ = _fit([each.blend for each in lessons])
    adaptive, scales = _fit([each.adaptive for each in lessons])
    used = {name: value for name, value in blend.coefficients.items() if value}
    return Weights([each.name for each in lessons], Model(blend.intercept, used), adaptive, scales)


def left_out_weights(sets: Sequence[GoldSet]) -> dict[str, Weights]:
    """For each set, weights fitted on the sets of all the other corpora."""
    if len({each.family for each in sets}) < 2:
        raise SystemExit("Leaving one set out takes two sets or more.")
    lessons = [(each.family, lessons_of(each)) for each in sets]
    return {one.name: fit_weights([each for family, each in lessons if family != one.family]) for one in sets}


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--without", action="append", default=[], metavar="SET", help="leave this set out")
    parser.add_argument("-o", "--output", type=Path, default=DEFAULT_PATH, metavar="FILE")
    arguments = parser.parse_args()
    sets = gold_sets(arguments.data)
    if unknown := set(arguments.without) - {each.name for each in sets}:
        parser.error(f"there is no set named {min(unknown)}")
    lessons = [lessons_of(each) for each in sets if each.name not in arguments.without]
    if not lessons:
        parser.error("no set is left to fit on")
    arguments.output.write_text(fit_weights(lessons).to_json(), encoding="utf-8")


if __name__ == "__main__":
    main()
