"""The geometry of the lead's plots. Places are whole numbers, so that no locale writes them with a comma."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from annotation.reports.plots import Axis, Tick
from annotation.reports.statistics.document_map import Tie
from annotation.reports.statistics.trends import Block
from corpora.models import Document

_LEFT, _RIGHT, _TOP, _BOTTOM = 40, 472, 10, 200
_MOST_LABELS = 5


@dataclass(frozen=True)
class Series:
    dots: list[tuple[int, int]]
    # A line breaks where its figure is undefined.
    lines: list[str]


class BlockPlot:
    """Blocks side by side, each with two figures that are at most 1, and an interval around the first."""

    left, right = _LEFT, _RIGHT

    def __init__(self, blocks: Sequence[Block], second: str, labels: Sequence[str]) -> None:
        lows = [block.interval[0] if block.interval else block.agreement or 0 for block in blocks]
        self.y = Axis(min(0, *lows), 1, _BOTTOM, _TOP, least_step=0.2)
        width = (_RIGHT - _LEFT) / len(blocks)
        self._xs = [round(_LEFT + width * (place + 0.5)) for place in range(len(blocks))]
        every = -(-len(blocks) // _MOST_LABELS)
        self.ticks = [Tick(x, label) for x, label in zip(self._xs, labels, strict=True)][::every]
        self.first = self._series([block.agreement for block in blocks])
        self.second = self._series([getattr(block, second) for block in blocks])
        self.intervals = [
            (x, *(round(self.y.place(end)) for end in block.interval))
            for x, block in zip(self._xs, blocks, strict=True)
            if block.interval
        ]

    def _series(self, values: list[float | None]) -> Series:
        places = [
            None if value is None else (x, round(self.y.place(value)))
            for x, value in zip(self._xs, values, strict=True)
        ]
        runs = [list(filter(None, run)) for defined, run in groupby(places, bool) if defined]
        lines = [" ".join(f"{x},{y}" for x, y in run) for run in runs]
        return Series([dot for run in runs for dot in run], lines)


@dataclass(frozen=True)
class Cell:
    x: int
    y: int
    row: Document
    column: Document
    tie: Tie
    # From 0, for no alignment, to 4.
    shade: int


class Grid:
    """Documents against documents. Two that have no complete pair have no cell."""

    side, margin, head = 30, 330, 24

    def __init__(self, documents: list[Document], ties: list[Tie]) -> None:
        places = {document.pk: place for place, document in enumerate(documents)}
        most = max([1, *(tie.alignments for tie in ties)])
        self.documents = [
            (document, self._x(place), self._y(place)) for place, document in enumerate(documents)
        ]
        self.width, self.height = self._x(len(documents)), self._y(len(documents))
        self.cells = [
            Cell(self._x(j), self._y(i), documents[i], documents[j], tie, -(-4 * tie.alignments // most))
            for tie in ties
            for i, j in sorted({(places[tie.one], places[tie.other]), (places[tie.other], places[tie.one])})
        ]

    def _x(self, place: int) -> int:
        return self.margin + place * self.side

    def _y(self, place: int) -> int:
        return self.head + place * self.side


def bar(value: float | None, whole: float = 1) -> str:
    """A length for an SVG attribute."""
    return f"{100 * (value or 0) / (whole or 1):.1f}%"
