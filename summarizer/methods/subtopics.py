"""Which documents tell the same story."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import linkage

from summarizer.methods.clustering import single_link
from summarizer.methods.collection import Collection
from summarizer.methods.likeness import likeness_vectors
from summarizer.methods.settings import Settings
from summarizer.methods.vectors import members_of, sum_rows, unit_rows

PAPER_THRESHOLD = 0.5
# `benchmarks/fit_subtopics.py` fits them, for likeness with a real background's IDF and without.
WEIGHTS_PATH = Path(__file__).with_name("subtopic_weights.json")
FEATURES = (
    "level",
    "mean",
    "nearest",
    "one_group",
    "two_groups",
    "against_one",
    "against_two",
    "size",
    "length",
)
# Two lone documents of under so many terms need this much more, as a joined story may go untold.
LONE_TERMS, LONE_DOUBT = 70, 1.5

# Joining holds every pair of documents, so more than this are first grouped by single link at these cosines.
MAX_DOCUMENTS_TO_JOIN = 2_000
THRESHOLD, THRESHOLD_WITH_IDF = 0.15, 0.08
# The weights were fitted on stories of a few documents, so a larger group counts as this many.
_LARGEST_GROUP = 3

# A text with fewer content words may share hardly any with any one other text on its subject.
SHORT_TEXT = 60
HOST_DOCUMENTS = 2
# Of the mean cosine within the host: reviews of one product are far less alike than reports of one event.
STRAY_COHESION_SHARE = 0.1


class Join(NamedTuple):
    """A step of average linkage: the numbers of two earlier steps or documents, and their documents."""

    parts: tuple[int, int]
    one: list[int]
    other: list[int]
    features: list[float]


def find_subtopics(collection: Collection, settings: Settings) -> np.ndarray:
    """A number for each document; subtopics are numbered by their first document."""
    vectors = collection.document_vectors
    if settings.method == "igr-mmr" or settings.link_threshold is not None:
        return single_link(
            vectors, PAPER_THRESHOLD if settings.link_threshold is None else settings.link_threshold
        )
    groups, likeness = np.zeros(collection.size, int), likeness_vectors(collection)
    if collection.size > MAX_DOCUMENTS_TO_JOIN:
        groups = single_link(vectors, THRESHOLD if collection.contrast.is_flat else THRESHOLD_WITH_IDF)
    weights, lengths = _weights()[kind_of(collection)], collection.document_counts.sum(axis=1)
    parts = np.zeros(collection.size, int)
    for members in members_of(groups):
        if 1 < len(members) <= MAX_DOCUMENTS_TO_JOIN:
            parts[members] = _best_cut(list(joins(likeness[members], lengths[members])), weights)
    return _renumbered(
        _adopt_short_texts(collection, likeness, _renumbered(groups * collection.size + parts))
    )


def kind_of(collection: Collection) -> str:
    return "alone" if collection.contrast.is_flat else "with_background"


@cache
def _weights() -> dict[str, np.ndarray]:
    stored = json.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
    return {kind: np.array([each[name] for name in FEATURES]) for kind, each in stored.items()}


def joins(vectors: sparse.csr_array, lengths: np.ndarray) -> Iterator[Join]:
    alike, count = (vectors @ vectors.T).toarray(), vectors.shape[0]
    # For each document and step: its documents, and the summed likeness of every two of them.
    members, inner = [[each] for each in range(count)], [0.0] * count
    for a, b in _tree(alike):
        one, other = members[a], members[b]
        across = alike[np.ix_(one, other)]
        within = [
            inner[each] / (size * (size - 1) / 2) for each in (a, b) if (size := len(members[each])) > 1
        ]
        mean, nearest = _log(across.mean()), _log((across.max(axis=0).mean() + across.max(axis=1).mean()) / 2)
        groups = [len(within) == 1, len(within) == 2]
        against = [is_so and mean - _log(sum(within) / len(within)) for is_so in groups]
        smaller = np.log(min(len(one), len(other), _LARGEST_GROUP))
        length = min(np.log1p(lengths[each]).mean() for each in (one, other))
        yield Join((a, b), one, other, [1, mean, nearest - mean, *groups, *against, smaller, length])
        members.append(one + other)
        inner.append(inner[a] + inner[b] + across.sum())


def _tree(alike: np.ndarray) -> list[list[int]]:
    """Each likeness is taken against the two documents' highest, as some are like every other."""
    highest = np.sqrt((alike - np.diag(np.diag(alike))).max(axis=1) + 0.01)
    relative = (alike / np.outer(highest, highest))[np.triu_indices(len(alike), 1)]
    return linkage((1 - relative).clip(min=0), "average")[:, :2].astype(int).tolist()


def _log(likeness: float) -> float:
    return float(np.log(likeness + 0.01))


def _best_cut(steps: list[Join], weights: np.ndarray) -> np.ndarray:
    """The groups whose joins have the highest sum of log-odds."""
    groups = np.arange(len(steps) + 1)
    joined, best = [0.0] * len(groups), [0.0] * len(groups)
    for step in steps:
        is_short = step.features[FEATURES.index("length")] < np.log(LONE_TERMS)
        doubt = LONE_DOUBT if is_short and len(step.one) == len(step.other) == 1 else 0
        joined.append(sum(joined[each] for each in step.parts) + weights @ step.features - doubt)
        best.append(max(joined[-1], apart := sum(best[each] for each in step.parts)))
        if joined[-1] > apart:
            groups[step.one + step.other] = step.one[0]
    return groups


def _renumbered(groups: np.ndarray) -> np.ndarray:
    numbers: dict[int, int] = {}
    return np.array([numbers.setdefault(group, len(numbers)) for group in groups])


def _adopt_short_texts(collection: Collection, likeness: sparse.csr_array, groups: np.ndarray) -> np.ndarray:
    """A short text left on its own joins the subtopic of several whose centroid is nearest, if it is near."""
    sizes, words = np.bincount(groups), np.bincount(groups, collection.document_counts.sum(axis=1))
    hosts = np.flatnonzero(sizes >= HOST_DOCUMENTS)
    short = np.flatnonzero((sizes < HOST_DOCUMENTS) & (words < SHORT_TEXT))
    if not len(hosts) or not len(short):
        return groups
    sums = sum_rows(likeness, groups, len(sizes))
    cosines = unit_rows(sums[short]) @ unit_rows(sums[hosts]).T
    nearest = hosts[cosines.argmax(axis=1).ravel()]
    cohesion = (sums.power(2).sum(axis=1)[nearest] - sizes[nearest]) / (sizes[nearest] * (sizes[nearest] - 1))
    near = cosines.max(axis=1).toarray().ravel() > STRAY_COHESION_SHARE * cohesion
    joined = np.arange(len(sizes))
    joined[short[near]] = nearest[near]
    return joined[groups]
