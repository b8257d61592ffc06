"""Reading a version's predictions. A settled or disputed pair always overrules the model."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from annotation.core.submitted import submitted_documents
from annotation.models import LEAST_PROBABILITY, PREDICTION, AutomaticRun, AutomaticVersion, PairQuerySet
from common.columns import MISSING, as_subquery, columns, looked_up, pair_keys
from corpora.indexing import segment_documents
from corpora.segment_documents import SegmentDocuments


@dataclass(frozen=True, eq=False)
class Predicted:
    """The predictions of many topics, in the order of ids."""

    # The ids of the topics that were aligned, also those with no prediction left.
    covered: list[int]
    # For each row of `PREDICTION` its topic's id, and in two rows the ids of its segments' documents.
    topics: np.ndarray
    rows: np.ndarray
    documents: np.ndarray

    @property
    def ends(self) -> np.ndarray:
        return np.stack([self.rows["a"], self.rows["b"]])

    def where(self, kept: np.ndarray) -> "Predicted":
        arrays = (each.compress(kept, axis=-1) for each in (self.topics, self.rows, self.documents))
        return Predicted(self.covered, *arrays)

    def at_least(self, threshold: float) -> "Predicted":
        return self.where(is_at_least(self.rows, threshold))


def automatic_links(
    version: AutomaticVersion, results: PairQuerySet, topic_ids: Collection[int] | None = None
) -> Iterator[tuple[int, np.ndarray]]:
    """As `predictions`, those at or above the version's threshold."""
    return predictions(version, results, topic_ids, at_least=version.threshold)


def predictions(
    version: AutomaticVersion,
    results: PairQuerySet,
    topic_ids: Collection[int] | None = None,
    *,
    at_least: float = LEAST_PROBABILITY,
) -> Iterator[tuple[int, np.ndarray]]:
    """Each topic's id and its array of `PREDICTION`, both in the order of ids, less what `results` decide."""
    found = all_predictions(version, results, topic_ids, at_least=at_least)
    arrays = np.split(found.rows, np.searchsorted(found.topics, found.covered[1:]))
    return zip(found.covered, arrays, strict=False)


def all_predictions(
    version: AutomaticVersion,
    results: PairQuerySet,
    topic_ids: Collection[int] | None = None,
    *,
    at_least: float = LEAST_PROBABILITY,
    touching: np.ndarray | None = None,
    documents: SegmentDocuments | None = None,
) -> Predicted:
    """As `predictions`, in one array. `touching` keeps those that have one of these segments.

    `documents` are for a caller that has read them already.
    """
    stored, decided = version.run.topics.order_by("topic_id"), results
    if topic_ids is not None:
        chosen = as_subquery(list(topic_ids))
        stored, decided = stored.filter(topic__in=chosen), results.filter(topic__in=chosen)
    data = dict(stored.values_list("topic", "data"))
    rows = np.frombuffer(b"".join(data.values()), PREDICTION)
    sizes = np.array([len(each) // PREDICTION.itemsize for each in data.values()], np.int64)
    wanted = is_at_least(rows, at_least)
    if touching is not None:
        wanted &= np.isin(rows["a"], touching) | np.isin(rows["b"], touching)
    rows, topics = rows.compress(wanted), np.repeat(np.array(list(data), np.int64), sizes).compress(wanted)
    of_ends = (documents or segment_documents(version.project, topic_ids)).of(
        np.stack([rows["a"], rows["b"]])
    )
    kept = (of_ends != MISSING).all(axis=0) & ~_are_among(rows, *columns(decided, "a", "b"))
    if submitted := submitted_documents(version.project, results):
        # `b` is the newer segment, and those that were cut after the submissions were not judged.
        newest = np.array([max(chain(*each.segments), default=0) for each in submitted])
        keys = pair_keys(*np.array([each.key for each in submitted]).T).astype(np.int64)
        kept &= rows["b"] > looked_up(pair_keys(*np.sort(of_ends, axis=0)).astype(np.int64), keys, newest)
    return Predicted(list(data), topics, rows, of_ends).where(kept)


def _are_among(rows: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    # One end is quick to look up, and rules most rows out.
    found = np.isin(rows["a"], a)
    found[found] = np.isin(pair_keys(rows["a"][found], rows["b"][found]), pair_keys(a, b))
    return found


def learnt_from(run: AutomaticRun) -> PairQuerySet:
    """The pairs that were complete when it learnt."""
    return run.project.pairs.filter(completed_at__lte=run.learnt_until or run.created_at)


def is_at_least(predicted: np.ndarray, threshold: float) -> np.ndarray:
    """In the precision that they are stored in, so that 0.7 is at least 0.7."""
    return predicted["probability"] >= np.float32(threshold)


def packed(a: np.ndarray, b: np.ndarray, probability: np.ndarray) -> bytes:
    """What `TopicPredictions` stores for these segment ids."""
    found = np.empty(len(a), PREDICTION)
    found["a"], found["b"] = np.sort([a, b], axis=0)
    found["probability"] = np.round(probability, 4)
    return np.sort(found[is_at_least(found, LEAST_PROBABILITY)], order=["a", "b"]).tobytes()
