"""Where segments lie in their documents, and where a pair lies among pairs known to be aligned."""

import numpy as np

from aligner.keys import pair_keys


class Layout:
    def __init__(self, documents: np.ndarray) -> None:
        starts = np.flatnonzero(np.diff(documents, prepend=-1))
        sizes = np.diff(starts, append=len(documents))
        # For each segment: its document, from 0, and that document's first and last segments and size.
        self.document = np.repeat(np.arange(len(starts)), sizes)
        self.first = np.repeat(starts, sizes)
        self.last = np.repeat(starts + sizes - 1, sizes)
        self.size = np.repeat(sizes, sizes).astype(np.float32)

    def __len__(self) -> int:
        return len(self.document)

    def shifted(
        self, a: np.ndarray, b: np.ndarray, step_a: int | np.ndarray, step_b: int | np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The pairs some segments further on, and which of them are still in the same two documents."""
        to_a, to_b = a + step_a, b + step_b
        inside = (
            (to_a >= self.first[a])
            & (to_a <= self.last[a])
            & (to_b >= self.first[b])
            & (to_b <= self.last[b])
        )
        return to_a, to_b, inside


class Anchors:
    """Aligned pairs as landmarks: texts that tell things in one order align between their landmarks."""

    def __init__(self, layout: Layout, a: np.ndarray, b: np.ndarray) -> None:
        self._layout = layout
        own, other = np.concatenate([a, b]), np.concatenate([b, a])
        keys = pair_keys(layout.document[other], own)
        order = np.lexsort((other, keys))
        # A sentinel at each end stands for "no landmark".
        self._keys = np.concatenate([[-1], keys[order], [np.iinfo(np.int64).max]])
        self._own, self._other = (np.pad(each[order], 1) for each in (own, other))

    def features(self, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        forward, backward = self._seen_from(a, b), self._seen_from(b, a)
        return {name: forward[name] + backward[name] for name in forward}

    def _seen_from(self, own: np.ndarray, other: np.ndarray) -> dict[str, np.ndarray]:
        """How `other` lies to the partners of the nearest aligned segments before and after `own`."""
        layout = self._layout
        cells = pair_keys(layout.document[other], own)
        # Pairs come in long runs of one segment against one document, which share their landmarks.
        starts = np.flatnonzero(np.diff(cells, prepend=-1))
        runs = np.diff(starts, append=len(cells))
        spans = self._spans(own[starts], other[starts])
        low, high, expected, rows = (np.repeat(each.astype(np.float32), runs) for each in spans)
        place = (other - layout.first[other]).astype(np.float32)
        outside = np.maximum(np.maximum(np.minimum(low, high) - place, place - np.maximum(low, high)), 0)
        between = ((place >= low) & (place <= high)).astype(np.float32)
        off_course = np.abs(place - expected)
        return {
            "between": between,
            "between_tightly": between / np.sqrt(np.abs(high - low) + 1),
            "in_gap": ((place > low) & (place < high)) / np.sqrt(np.abs(high - low) + rows),
            "outside": np.log1p(outside),
            "off_course": np.log1p(off_course),
            "on_course": 1 / (1 + off_course),
            "near_landmark": np.log1p(np.minimum(np.abs(place - low), np.abs(place - high))),
        }

    def _spans(self, own: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, ...]:
        layout, document = self._layout, self._layout.document[other]
        cells = pair_keys(document, own)
        before = np.searchsorted(self._keys, cells) - 1
        after = np.searchsorted(self._keys, cells, side="right")
        has_before = self._keys[before] >= pair_keys(document, layout.first[own])
        has_after = self._keys[after] <= pair_keys(document, layout.last[own])
        # Without a landmark, the documents' ends serve.
        own_low = np.where(has_before, self._own[before], layout.first[own] - 1)
        own_high = np.where(has_after, self._own[after], layout.last[own] + 1)
        low = np.where(has_before, self._other[before], layout.first[other] - 1) - layout.first[other]
        high = np.where(has_after, self._other[after], layout.last[other] + 1) - layout.first[other]
        return low, high, low + (high - low) * (own - own_low) / (own_high - own_low), own_high - own_low
