"""Which pairs of a topic may be proposed, and which segment of a pair comes first."""

import numpy as np

from aligner.topics import NO_SIDE, Topic
from common.errors import InputError

SCOPES = ("cross-document", "cross-side", "all")
UNPAIRED = -1


def pairing_groups(topic: Topic, scope: str, min_words: int = 0) -> np.ndarray:
    """A group for each segment, or UNPAIRED. Two segments make a pair when their groups differ."""
    if scope not in SCOPES:
        raise InputError(f"Unknown scope {scope!r}; choose from {', '.join(SCOPES)}.")
    choices = dict(zip(SCOPES, (topic.documents, topic.sides, np.arange(len(topic))), strict=True))
    groups = np.array(choices[scope], np.int32)
    if min_words > 0:
        groups[topic.content_words < min_words] = UNPAIRED
    return groups


def in_scope(groups_a: np.ndarray, groups_b: np.ndarray) -> np.ndarray:
    return (groups_a != groups_b) & (groups_a != UNPAIRED) & (groups_b != UNPAIRED)


def count_pairs(topic: Topic, scope: str = "cross-document", min_words: int = 0) -> int:
    """The number of pairs in scope, without listing them."""
    return count_group_pairs(pairing_groups(topic, scope, min_words))


def count_group_pairs(groups: np.ndarray) -> int:
    sizes = np.unique(groups[groups != UNPAIRED], return_counts=True)[1]
    return int(sizes.sum() ** 2 - (sizes**2).sum()) // 2


def oriented(sides: np.ndarray, one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs as (a, b), with a on the first side or else earlier in the input."""
    side_order = np.where(sides == NO_SIDE, sides.max(initial=0) + 1, sides).astype(np.int64)
    precedence = side_order * len(sides) + np.arange(len(sides))
    keep = precedence[one] < precedence[other]
    return np.where(keep, one, other).astype(np.int32), np.where(keep, other, one).astype(np.int32)
