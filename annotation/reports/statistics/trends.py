"""Agreement in blocks of equally many pairs: in the order of completion, and in the order of score."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import pairwise
from operator import itemgetter
from typing import Any, Generic, TypeVar

from annotation.labels import POSITIVE, VoteSummary, decisive_labels, read_summary
from annotation.models import PairQuerySet
from annotation.reports.agreement.report import measure
from corpora.models import Project

# Under this, a block's figures are mostly noise.
LEAST_BLOCK = 25
_MOST_BLOCKS = 10

Edge = TypeVar("Edge", datetime, float)


@dataclass(frozen=True)
class Block(Generic[Edge]):
    start: Edge
    end: Edge
    pairs: int
    # The share of its pairs that have a positive vote.
    positive: float
    # Kappa or alpha, as `Trends.coefficient` says. Each figure is None where it is undefined.
    agreement: float | None
    interval: tuple[float, float] | None
    positive_agreement: float | None


@dataclass(frozen=True)
class Trends:
    # "kappa" for two annotators, and "alpha" for more.
    coefficient: str
    over_time: list[Block[datetime]]
    # By ranking method, the most used first, as each has a scale of its own.
    by_score: dict[str, list[Block[float]]]


def trends_of(project: Project, results: PairQuerySet) -> Trends:
    """On the pairs that the main kappa covers: two votes or more, and in no calibration round."""
    compared = results.filter(calibration=None, ballot__contains=" ")
    rows = list(compared.order_by("completed_at", "pk").values_list("pk", "ballot", "method", "score"))
    blocks = _Blocks(project, {summary for _pk, summary, _method, _score in rows})
    parts = _cut(rows)
    ends = {row[0] for part in parts for row in (part[0], part[-1])}
    times: dict[int, Any] = dict(results.filter(pk__in=ends).values_list("pk", "completed_at"))
    over_time = [blocks.of(part, times[part[0][0]], times[part[-1][0]]) for part in parts]
    by_score = {
        method: [blocks.of(part, part[0][3], part[-1][3]) for part in _cut(scored)]
        for method, scored in _by_method(rows)
    }
    return Trends(blocks.coefficient, over_time, by_score)


def _by_method(rows: list[tuple]) -> list[tuple[str, list[tuple]]]:
    # Every refit of a learning ranker has a name of its own, after a hyphen.
    family = cache(lambda method: method.partition("-")[0])
    groups = defaultdict(list)
    for row in sorted((row for row in rows if row[3] is not None), key=itemgetter(3)):
        groups[family(row[2])].append(row)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def _cut(rows: list[tuple]) -> list[list[tuple]]:
    count = min(max(len(rows) // LEAST_BLOCK, 1), _MOST_BLOCKS)
    edges = [len(rows) * step // count for step in range(count + 1)]
    return [rows[start:end] for start, end in pairwise(edges) if end > start]


class _Blocks:
    def __init__(self, project: Project, stored: set[str]) -> None:
        self._labels = decisive_labels(with_partial=project.with_partial)
        authors = {author for summary in stored for author, _label in read_summary(summary)}
        self.coefficient = "alpha" if len(authors) > 2 else "kappa"
        self._summaries = {summary: self._read(summary) for summary in stored}

    def _read(self, summary: str) -> VoteSummary:
        votes = read_summary(summary)
        if self.coefficient == "alpha":
            # Alpha doesn't ask who voted, and without names there is no kappa of each two to work out.
            votes = list(enumerate(sorted(label for _author, label in votes)))
        return tuple(sorted((str(author), label) for author, label in votes))

    def of(self, rows: Sequence[tuple], start: Edge, end: Edge) -> Block[Edge]:
        summaries = Counter[VoteSummary]()
        for summary, count in Counter(map(itemgetter(1), rows)).items():
            summaries[self._summaries[summary]] += count
        measured = measure(summaries, self._labels, POSITIVE)
        positive = sum(
            n for summary, n in summaries.items() if any(label in POSITIVE for _who, label in summary)
        )
        interval = measured.kappa_interval if self.coefficient == "kappa" else None
        figure = getattr(measured, self.coefficient)
        return Block(
            start, end, len(rows), positive / len(rows), figure, interval, measured.positive_agreement
        )
