"""A measurement, its baseline from the same run, and their table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    baseline: float | None = None
    baseline_name: str = ""
    # The most that it should be or, for a rate, the least.
    target: float | None = None
    is_detail: bool = False
    # What would be better still.
    aim: float | None = None

    @property
    def misses(self) -> bool:
        if self.target is None:
            return False
        return self.value < self.target if self.unit.endswith("/s") else self.value > self.target


def print_table(title: str, columns: dict[str, list[Figure]], *, details: bool = False) -> None:
    """The first column gives the rows and their order. A `!` marks a missed target."""
    by_name = [{figure.name: figure for figure in figures} for figures in columns.values()]
    headings = "".join(f" |{heading:>14} baseline  ratio" for heading in columns)
    print(f"\n{title:<62}{'target':>7}{'aim':>6}{headings} | the baseline")
    for name, first in by_name[0].items():
        if first.is_detail and not details:
            continue
        cells = "".join(f" |{_cell(figures[name])}" for figures in by_name)
        targets = f"{_number(first.target):>7}{_number(first.aim):>6}"
        print(f"{name:<54}{first.unit:>8}{targets}{cells} | {first.baseline_name}", flush=True)


def _cell(figure: Figure) -> str:
    ratio = figure.value / figure.baseline if figure.baseline else None
    value = "! " * figure.misses + _number(figure.value)
    return f"{value:>14}{_number(figure.baseline):>9}{_number(ratio):>7}"


def _number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.{1 if value >= 3 else 2}f}"
