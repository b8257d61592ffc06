"""The ranking that learns: a logistic model, refitted on the labels so far, around weights fitted before."""

import hashlib
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import expit

from aligner.evidence import Evidence
from aligner.keys import pair_keys
from aligner.logistic import fit_logistic
from aligner.pool import Pool
from aligner.pools import Labels, Pairs, Pools, Ranking
from aligner.screening_odds import DROPPED, KEPT
from aligner.weights import Weights, default_weights
from common.errors import InputError

NO_GROUP = -1

_FIRST_BATCH = 5
_BATCH_SHARE = 0.04
# Past this many labels a refit costs more and changes less, so batches grow faster.
_SETTLED = 15_000
_SETTLED_SHARE = 0.15
# How firmly a standardised coefficient, and the intercept, are held to their starting values.
_PENALTY = 80.0
_INTERCEPT_PENALTY = 0.3
_EXTRA_NEGATIVES = 300
_MOST_NEGATIVES = 30_000
_PAIRS_AT_ONCE = 30_000
# For each of a screening's features, its answer and its starting weight.
_SCREENING = {"kept": (1, KEPT), "dropped": (0, DROPPED)}
_SCREENING_SCALE = 0.15


def refit_interval(judged: int) -> int:
    """How many more pairs may be judged before the next refit, when the last one saw `judged`."""
    return max(_FIRST_BATCH, int(_BATCH_SHARE * judged), int(_SETTLED_SHARE * (judged - _SETTLED)))


def model_name(labels: Labels) -> str:
    """What a pair records of the model that proposed it: the starting weights and the number of labels."""
    return f"adaptive-{default_weights().digest}-{len(labels)}"


def rank_unasked(
    pools: Sequence[Pool],
    labels: Labels,
    asked: Pairs | None = None,
    limit: int | None = None,
    seed: int = 0,
    weights: Weights | None = None,
    groups: Sequence[int] | None = None,
) -> Ranking:
    """Refit, and rank the pools' pairs that are neither labelled nor in `asked`. Scores are chances.

    With `groups`, a number or `NO_GROUP` for each pool, each group in turn gives up to `limit` pairs.
    """
    return Learner(pools, weights).rank(labels, asked, limit, seed, groups)


class Learner:
    """`rank` depends on its arguments alone; a learner that is kept only saves repeating work."""

    def __init__(
        self, pools: Sequence[Pool], weights: Weights | None = None, screened: Labels | None = None
    ) -> None:
        """`screened` has 1 for a kept pair and 0 for a dropped one. They are features, and no labels."""
        self.pools = Pools(pools)
        self._weights = weights or default_weights()
        evidence = self._evidence(Labels.none()).features(self.pools.a[:0], self.pools.b[:0])
        names = self._weights.adaptive.coefficients
        if unknown := [name for name in evidence if name not in names]:
            raise InputError(
                f"The weights lack the feature {unknown[0]}; use weights fitted with this version."
            )
        self._pool_names = [name for name in names if name not in evidence]
        self._screened = self._screening_columns(screened) if screened else {}
        self._names = [*self._pool_names, *evidence, *self._screened]
        self._lessons: dict[bytes, tuple[np.ndarray, np.ndarray]] = {}

    def rank(
        self,
        labels: Labels,
        asked: Pairs | None = None,
        limit: int | None = None,
        seed: int = 0,
        groups: Sequence[int] | None = None,
        among: Pairs | None = None,
    ) -> Ranking:
        """As `rank_unasked`. With `among`, it ranks only those pairs."""
        labels = self._tidied(labels)
        taken = self.pools.places(*self.pools.numbered(labels + asked if asked else labels))
        is_open = np.ones(len(self.pools), bool)
        is_open[taken[taken >= 0]] = False
        places = np.flatnonzero(is_open)
        if not len(places):
            return Ranking.none()
        evidence = self._evidence(labels)
        coefficients = self._fit(labels, evidence, places, np.random.default_rng([seed, len(labels)]))
        if among is not None:
            places = np.intersect1d(places, self.pools.places(*self.pools.numbered(among)))
        logits = self._logits(coefficients, evidence, places)
        if groups is None:
            best = _best_first(logits, limit)
        else:
            best = _best_of_each(logits, limit, np.array(groups)[self.pools.topic_of[self.pools.a[places]]])
        pairs = self.pools.pairs(self.pools.a[places[best]], self.pools.b[places[best]])
        return Ranking(pairs.topic, pairs.a, pairs.b, expit(logits[best].astype(np.float64)))

    def _screening_columns(self, screened: Labels) -> dict[str, np.ndarray]:
        places = self.pools.places(*self.pools.numbered(screened))
        answers = np.full(len(self.pools), -1, np.int8)
        answers[places[places >= 0]] = screened.label[places >= 0]
        return {name: answers == answer for name, (answer, _) in _SCREENING.items()}

    def _changing(self, evidence: Evidence, places: np.ndarray) -> dict[str, np.ndarray]:
        """The features that people's work gives."""
        screened = {name: column[places] for name, column in self._screened.items()}
        return evidence.features(self.pools.a[places], self.pools.b[places]) | screened

    def _tidied(self, labels: Labels) -> Labels:
        """Each pair once, where it was first judged, with the mean of its labels."""
        values = np.asarray(labels.label, np.float64)
        if not ((values >= 0) & (values <= 1)).all():
            raise ValueError("A label lies between 0 and 1.")
        a, b = self.pools.numbered(labels)
        _, firsts, groups = np.unique(pair_keys(a, b), return_index=True, return_inverse=True)
        means = np.bincount(groups, values) / np.bincount(groups)
        order = np.argsort(firsts)
        pairs = self.pools.pairs(a[firsts[order]], b[firsts[order]])
        return Labels(pairs.topic, pairs.a, pairs.b, means[order])

    def _evidence(self, labels: Labels) -> Evidence:
        return Evidence(self.pools.layout, self.pools.topic_of, *self.pools.numbered(labels), labels.label)

    def _rows(self, evidence: Evidence, places: np.ndarray) -> np.ndarray:
        columns = self._changing(evidence, places).values()
        return np.column_stack([self.pools.features(places, self._pool_names), *columns]).astype(np.float32)

    def _history(self, labels: Labels) -> tuple[np.ndarray, np.ndarray]:
        """A row for each label in the pools, with the evidence as it stood before that label's batch.

        Today's evidence would mislead: accepting a pair gets its neighbours asked, so their labels, even
        the rejections, would give its own away.
        """
        places = self.pools.places(*self.pools.numbered(labels))
        digest, lessons = hashlib.sha256(), {}
        for batch in _batches(len(labels)):
            for column in (labels.topic, labels.a, labels.b, labels.label):
                digest.update(column[batch].tobytes())
            key, inside = digest.digest(), places[batch] >= 0
            lessons[key] = self._lessons.get(key) or (
                self._rows(self._evidence(labels[: batch.start]), places[batch][inside]),
                labels.label[batch][inside],
            )
        self._lessons = lessons
        rows, values = zip(*lessons.values(), strict=True)
        return np.concatenate(rows), np.concatenate(values)

    def _fit(
        self, labels: Labels, evidence: Evidence, open_places: np.ndarray, random: np.random.Generator
    ) -> np.ndarray:
        """A coefficient for each name, and the intercept last."""
        model = self._weights.adaptive
        starts = model.coefficients | {name: weight for name, (_, weight) in _SCREENING.items()}
        start = np.array([starts[name] for name in self._names])
        if not len(labels):
            return np.append(start, model.intercept)
        rows, values, counts = _thinned(*self._history(labels), random)
        # Only likely pairs get asked. Random ones, nearly all negative, keep the model sane on the rest.
        extra = np.sort(
            random.choice(open_places, min(_EXTRA_NEGATIVES, len(open_places) // 20), replace=False)
        )
        rows = np.concatenate([rows, self._rows(evidence, extra)])
        values, counts = np.pad(values, (0, len(extra))), np.pad(counts, (0, len(extra)), constant_values=1)
        # Centred, the intercept can follow this corpus's rate of alignments and leave the rest alone.
        centre = rows.sum(axis=0) / max(len(rows), 1)
        scales = np.array([self._weights.scales.get(name, _SCREENING_SCALE) for name in self._names])
        fitted = fit_logistic(
            np.column_stack([rows - centre, np.ones(len(rows), np.float32)]),
            values,
            counts,
            prior=np.append(start, model.intercept + start @ centre),
            penalty=np.append(_PENALTY * scales**2, _INTERCEPT_PENALTY),
        )
        fitted[-1] -= fitted[:-1] @ centre
        return fitted

    def _logits(self, coefficients: np.ndarray, evidence: Evidence, places: np.ndarray) -> np.ndarray:
        named = dict(zip(self._names, coefficients.tolist(), strict=False))
        of_pools = {name: named[name] for name in self._pool_names}
        logits = self.pools.weighted_sum(of_pools)[places]
        for start in range(0, len(places), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            for name, column in self._changing(evidence, places[part]).items():
                logits[part] += named[name] * column
        return logits + np.float32(coefficients[-1])


def _batches(count: int) -> Iterator[slice]:
    start = 0
    while start < count:
        end = start + refit_interval(start)
        yield slice(start, end)
        start = end


def _thinned(
    rows: np.ndarray, labels: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A sample of the negatives where there are very many, with how many rows each kept row stands for."""
    chance = np.where(labels > 0, 1, min(1, _MOST_NEGATIVES / max((labels == 0).sum(), 1)))
    kept = random.random(len(labels)) < chance
    return rows[kept], labels[kept], 1 / chance[kept]


def _best_first(logits: np.ndarray, limit: int | None) -> np.ndarray:
    if limit and limit < len(logits):
        contenders = np.flatnonzero(logits >= np.partition(logits, -limit)[-limit])
        return contenders[np.argsort(-logits[contenders], kind="stable")[:limit]]
    return np.argsort(-logits, kind="stable")[:limit]


def _best_of_each(logits: np.ndarray, limit: int | None, groups: np.ndarray) -> np.ndarray:
    members = (np.flatnonzero(groups == group) for group in range(groups.max() + 1))
    return np.concatenate(
        [np.empty(0, np.intp), *(each[_best_first(logits[each], limit)] for each in members)]
    )
