"""Each segment's best partners in a large topic: exact, on all cores, and in shares for several workers."""

import threading
from dataclasses import dataclass

import numpy as np

from aligner import kernel
from aligner.cores import in_threads
from aligner.scan import LANES, Best, confirm, sift
from aligner.scope import UNPAIRED, oriented
from aligner.scoring import DECIMALS, SparseScorer
from aligner.selection import WHOLE, Candidates, Progress, Share, best_overall, joined, scored_blocks

FIRST_LOOK = 20
_LINE_BYTES = 64


def best_partners(
    scorer: SparseScorer,
    groups: np.ndarray,
    sides: np.ndarray,
    threshold: float,
    count: int,
    progress: Progress | None = None,
    share: Share = WHOLE,
) -> Candidates:
    """The pairs among either segment's best `count`, best first. The threshold can't be negative."""
    search = _Search(scorer, groups, threshold, count)
    # A block meets the segments after it. With the last block first, those have high bars already.
    starts = np.arange(0, len(search.order), LANES)[share.number :: share.of][::-1]
    work = np.cumsum(len(search.order) - starts)
    for done, _ in zip(work, in_threads(search.scan_block, starts.tolist()), strict=True):
        if progress:
            progress(float(done / work[-1]))
    segment, partner, score = search.results()
    return Candidates(*oriented(sides, segment, partner), score).distinct().best_first()


def best_pairs(
    scorer: SparseScorer,
    groups: np.ndarray,
    sides: np.ndarray,
    threshold: float,
    top: int | None,
    progress: Progress | None = None,
) -> Candidates:
    """The best `top` pairs above the threshold, or all of them.

    A first look finds each segment's best few. It can miss only pairs of two segments whose best few all
    qualify, and those segments are then scored in full.
    """
    report = progress or (lambda _: None)
    found = best_partners(scorer, groups, sides, threshold, FIRST_LOOK, lambda done: report(done / 2))
    if top is not None and len(found) >= top:
        threshold = np.nextafter(found.score[top - 1], -np.inf)
        found = found[found.score > threshold]
    crowded = np.bincount(np.concatenate([found.a, found.b]), minlength=len(groups)) >= FIRST_LOOK
    blocks = scored_blocks(scorer, np.where(crowded, groups, UNPAIRED), lambda done: report(0.5 + done / 2))
    among_crowded = best_overall(blocks, sides, threshold, top)
    return joined([found[~(crowded[found.a] & crowded[found.b])], among_crowded]).best_first()[:top]


@dataclass(frozen=True)
class _Desk:
    """What one thread writes to: room for a block."""

    spread: np.ndarray
    table: np.ndarray


class _Search:
    def __init__(self, scorer: SparseScorer, groups: np.ndarray, threshold: float, count: int) -> None:
        vectors = scorer.vectors
        sizes = np.diff(vectors.indptr)
        rows = np.flatnonzero((groups != UNPAIRED) & (sizes > 0))
        widths = np.zeros(len(sizes), np.int64)
        widths[sizes > 0] = np.maximum.reduceat(vectors.indices, vectors.indptr[:-1][sizes > 0]) + 1
        # Rarest term first: no later segment has a rarer one, so a block's table can end at its own.
        self.order = rows[np.argsort(-widths[rows], kind="stable")].astype(np.int32)
        self._widths, self._groups = widths[self.order], groups[self.order]
        self._scorer, self._threshold = scorer, float(threshold)
        self._vectors = kernel.rows_of(vectors[self.order])
        self._expansion = kernel.rows_of(scorer.expansion())
        # No score is negative, so a sum's relative error is at most a rounding for each step of it.
        self._slack = 1 - float(np.finfo(np.float32).eps) * (int(sizes.max(initial=0)) + 8)
        least = np.clip((threshold - 10.0**-DECIMALS) * self._slack, 0, np.finfo(np.float32).max)
        heaps = len(rows), max(min(count, len(rows) - 1), 1)
        self._best = Best(
            scores=np.full(heaps, -np.inf),
            partners=np.zeros(heaps, np.int32),
            bars=np.full(len(rows), least, np.float32),
            in_use=np.zeros(len(rows), np.uint8),
        )
        self._desks: dict[int, _Desk] = {}

    def scan_block(self, start: int) -> None:
        desk, width = self._desk(), self._widths[start]
        spread = desk.spread[: LANES * width].reshape(LANES, width)
        table = desk.table[: LANES * width].reshape(width, LANES)
        queries = kernel.rows_of(self._scorer.queries(self.order[start : start + LANES]))
        kernel.spread_rows(queries, self._expansion, spread)
        kernel.lay_table(spread, table)
        other, vectors, best, slack = start + 1, self._vectors, self._best, self._slack
        while other < len(self.order):
            other, notes = sift(start, other, table, vectors, self._groups, best, slack)
            confirm(start, notes, spread, vectors, self.order, self._threshold, best, slack)

    def results(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        self._desks.clear()
        row, place = np.nonzero(self._best.scores > -np.inf)
        return self.order[row], self._best.partners[row, place], self._best.scores[row, place]

    def _desk(self) -> _Desk:
        thread = threading.get_ident()
        if thread not in self._desks:
            cells = LANES * self._widths.max(initial=0)
            self._desks[thread] = _Desk(np.empty(cells), _on_cache_lines(cells))
        return self._desks[thread]


def _on_cache_lines(cells: int) -> np.ndarray:
    """A vector that straddles two lines takes twice as long to load."""
    room = np.empty(cells + _LINE_BYTES // 4, np.float32)
    return room[-room.ctypes.data % _LINE_BYTES // 4 :]
