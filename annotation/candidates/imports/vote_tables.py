"""A table of votes: long, with a row for each vote, or wide, with a column for each annotator."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from annotation.candidates.imports.wide_sheets import annotator_columns
from annotation.labels import VoteSummary, fold_label, fold_name
from common.errors import InputError
from corpora.readers import SourceFile
from corpora.readers.reports import listing
from corpora.readers.rows import Row, Table
from corpora.readers.tables import read_table

ITEM = ("item", "item id", "pair", "pair id", "id")
ANNOTATOR = ("annotator", "annotator id", "rater", "coder", "judge", "worker", "worker id", "user")
LABEL = ("label", "vote", "judgment", "judgement", "answer")
_SUMMARY = re.compile(r"(grand |sub)?totals?\b|(sum|count|mean|average|kappa|agreement)\W*$", re.IGNORECASE)
# Every two labels are a cell in a table for every two annotators.
MAX_LABELS = 100


@dataclass(frozen=True)
class Layout:
    """A long table has `annotator` and `label`, and a wide one `annotators`."""

    annotator: str | None = None
    label: str | None = None
    annotators: Sequence[str] = ()
    # In an archive's votes.tsv, which lists the votes that were taken back too.
    status: str | None = None

    def votes(self, row: Row, statuses: Collection[str] = ("counted",)) -> Iterator[tuple[str, str]]:
        """Annotators and their folded labels."""
        if self.status and row.cell(self.status) not in statuses:
            return
        given = [(name, row.cell(name)) for name in self.annotators]
        for name, written in given or [(row.cell(self.annotator), row.cell(self.label))]:
            if label := fold_label(written):
                yield " ".join(name.split()), label


def find_layout(
    table: Table,
    annotator: str | None,
    label: str | None,
    annotators: Sequence[str] = (),
    taken: Collection[str | None] = (),
) -> Layout:
    """The arguments are the columns that have been found or named so far."""
    if annotators:
        return Layout(annotators=list(dict.fromkeys(table.require(name) for name in annotators)))
    if not annotator:
        return Layout(annotators=annotator_columns(table, taken))
    return Layout(annotator, label or table.require(*LABEL), status="status" if is_archives(table) else None)


def is_archives(table: Table) -> bool:
    """Whether it is an archive's votes.tsv."""
    return {"a", "b", "status", "milliseconds"} <= set(table.columns)


def drop_summary_rows(table: Table) -> None:
    """Sheets often end in totals, whose numbers would pass for labels."""
    lines = []
    while table.rows and _SUMMARY.match(next(filter(None, map(table.rows[-1].cell, table.columns)), "")):
        if len(" ".join(table.rows[-1].cells.values()).split()) > len(table.columns) + 2:
            break
        lines.append(table.rows.pop().line)
    if lines:
        table.notices.append(f"Left out as a summary: {table.place} {listing(lines[::-1])}.")


def read_votes(file: SourceFile, encoding: str | None = None, annotators: Sequence[str] = ()) -> Table:
    return read_table(file, (*ITEM, *ANNOTATOR, *LABEL, *annotators), encoding)


def summaries_in(table: Table, annotators: Sequence[str] = ()) -> Counter[VoteSummary]:
    """How many items have each pattern of votes. The table gets notices on how it was read."""
    drop_summary_rows(table)
    votes = _votes_by_item(table, *_items_and_layout(table, annotators))
    return Counter(tuple(sorted(given.items())) for given in votes.values())


def _items_and_layout(table: Table, annotators: Sequence[str]) -> tuple[list[str], Layout]:
    item = table.column(*ITEM)
    layout = find_layout(table, table.column(*ANNOTATOR), table.column(*LABEL), annotators, [item])
    if not layout.annotators:
        ends = [table.column(end) for end in "ab"]
        return ([*filter(None, ends)] if all(ends) and not item else [table.require(*ITEM)]), layout
    if len(layout.annotators) < 2:
        raise InputError(
            f"Only {layout.annotators[0]!r} holds labels, and there is no column named 'annotator'. "
            f"{table.columns_found()}"
        )
    others = [name for name in table.columns if name not in layout.annotators]
    if not annotators:
        rest = f" Not taken for annotators: {listing(others, 30)}." if others else ""
        table.notices.append(f"The annotators are the columns {listing(layout.annotators, 30)}.{rest}")
    return [item] if item else [], layout


def _votes_by_item(table: Table, items: list[str], layout: Layout) -> dict[tuple[str, ...], dict[str, str]]:
    votes: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    first_rows: dict[tuple[tuple[str, ...], str], Row] = {}
    spellings: dict[str, str] = {}
    for row in table.rows:
        item = tuple(normalize("NFKC", row.cell(column)) for column in items) or (table.where(row),)
        for name, label in layout.votes(row):
            if not (all(item) and name):
                raise InputError(f"The vote on {table.where(row)} has no {'item' if name else 'annotator'}.")
            name = spellings.setdefault(fold_name(name), name)
            first = first_rows.setdefault((item, name), row)
            if votes[item].setdefault(name, label) != label:
                places = f"{table.where(first)} and {table.where(row)}"
                raise InputError(f"{name} has two different labels for {' and '.join(item)}, on {places}.")
    _check_labels({label for given in votes.values() for label in given.values()})
    return votes


def _check_labels(labels: set[str]) -> None:
    if not labels:
        raise InputError("The table holds no vote.")
    if len(labels) > MAX_LABELS:
        raise InputError(f"The votes have {len(labels):,} different labels; the limit is {MAX_LABELS}.")
