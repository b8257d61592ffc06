"""Between the database and an own model's predictions as arrays. A label is stored as the score 1 or 0."""

import zlib
from collections.abc import Iterator

import numpy as np

from annotation.models import OwnModel, OwnPredictions
from annotation.models.rankings import CANDIDATE
from common.columns import MISSING, pair_keys

# They are read and written a topic at a time, which bounds the memory that any step needs.
MOST_IN_A_TOPIC = 5_000_000
# The segments' places in the row's list of ids.
_STORED = np.dtype([("a", "<u4"), ("b", "<u4"), ("score", "<f8")])


def keys_of(predicted: np.ndarray) -> np.ndarray:
    return pair_keys(predicted["a"], predicted["b"])


def packed(model: OwnModel, topic_id: int, predicted: np.ndarray) -> OwnPredictions:
    """From an array of `CANDIDATE` that is not empty. Like bytes go side by side, as most of them repeat."""
    predicted = predicted[np.argsort(keys_of(predicted))]
    ids = np.unique([predicted["a"], predicted["b"]])
    rows = np.empty(len(predicted), _STORED)
    rows["a"], rows["b"] = np.searchsorted(ids, [predicted["a"], predicted["b"]])
    rows["score"] = predicted["score"]
    return OwnPredictions(
        model=model,
        topic_id=topic_id,
        count=len(rows),
        lowest=float(rows["score"].min()),
        highest=float(rows["score"].max()),
        segments=ids.tolist(),
        data=zlib.compress(rows.view(np.uint8).reshape(len(rows), -1).T.tobytes()),
    )


def unpacked(stored: OwnPredictions) -> np.ndarray:
    """An array of `CANDIDATE`. It may name segments that have retired or were deleted since."""
    planes = zlib.decompressobj().decompress(stored.data, stored.count * _STORED.itemsize)
    rows = (
        np.frombuffer(planes, np.uint8).reshape(_STORED.itemsize, stored.count).T.copy().view(_STORED)[:, 0]
    )
    # A project file has no id for a segment that was deleted before the move.
    ids = np.array([MISSING if each is None else each for each in stored.segments], np.int64)
    predicted = np.empty(len(rows), CANDIDATE)
    predicted["a"], predicted["b"] = np.sort([ids[rows["a"]], ids[rows["b"]]], axis=0)
    predicted["score"] = rows["score"]
    return predicted[predicted["a"] != MISSING]


def is_sound(stored: OwnPredictions) -> bool:
    """For a row from a project file."""
    if not 0 < stored.count <= MOST_IN_A_TOPIC:
        return False
    try:
        predicted = unpacked(stored)
    except (ValueError, IndexError, TypeError, zlib.error):
        return False
    in_range = (stored.lowest <= predicted["score"]) & (predicted["score"] <= stored.highest)
    is_finite = np.isfinite([stored.lowest, stored.highest]).all()
    return bool(is_finite and in_range.all() and (predicted["a"] < predicted["b"]).all())


def in_topic(model: OwnModel, topic_id: int) -> np.ndarray:
    stored = model.topics.filter(topic=topic_id).first()
    return unpacked(stored) if stored else np.empty(0, CANDIDATE)


def by_topic(model: OwnModel) -> Iterator[tuple[int, np.ndarray]]:
    for stored in model.topics.order_by("topic_id").iterator(20):
        yield stored.topic_id, unpacked(stored)
