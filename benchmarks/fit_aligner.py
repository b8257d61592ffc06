"""Fit the aligner's networks on corpora with gold, and on variations of them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from aligner.linking.contenders import contenders
from aligner.linking.network import DEFAULT_PATH, Network, Networks, standardised, swap_signs
from aligner.linking.view import Features, View
from aligner.pool import build_pool
from benchmarks.gold_sets import GoldSet, data_parser, gold_sets
from benchmarks.variations import Example, Source

STAGES = 2
# For each kind of variation: its segments for each corpus, and its weight beside the corpus as it is.
VARIATIONS = {
    "changed": (4000, 0.5),
    "rewrites": (5500, 0.8),
    "collections": (2000, 0.4),
    "summaries": (2500, 0.25),
    "sections": (1500, 0.3),
}
# A stage is the mean of a few small networks, which varies far less with the seed than one does.
MEMBERS, UNITS, EPOCHS, PENALTY = 4, 24, 8, 0.3
# A corpus counts as this many links, whatever its size.
LINKS = 2000
# A later stage must cope with an earlier one whose level is off, as it is on a new corpus.
LEVEL_NOISE = 0.7


@dataclass(frozen=True, eq=False)
class Lesson:
    view: View
    # For each contender: 1, 0 or NaN.
    truth: np.ndarray
    weight: float


def lessons_by_family(sets: Sequence[GoldSet]) -> dict[str, list[Lesson]]:
    lessons: dict[str, list[Lesson]] = {}
    for gold_set in sets:
        source, share = Source(gold_set), 1 / sum(each.family == gold_set.family for each in sets)
        own = lessons.setdefault(gold_set.family, [])
        own += _lessons(list(source.originals()), share)
        for kind, (segments, weight) in VARIATIONS.items():
            varied = source.variations(kind, int(segments * share), np.random.default_rng(0))
            own += _lessons(list(varied), share * weight)
    return lessons


def _lessons(examples: list[Example], weight: float) -> list[Lesson]:
    pools = [build_pool(each.topic) for each in examples]
    views = [View(each.topic, pool, contenders(pool)) for each, pool in zip(examples, pools, strict=True)]
    truths = [each.truth[view.grid.a, view.grid.b] for each, view in zip(examples, views, strict=True)]
    weight *= LINKS / sum(map(np.nansum, truths))
    return [Lesson(view, truth, weight) for view, truth in zip(views, truths, strict=True)]


def fit_networks(lessons: dict[str, list[Lesson]], seed: int = 0) -> Networks:
    every, random = [lesson for each in lessons.values() for lesson in each], np.random.default_rng(seed)
    guesses, stages = [lesson.view.rough for lesson in every], list[Network]()
    features = [lesson.view.first_features for lesson in every]
    for number in range(STAGES):
        if number:
            guesses = [_roughened(stages[-1].read(each).logits, random) for each in features]
            features = [
                lesson.view.features(
                    guess, _some_labels(lesson, guess, random) if number == STAGES - 1 else None
                )
                for lesson, guess in zip(every, guesses, strict=True)
            ]
        stages.append(_network(features, every, guesses, random))
    # As it will be read from the file, rounding and all.
    return Networks.from_json(Networks(list(lessons), stages).to_json())


def left_out_networks(sets: Sequence[GoldSet]) -> dict[str, Networks]:
    """For each corpus, networks fitted on all the others."""
    lessons = lessons_by_family(sets)
    if len(lessons) < 2:
        raise SystemExit("Leaving one corpus out takes two or more.")
    return {
        left: fit_networks({name: each for name, each in lessons.items() if name != left}) for left in lessons
    }


def _roughened(logits: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return expit(logits.astype(np.float64) + random.normal(0, LEVEL_NOISE))


def _some_labels(lesson: Lesson, guess: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Half of the topics have none. In the others, doubtful pairs are the likeliest to have one."""
    rate = random.choice([0, random.uniform(0, 1.2)])
    return np.where(random.random(len(guess)) < rate * (4 * guess * (1 - guess)) ** 1.5, lesson.truth, np.nan)


def _network(
    features: list[Features],
    lessons: list[Lesson],
    guesses: list[np.ndarray],
    random: np.random.Generator,
) -> Network:
    names, truth = features[0].names, np.concatenate([lesson.truth for lesson in lessons])
    # Most negatives are plain, and a sample of those stands for all.
    chance = np.where(truth == 1, 1, np.minimum(0.05 + 3 * np.concatenate(guesses), 1))
    kept = (random.random(len(truth)) < chance) & ~np.isnan(truth)
    weights = np.repeat([lesson.weight for lesson in lessons], [len(lesson.truth) for lesson in lessons])
    parts = np.split(kept, np.cumsum([len(each.rows) for each in features])[:-1])
    rows = np.vstack([each.rows[part] for each, part in zip(features, parts, strict=True)])
    weights = (weights / chance)[kept]
    signs = swap_signs(names)
    means = rows.mean(axis=0) * (signs > 0)
    scales = np.maximum(np.sqrt(((rows - means) ** 2).mean(axis=0)), 0.1)
    rows = standardised(rows, means, scales)
    fitted = [_member(rows, signs, truth[kept], weights / weights.mean(), random) for _ in range(MEMBERS)]
    hidden = np.hstack([np.vstack([each.coefs_[0], each.intercepts_[0]]) for each in fitted])
    output = np.concatenate([each.coefs_[1][:, 0] for each in fitted]) / MEMBERS
    bias = np.mean([each.intercepts_[1] for each in fitted])
    return Network(names, means, scales, hidden, np.append(output, bias).astype(np.float32))


def _member(
    rows: np.ndarray, signs: np.ndarray, truth: np.ndarray, weights: np.ndarray, random: np.random.Generator
) -> MLPClassifier:
    swapped = np.where(random.random((len(rows), 1)) < 0.5, rows * signs, rows)
    network = MLPClassifier(
        (UNITS,), alpha=PENALTY, batch_size=512, max_iter=EPOCHS, random_state=int(random.integers(2**31))
    )
    with warnings.catch_warnings():
        # Stopping early is meant: it keeps the networks from learning these corpora by heart.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return network.fit(swapped, truth.astype(int), sample_weight=weights.astype(np.float32))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("-o", "--output", type=Path, default=DEFAULT_PATH, metavar="FILE")
    arguments = parser.parse_args()
    networks = fit_networks(lessons_by_family(gold_sets(arguments.data)))
    arguments.output.write_text(networks.to_json(), encoding="utf-8")


if __name__ == "__main__":
    main()
