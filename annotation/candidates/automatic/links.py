"""Reading a version's predictions. A settled or disputed pair always overrules the model."""

from collections.abc import Collection, Iterator
from itertools import chain

import numpy as np

from annotation.core.submitted import submitted_documents
from annotation.models import LEAST_PROBABILITY, PREDICTION, AutomaticRun, AutomaticVersion, PairQuerySet
from common.columns import MISSING, as_subquery, columns, looked_up, pair_keys
from common.transactions import batches
from corpora.models import Segment

_TOPICS_AT_ONCE = 200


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
    stored = version.run.topics.order_by("topic_id")
    if topic_ids is not None:
        stored = stored.filter(topic__in=as_subquery(list(topic_ids)))
    submitted = {each.key: each for each in submitted_documents(version.project, results)}
    for batch in batches(list(stored.values_list("topic", flat=True)), _TOPICS_AT_ONCE):
        current, documents = columns(
            Segment.objects.current().filter(document__topic__in=batch), "pk", "document"
        )
        complete = pair_keys(*columns(results.filter(topic__in=batch), "a", "b"))
        arrays = {
            topic_id: np.frombuffer(data, PREDICTION)
            for topic_id, data in stored.filter(topic__in=batch).values_list("topic", "data")
        }
        every = np.concatenate([np.empty(0, PREDICTION), *arrays.values()])
        kept = is_at_least(every, at_least) & ~np.isin(pair_keys(every["a"], every["b"]), complete)
        one, other = np.sort([looked_up(every[end], current, documents) for end in "ab"], axis=0)
        kept &= one != MISSING
        for key in (
            submitted.keys() & set(zip(one.tolist(), other.tolist(), strict=True)) if submitted else ()
        ):
            # `b` is the newer segment, and those that were cut after the submissions were not judged.
            newest = max(chain(*submitted[key].segments), default=0)
            kept &= (one != key[0]) | (other != key[1]) | (every["b"] > newest)
        ends = np.cumsum([len(array) for array in arrays.values()], dtype=np.int64)
        for (topic_id, array), chosen in zip(arrays.items(), np.split(kept, ends), strict=False):
            yield topic_id, array[chosen]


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
