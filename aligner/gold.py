"""Gold: the pairs known to be aligned, and those to leave out of every count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from aligner.topics import Topic
from common.errors import InputError
from common.label_words import NOT, PARTIAL, SIMILAR, UNSURE, fold_label, meaning_of
from corpora.readers.cells import number_in
from corpora.readers.files import SourceFile
from corpora.readers.label_columns import likely_label_column
from corpora.readers.rows import Row, Table
from corpora.readers.tables import read_table

# A topic's index, and two of its segments' indexes in either order.
GoldPair = tuple[int, int, int]
# For each topic, its segments' names in order.
Names = Sequence[Sequence[str]]

_KINDS = {SIMILAR: "aligned", PARTIAL: "aligned", NOT: "not", UNSURE: "unsure"}
_A, _B = ("a", "id_a", "segment_a"), ("b", "id_b", "segment_b")
PAIR_COLUMNS, LABEL_COLUMNS = _A + _B, ("label", "verdict")


@dataclass
class Gold:
    aligned: list[GoldPair]
    unsure: list[GoldPair] = field(default_factory=list)
    # Aligned pairs that join two topics, which no method can propose.
    across_topics: int = 0
    # The table has scores and no labels, so every row was taken as aligned.
    ignores_scores: bool = False


def read_gold(file: SourceFile, topics: list[Topic], cutoff: float | None = None) -> Gold:
    """From a table of `a`, `b` and `label`. Without a label column, every row is an aligned pair."""
    table = read_table(file, PAIR_COLUMNS + LABEL_COLUMNS)
    try:
        if cutoff is not None:
            _label_grades(table, cutoff)
        return _gold_of(table, topics)
    except InputError as error:
        raise InputError(f"{file.path}: {error}") from error


def _label_grades(table: Table, cutoff: float) -> None:
    grades = table.require(*LABEL_COLUMNS, "score")
    table.columns.insert(0, "label")
    for row in table.rows:
        grade = number_in(row.cell(grades))
        row.cells["label"] = row.cell(grades) if grade is None else "similar" if grade >= cutoff else "not"


def _gold_of(table: Table, topics: list[Topic]) -> Gold:
    columns, label = (table.require(*_A), table.require(*_B)), table.column(*LABEL_COLUMNS)
    if not label:
        _require_unlabelled(table, {*columns, table.column("topic"), table.column("score")})
    gold, seen = Gold([]), dict[tuple, tuple[str, Row]]()
    for row, (one, other) in named_pairs(table, [topic.segment_names for topic in topics]):
        kind = kind_of(row.cell(label), table.where(row)) if label else "aligned"
        first_kind, first_row = seen.setdefault((one, other), (kind, row))
        if kind != first_kind:
            raise InputError(
                f"One pair has different labels on {table.where(first_row)} and {table.where(row)}."
            )
        if first_row is not row or kind == "not":
            continue
        if one[0] != other[0]:
            gold.across_topics += kind == "aligned"
        else:
            (gold.aligned if kind == "aligned" else gold.unsure).append((*one, other[1]))
    gold.ignores_scores = not label and bool(table.column("score"))
    if not gold.aligned:
        raise InputError("No pair within a topic is labelled similar or partial, so recall is undefined.")
    return gold


def _require_unlabelled(table: Table, used: set[str | None]) -> None:
    if name := likely_label_column(table, (each for each in table.columns if each not in used)):
        raise InputError(
            f"There is no column named 'label', though {name!r} looks like one. "
            "Rename it to 'label', or remove it if every row is aligned."
        )


def named_pairs(table: Table, names: Names) -> Iterator[tuple[Row, tuple]]:
    """Each row with its two segments, each as a topic's index and a segment's, the earlier first."""
    columns = table.require(*_A), table.require(*_B)
    places: dict[str, list[tuple[int, int]]] = {}
    for number, topic in enumerate(names):
        for index, name in enumerate(topic):
            places.setdefault(name, []).append((number, index))
    for row in table.rows:
        one, other = sorted(_place(places, row.cell(column), table.where(row)) for column in columns)
        if one == other:
            raise InputError(f"On {table.where(row)}, a segment is paired with itself.")
        yield row, (one, other)


def _place(places: dict[str, list[tuple[int, int]]], name: str, where: str) -> tuple[int, int]:
    if name not in places:
        raise InputError(
            f"On {where}, no segment is named {name!r}. `monalign segments` lists the names, "
            "which depend on --unit."
        )
    if len(places[name]) > 1:
        raise InputError(f"On {where}, {name!r} could be any of {len(places[name])} segments.")
    return places[name][0]


def kind_of(label: str, where: str) -> str:
    meaning = meaning_of(fold_label(label))
    # Unsure takes a pair out of every count, so a vaguer word for it is not enough.
    if not meaning or (meaning == UNSURE and fold_label(label) != UNSURE):
        raise InputError(
            f"On {where}, the label {label!r} is not one of: {', '.join(_KINDS)}, yes, no, 1, 0."
        )
    return _KINDS[meaning]
