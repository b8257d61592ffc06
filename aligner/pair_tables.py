"""Tables that list pairs of segments by name, each with a label or a score."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

import numpy as np

from aligner.gold import LABEL_COLUMNS, PAIR_COLUMNS, Names, kind_of, named_pairs
from aligner.pools import Labels, Pairs, Ranking
from common.errors import InputError
from corpora.readers.cells import number_in
from corpora.readers.files import SourceFile
from corpora.readers.rows import Row, Table
from corpora.readers.tables import read_table

Value = TypeVar("Value")
Listed = TypeVar("Listed", bound=Pairs)

SCORE_COLUMNS = ("score", "probability", "similarity")


@dataclass(frozen=True)
class PairTable(Generic[Listed]):
    pairs: Listed
    # What the user should know, though the table can be used.
    notices: list[str]
    # Of a table of labels: the pairs that somebody looked at and couldn't decide.
    unsure: Pairs = field(default_factory=Pairs.none)


def read_labels(file: SourceFile, names: Names) -> PairTable[Labels]:
    """From `a`, `b` and `label`. Pairs labelled unsure are listed apart."""
    return _read(file, LABEL_COLUMNS, lambda table: labels_of(table, names))


def read_scores(file: SourceFile, names: Names) -> PairTable[Ranking]:
    """From `a`, `b` and `score`, in the file's order."""
    return _read(file, SCORE_COLUMNS, lambda table: scores_of(table, names))


def labels_of(table: Table, names: Names) -> PairTable[Labels]:
    kinds, notices = _values(table, names, LABEL_COLUMNS, kind_of)
    sure = {pair: float(kind == "aligned") for pair, kind in kinds.items() if kind != "unsure"}
    pairs, values = Pairs.of(list(sure)), np.array(list(sure.values()))
    notices += one_class(values) if table.rows else ["The table has no rows, so no label is used."]
    unsure = Pairs.of([pair for pair in kinds if pair not in sure])
    return PairTable(Labels(pairs.topic, pairs.a, pairs.b, values), notices, unsure)


def scores_of(table: Table, names: Names) -> PairTable[Ranking]:
    scores, notices = _values(table, names, SCORE_COLUMNS, parse_score)
    if not scores:
        raise InputError("No pair within a topic has a score.")
    pairs, values = Pairs.of(list(scores)), np.array(list(scores.values()))
    return PairTable(Ranking(pairs.topic, pairs.a, pairs.b, values), notices + one_score(values))


def one_class(labels: np.ndarray) -> list[str]:
    """A notice, if all are alike."""
    if len(np.unique(labels)) != 1:
        return []
    return [
        f"Every label says {'aligned' if labels[0] else 'not aligned'}. With one class only, nothing shows "
        "where to draw the line; label some pairs of the other class too."
    ]


def one_score(scores: np.ndarray) -> list[str]:
    """A notice, if all are alike."""
    notice = "Every score is the same, so the scores tell no pair from another."
    return [notice] if len(np.unique(scores)) == 1 else []


def contradiction(noun: str, first: str, second: str) -> InputError:
    return InputError(f"One pair has different {noun}s on {first} and {second}.")


def _read(
    file: SourceFile, columns: tuple[str, ...], parse: Callable[[Table], PairTable[Listed]]
) -> PairTable[Listed]:
    table = read_table(file, PAIR_COLUMNS + columns)
    try:
        parsed = parse(table)
    except InputError as error:
        raise InputError(f"{file.path}: {error}") from error
    return replace(parsed, notices=[f"{file.path}: {notice}" for notice in parsed.notices])


def _values(
    table: Table, names: Names, columns: tuple[str, ...], parse: Callable[[str, str], Value]
) -> tuple[dict[tuple[int, int, int], Value], list[str]]:
    """Each pair within a topic once, with its value; and notices."""
    column, seen = table.require(*columns), dict[tuple, tuple[Value, Row]]()
    for row, ends in named_pairs(table, names):
        value = parse(row.cell(column), table.where(row))
        first_value, first_row = seen.setdefault(ends, (value, row))
        if value != first_value:
            raise contradiction(columns[0], table.where(first_row), table.where(row))
    values = {(*one, other[1]): value for (one, other), (value, _) in seen.items() if one[0] == other[0]}
    across = len(seen) - len(values)
    return values, [f"Pairs that join two topics are left out: {across:,}."] if across else []


def parse_score(cell: str, where: str = "") -> float:
    if (score := number_in(cell.removesuffix("%"))) is None:
        opening = f"On {where}, the" if where else "The"
        # JSON's null and NaN are read as empty cells.
        fault = f"{cell[:40]!r} is not a finite number" if cell else "is empty, null or NaN"
        advice = " Leave out the pairs that have no score." if where else ""
        raise InputError(f"{opening} score {fault}.{advice}")
    return score / 100 if cell.endswith("%") else score
