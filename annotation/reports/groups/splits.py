"""The split of a dataset that a topic belongs to."""

import hashlib
from typing import Literal

from corpora.models import Project

Split = Literal["train", "validation", "test"]
TRAIN: Split = "train"
SPLITS: tuple[Split, ...] = (TRAIN, "validation", "test")
_BY_TENTH: tuple[Split, ...] = ("test", "validation", *[TRAIN] * 8)


def split_of(topic_name: str) -> Split:
    """By its name alone, so that it never moves: not with options, further votes, other topics or servers."""
    return _BY_TENTH[int(hashlib.sha256(topic_name.encode()).hexdigest(), 16) * 10 >> 256]


def topics_by_split(project: Project) -> dict[Split, list[int]]:
    found: dict[Split, list[int]] = {split: [] for split in SPLITS}
    for pk, name in project.topics.published().order_by("pk").values_list("pk", "name"):
        found[split_of(name)].append(pk)
    return found
