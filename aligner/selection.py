"""Keeping the best pairs while blocks of scores go by, so that memory follows what is kept."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from aligner.cores import in_threads
from aligner.keys import pair_keys
from aligner.scope import UNPAIRED, in_scope, oriented
from aligner.scoring import DECIMALS, Scorer, row_blocks

Progress = Callable[[float], None]


class Share(NamedTuple):
    """Every `of`th block of a topic's rows, starting with block `number`."""

    number: int
    of: int


WHOLE = Share(0, 1)


@dataclass(frozen=True, eq=False)
class Candidates:
    """Pairs of one topic, as indexes into its segments, with their scores."""

    a: np.ndarray
    b: np.ndarray
    score: np.ndarray

    def __len__(self) -> int:
        return len(self.score)

    def __getitem__(self, index: np.ndarray | slice) -> Self:
        return type(self)(self.a[index], self.b[index], self.score[index])

    def best_first(self) -> Self:
        return self[np.lexsort((pair_keys(self.a, self.b), -self.score))]

    def distinct(self) -> Self:
        return self[np.unique(pair_keys(self.a, self.b), return_index=True)[1]]


def joined(parts: Iterable[Candidates]) -> Candidates:
    every = [Candidates(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0)), *parts]
    return Candidates(
        *(np.concatenate([getattr(part, name) for part in every]) for name in ("a", "b", "score"))
    )


def scored_blocks(
    scorer: Scorer, groups: np.ndarray, progress: Progress | None = None, share: Share = WHOLE
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Rows and their rounded scores against all segments, with minus infinity out of scope."""

    def scored(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores = scorer.block(rows).astype(np.float64, copy=False)
        np.round(scores, DECIMALS, out=scores)
        scores[~in_scope(groups[rows, None], groups)] = -np.inf
        return rows, scores

    blocks = list(row_blocks(np.flatnonzero(groups != UNPAIRED), scorer.width))
    for rows, scores in in_threads(scored, blocks[share.number :: share.of]):
        yield rows, scores
        if progress:
            progress(float(rows[-1] + 1) / len(groups))


def best_overall(
    blocks: Iterable[tuple[np.ndarray, np.ndarray]], sides: np.ndarray, threshold: float, top: int | None
) -> Candidates:
    parts: list[Candidates] = []
    held, floor = 0, np.nextafter(threshold, np.inf)
    for rows, scores in blocks:
        row, column = np.nonzero((scores >= floor) & (rows[:, None] < np.arange(len(sides))))
        parts.append(Candidates(*oriented(sides, rows[row], column), scores[row, column]))
        held += len(row)
        if top and held > 2 * top:
            best = _top(joined(parts), top)
            parts, held, floor = [best], top, best.score[-1]
    return joined(parts).best_first()[:top]


def _top(candidates: Candidates, top: int) -> Candidates:
    floor = np.partition(candidates.score, -top)[-top]
    return candidates[candidates.score >= floor].best_first()[:top]


def best_for_each_segment(
    blocks: Iterable[tuple[np.ndarray, np.ndarray]], sides: np.ndarray, threshold: float, count: int
) -> Candidates:
    """The pairs among either segment's best `count`, best first."""
    parts = []
    for rows, scores in blocks:
        place = max(scores.shape[1] - count, 0)
        floors = np.maximum(np.partition(scores, place, axis=1)[:, place], np.nextafter(threshold, np.inf))
        row, column = np.nonzero(scores >= floors[:, None])
        score = scores[row, column]
        keep = places_within(row, column, score) < count
        parts.append(Candidates(*oriented(sides, rows[row[keep]], column[keep]), score[keep]))
    return joined(parts).distinct().best_first()


def places_within(segment: np.ndarray, partner: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Each pair's place, from 0, among its segment's pairs: by score, and ties by the earlier partner."""
    order = np.lexsort((partner, -score, segment))
    ordered = segment[order]
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - np.searchsorted(ordered, ordered)
    return places
