"""Which columns of a sheet are annotators: those that draw on one small set of labels."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from annotation.candidates.imports.spellings import NONE
from common.errors import InputError
from common.label_words import SPELLINGS, fold_label, meaning_of
from corpora.readers.reports import listing
from corpora.readers.rows import Table, column_key

_NOTE_WORDS = frozenset({"note", "notes", "comment", "comments", "remark", "remarks", "reason"})
# A column with one of these words in its name holds remarks, a conclusion or bookkeeping.
_NO_ANNOTATOR_WORDS = frozenset(
    {
        *("id", "confidence", *_NOTE_WORDS),
        *("gold", "final", "consensus", "majority", "verdict", "adjudicated", "adjudication", "resolved"),
        *("agree", "agreed", "agreement", "disagree", "disagreement", "disputed", "outcome", "total", "sum"),
        *("batch", "split", "fold", "topic", "status", "date", "time", "seconds", "checked", "done"),
        *("predicted", "prediction", "mean", "average", "length", "rank", "index", "text", "sentence"),
    }
)
_NO_ANNOTATOR_NAMES = frozenset({"score", "similarity", "round", "same", "match", "no", "nr", "row", "set"})
# Labels that belong together, though on a short sheet one person may have used only one of them.
_SCALES = ({"yes", "no"}, {"y", "n"}, {"1", "0"}, {"true", "false"}, {"similar", "partial", "not"})
_COMMON_LABELS = 12
_LONGEST_LABEL_WORDS = 4
_LONGEST_LABEL = 40
_ADVICE = "Name the annotators' columns (--annotators NAME NAME)."


def annotator_columns(table: Table, taken: Collection[str | None]) -> list[str]:
    """`taken` are the columns that are known to hold something else."""
    named = [name for name in table.columns if name not in taken and _may_be_a_person(name)]
    counted = {
        name: Counter(filter(None, (fold_label(row.cell(name)) for row in table.rows))) for name in named
    }
    labels = {name: counts for name, counts in counted.items() if holds_labels(counts)}
    groups = _sharing_labels(labels)
    known = [group for group in groups if any(_share(labels[name], SPELLINGS) >= 0.5 for name in group)]
    likely = known or [group for group in groups if len(group) > 1]
    if not likely:
        raise InputError(
            f"There are no columns named 'annotator' and 'label', nor a column of labels for each annotator. "
            f"{table.columns_found()} {_ADVICE}"
        )
    if len(likely) > 1:
        sets = "; ".join(f"{listing(group)} ({listing(list(labels[group[0]]))})" for group in likely[:5])
        raise InputError(f"These columns could be annotators, but share no label: {sets}. {_ADVICE}")
    _check_alike({name: labels[name] for name in likely[0]})
    return likely[0]


def is_for_notes(name: str) -> bool:
    return not _NOTE_WORDS.isdisjoint(_words(name))


def note_columns(table: Table, annotators: Sequence[str], notes: Sequence[str]) -> dict[str, list[str]]:
    """Each annotator's columns of notes: those with their name, those that follow theirs, or else all's."""
    owned: dict[str, list[str]] = {name: [] for name in annotators}
    before = dict(zip(table.columns[1:], table.columns, strict=False))
    follow_each = len(notes) > 1 and all(before.get(note) in owned for note in notes)
    for note in notes:
        own = set(_words(note)) - _NOTE_WORDS - {"s"}
        named = [name for name in annotators if own and own <= set(_words(name))]
        for name in named if len(named) == 1 else [before[note]] if follow_each else annotators:
            owned[name].append(note)
    return owned


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", name.casefold())


def _may_be_a_person(name: str) -> bool:
    return _NO_ANNOTATOR_WORDS.isdisjoint(_words(name)) and column_key(name) not in _NO_ANNOTATOR_NAMES


def holds_labels(counts: Counter[str]) -> bool:
    """A few short values, repeated. Ids and texts are all different, or long."""
    if not counts:
        return False
    if _share(counts, list(filter(meaning_of, counts))) >= 0.8:
        return True
    common = [
        label
        for label, _ in counts.most_common(_COMMON_LABELS)
        if len(label) <= _LONGEST_LABEL and len(label.split()) <= _LONGEST_LABEL_WORDS
    ]
    return _share(counts, common) >= 0.8 and len(counts) < counts.total()


def _share(counts: Counter[str], labels: Collection[str]) -> float:
    return sum(count for label, count in counts.items() if label in labels) / counts.total()


def _sharing_labels(labels: dict[str, Counter[str]]) -> list[list[str]]:
    """The columns in groups that are joined by labels in common, in the sheet's order."""
    groups: list[tuple[set[str], set[str]]] = []
    for name, counts in labels.items():
        names, values = {name}, set(counts).union(*(scale for scale in _SCALES if scale & counts.keys()))
        for group in [group for group in groups if group[1] & values]:
            groups.remove(group)
            names, values = names | group[0], values | group[1]
        groups.append((names, values))
    return [[name for name in labels if name in names] for names, _ in groups]


def _check_alike(labels: dict[str, Counter[str]]) -> None:
    uses = Counter(label for counts in labels.values() for label in counts)
    usual = {label for label, columns in uses.items() if columns > 1} | SPELLINGS.keys() | {NONE}
    for name, counts in labels.items():
        if column_key(name) in ("label", "vote"):
            raise InputError(
                f"There is no column named 'annotator', and {name!r} may be one person's votes or a "
                f"conclusion. The columns of labels are: {listing(list(labels), 30)}. {_ADVICE}"
            )
        if len(labels) > 2 and _share(counts, usual) < 0.6:
            raise InputError(
                f"The column {name!r} may or may not be an annotator: it has some of the others' labels, "
                f"but also {listing([label for label in counts if label not in usual])}. {_ADVICE}"
            )
