"""The geometry of a line plot, for templates/parts/line_plot.html."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 624, 26, 222
_MOST_TICKS = 6


@dataclass(frozen=True)
class Tick:
    place: int
    label: str


class Axis:
    """From a round number at or under `low` to one at or over `high`, drawn from `start` to `end`."""

    def __init__(self, low: float, high: float, start: int, end: int, *, least_step: float = 1) -> None:
        rough = max((high - low) / _MOST_TICKS, least_step)
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        first = math.floor(low / step)
        last = max(math.ceil(high / step), first + 1)
        self.start, self.end, self._low, self._span = start, end, first * step, (last - first) * step
        values = [round(index * step, 9) for index in range(first, last + 1)]
        self.ticks = [Tick(round(self.place(value)), f"{value:,.10g}") for value in values]

    def place(self, value: float) -> float:
        return self.start + (self.end - self.start) * (value - self._low) / self._span


class LinePlot:
    def __init__(self, points: Sequence[tuple[float, float]]) -> None:
        xs, ys = zip(*points, strict=True)
        self.x, self.y = Axis(0, max(xs), _LEFT, _RIGHT), Axis(0, max(ys), _BOTTOM, _TOP)
        self.line = " ".join(f"{self.x.place(x):.1f},{self.y.place(y):.1f}" for x, y in points)
