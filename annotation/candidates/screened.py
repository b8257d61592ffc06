"""What screenings have kept and dropped. Neither is a label: most kept pairs are not aligned."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from annotation.models import TaskSlot
from common.columns import columns
from corpora.models import Project, Segment

# Segment ids with a < b, as in a stored pair.
SCREENED = np.dtype([("a", "<i8"), ("b", "<i8"), ("kept", "?")])


def screened_pairs(project: Project, topic_id: int | None = None) -> np.ndarray:
    """An array of `SCREENED`, of today's segments. One screener's keep is enough."""
    slots = TaskSlot.objects.counted().filter(task__screening__project=project)
    segments = Segment.objects.of(project).current()
    if topic_id is not None:
        slots, segments = slots.filter(task__topic=topic_id), segments.filter(document__topic=topic_id)
    kept = defaultdict[int, list[int]](list)
    for task_id, ids in slots.values_list("task", "answer__kept"):
        kept[task_id] += ids
    if not kept:
        return np.empty(0, SCREENED)
    tasks = project.tasks.filter(pk__in=slots.values("task")).values_list("pk", "passage", "candidates")
    found = np.concatenate([_pairs(passage, others, kept[pk]) for pk, passage, others in tasks.iterator()])
    (current,) = columns(segments, "pk")
    found = np.sort(found[np.isin(found["a"], current) & np.isin(found["b"], current)])
    # A pair is in two lists where work was set aside and restored. The last of equals is the kept one.
    return found[(np.diff(found["a"], append=-1) != 0) | (np.diff(found["b"], append=-1) != 0)]


def has_screened(project: Project) -> bool:
    return TaskSlot.objects.counted().filter(task__screening__project=project).exists()


def _pairs(passage: int, candidates: list[int], kept: Iterable[int]) -> np.ndarray:
    found = np.empty(len(candidates), SCREENED)
    found["a"], found["b"] = np.minimum(passage, candidates), np.maximum(passage, candidates)
    found["kept"] = np.isin(candidates, list(kept))
    return found
