"""A table of votes: long, with a row for each vote, or wide, with a column for each annotator."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from annotation.candidates.imports import spellings
from annotation.candidates.imports.summary_rows import drop_summary_rows
from annotation.candidates.imports.wide_sheets import annotator_columns
from annotation.labels import VoteSummary
from common.errors import InputError
from common.label_words import fold_label, fold_name
from corpora.readers.reports import listing
from corpora.readers.rows import Row, Table

ITEM = ("item", "item id", "pair", "pair id", "id")
ANNOTATOR = ("annotator", "annotator id", "rater", "coder", "judge", "worker", "worker id", "user")
LABEL = ("label", "vote", "judgment", "judgement", "answer")
RATING = ("rating", "score", "value")
# What `monalign agreement --column` can name. An item is one column, or two that name its passages.
ROLES = ("item", "annotator", "label", "a", "b", "text_a", "text_b")
_ITEMS = (("item",), ("a", "b"), ("text_a", "text_b"))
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

    def none_is_a_gap(self, table: Table) -> bool | None:
        """Whether a cell with None holds no vote; None where there is no such cell."""
        written = {row.cell(name) for row in table.rows for name in self.annotators or [self.label or ""]}
        labels = set(filter(None, map(fold_label, written)))
        return spellings.none_is_a_gap(written, labels) if spellings.NONE in labels else None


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


def summaries_in(
    table: Table,
    annotators: Sequence[str],
    columns: Mapping[str, str],
    labels: Mapping[str, str],
    *,
    on_scale: bool = False,
) -> tuple[Counter[VoteSummary], dict[str, str]]:
    """How many items have each pattern of votes, and what each label counts as.

    `columns` are names by role, and `labels` the user's meanings. The table gets notices on how it was read.
    """
    drop_summary_rows(table)
    if (
        on_scale
        and table.column(*ANNOTATOR)
        and not table.column(*LABEL)
        and (rated := table.column(*RATING))
    ):
        columns = {"label": rated, **columns}
    items, layout = _items_and_layout(table, annotators, columns)
    counts_as = _read_labels(table, layout, {fold_label(one): fold_label(as_) for one, as_ in labels.items()})
    _check_labels(set(filter(None, counts_as.values())), on_scale=on_scale)
    votes = _votes_by_item(table, items, layout, counts_as)
    return Counter(tuple(sorted(given.items())) for given in votes.values()), counts_as


def _read_labels(table: Table, layout: Layout, chosen: dict[str, str]) -> dict[str, str]:
    votes = [vote for row in table.rows for vote in layout.votes(row)]
    used = Counter(label for _name, label in votes)
    if unused := [label for label in chosen if label not in used]:
        table.notices.append(f"No vote has the label {listing(unused)}, which --label names.")
    if spellings.NONE in used and spellings.NONE not in chosen:
        is_a_gap = bool(layout.none_is_a_gap(table))
        table.notices.append(spellings.none_notice(is_a_gap=is_a_gap))
        chosen |= {spellings.NONE: ""} if is_a_gap else {}
    counts_as = spellings.unified(used, chosen, table.notices)
    table.notices += spellings.near_misses("labels", counts_as.values())
    table.notices += spellings.annotator_notices(name for name, _label in votes)
    return counts_as


def _items_and_layout(
    table: Table, annotators: Sequence[str], columns: Mapping[str, str]
) -> tuple[list[str], Layout]:
    asked = {role: table.require(name) for role, name in columns.items() if name}

    def found(role: str, *names: str) -> str | None:
        name = table.column(*names)
        return asked.get(role) if role in columns or name in asked.values() else name

    items = next(([asked[role] for role in roles] for roles in _ITEMS if asked.keys() >= set(roles)), [])
    if not items and asked.keys() - {"annotator", "label"}:
        raise InputError("Name both columns of a pair: a and b, or text_a and text_b.")
    items = items or list(filter(None, [found("item", *ITEM)]))
    annotator, label = found("annotator", *ANNOTATOR), found("label", *LABEL)
    if "label" in asked and not annotator and not annotators:
        raise _missing(table, "annotator")
    if annotator and not label and not annotators:
        raise _missing(table, "label")
    layout = find_layout(table, annotator, label, annotators, items)
    if not layout.annotators:
        for ends in (("a", "b"), ("text a", "text b"), ("text 1", "text 2"), ("sentence 1", "sentence 2")):
            if not items and all(map(table.column, ends)):
                items = [table.require(end) for end in ends]
        if not items:
            raise _missing(table, "item")
        return items, layout
    if len(layout.annotators) < 2:
        raise InputError(
            f"Only {layout.annotators[0]!r} holds labels, and there is no column named 'annotator'. "
            f"{table.columns_found()}"
        )
    others = [name for name in table.columns if name not in layout.annotators]
    if not annotators:
        rest = f" Not taken for annotators: {listing(others, 30)}." if others else ""
        table.notices.append(f"The annotators are the columns {listing(layout.annotators, 30)}.{rest}")
    return items, layout


def _missing(table: Table, role: str) -> InputError:
    advice = f"choose one (--column {role}=NAME)"
    return InputError(f"There is no column named {role!r}: {advice}. {table.columns_found()}")


def _votes_by_item(
    table: Table, items: list[str], layout: Layout, counts_as: Mapping[str, str]
) -> dict[tuple[str, ...], dict[str, str]]:
    votes: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    first_rows: dict[tuple[tuple[str, ...], str], Row] = {}
    names: dict[str, str] = {}
    for row in table.rows:
        item = tuple(normalize("NFKC", row.cell(column)) for column in items) or (table.where(row),)
        for name, written in layout.votes(row):
            if not (label := counts_as[written]):
                continue
            if not (all(item) and name):
                raise InputError(f"The vote on {table.where(row)} has no {'item' if name else 'annotator'}.")
            name = names.setdefault(fold_name(name), name)
            first = first_rows.setdefault((item, name), row)
            if votes[item].setdefault(name, label) != label:
                places = f"{table.where(first)} and {table.where(row)}"
                raise InputError(f"{name} has two different labels for {' and '.join(item)}, on {places}.")
    if len(items) == 1:
        # Two spellings of an item leave each short of votes.
        short = (item for (item,), given in votes.items() if len(given) < len(names))
        table.notices += spellings.near_misses("items", short)
    return votes


def _check_labels(labels: set[str], *, on_scale: bool) -> None:
    if not labels:
        raise InputError("The table holds no vote.")
    if len(labels) > MAX_LABELS and not on_scale:
        raise InputError(f"The votes have {len(labels):,} different labels; the limit is {MAX_LABELS}.")
