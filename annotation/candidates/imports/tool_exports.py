"""What Label Studio and doccano export, as a table with a row for each vote."""

import json
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from annotation.candidates.imports.vote_tables import ANNOTATOR
from annotation.candidates.imports.wide_sheets import holds_labels
from common.errors import InputError
from common.label_words import fold_label, meaning_of
from corpora.readers import SourceFile, label_studio
from corpora.readers.archives import Unpacker
from corpora.readers.files import split_extension
from corpora.readers.json_tables import as_cell
from corpora.readers.limits import DEFAULT_LIMITS, Limits
from corpora.readers.reports import listing, refusing_damage
from corpora.readers.rows import Row, Table

_NO_LABEL = re.compile(r"(\b|_)(id|confidence|notes?|comments?|remarks?|reason|split|batch|data)(\b|_)", re.I)
# doccano shows one text, so people join a pair's two with one of these.
_JOINS = [re.compile(mark) for mark in (r"\s\|\|\|?\s|\[SEP\]|</s>", r"\n[-=_ \r\n]{0,80}\n", r"\n", r"\t")]
# doccano's file for a project whose members share one set of labels.
_SHARED = "all"
_SPANS = "The column %r marks spans, and a vote is one label for a whole pair."


@dataclass
class Export(Table):
    # The columns that may hold the labels.
    answers: list[str] = field(default_factory=list)


def read_work(
    files: Sequence[SourceFile], read: Callable[[SourceFile], Table], limits: Limits = DEFAULT_LIMITS
) -> Table:
    """Any table of earlier work. Several files, or a zip of them, are one for each annotator."""
    tables = {file.path: read(file) for file in _members(files, limits)}
    table = next(iter(tables.values()))
    if len(tables) > 1 or _is_doccanos(table):
        return _joined(tables)
    if {"id", "text", "annotations", "meta"} <= set(table.columns):
        return _of_early_doccano(table)
    if label_studio.is_nested(table):
        table, answers = label_studio.annotations_in(table)
        return Export(**vars(table), answers=answers)
    if label_studio.is_flat(table):
        table = label_studio.flat_annotations(table)
        return Export(**vars(table), answers=_possible_answers(table))
    return table


def _members(files: Sequence[SourceFile], limits: Limits) -> Sequence[SourceFile]:
    if len(files) > 1 or split_extension(files[0].path)[1] != "zip":
        return files
    limits.check("upload_bytes", len(files[0].content))
    unpacker = Unpacker(limits)
    # The file of a member who confirmed nothing is empty.
    members = [file for file in unpacker.unpack(files) if file.content.strip() not in (b"", b"[]")]
    if unpacker.skipped:
        raise InputError(f"{unpacker.skipped[0].path}: {unpacker.skipped[0].cause}")
    return members or files


def export_columns(table: Table, asked: Mapping[str, str], *, gold: bool = False) -> dict[str, str]:
    """`asked`, and the label column if the table is a tool's export. That then keeps the rows that count."""
    if not isinstance(table, Export) or asked.get("label") == "":
        return dict(asked)
    if "annotation_id" not in table.columns and not table.answers and "label" not in asked:
        raise InputError("These tasks have no annotations, so they can come in only as pairs or documents.")
    if not gold and "annotator" not in table.columns and not asked.get("annotator"):
        raise InputError("This export doesn't say who gave each label, so it can be imported only as gold.")
    label = table.require(asked["label"]) if "label" in asked else _label_column(table)
    if any(row.cell(label).startswith(("[[", "[{")) for row in table.rows):
        raise InputError(_SPANS % label)
    if "annotation_id" in table.columns:
        _keep_latest(table, label)
    if gold:
        decided = {row.line for row in table.rows if row.cell("ground_truth")}
        table.rows = [row for row in table.rows if row.cell("ground_truth") or row.line not in decided]
    return {**asked, "label": label}


def without_answers(table: Table, asked: Mapping[str, str]) -> dict[str, str]:
    """`asked`, for an export's pairs alone: a question named `similarity` is no score."""
    is_answer = isinstance(table, Export) and table.column("score", "similarity") in table.answers
    return {"score": "", **asked} if is_answer else dict(asked)


def _possible_answers(table: Table) -> list[str]:
    """A flat export doesn't tell a task's data from the answers, but a task without annotations has none."""
    unanswered = [row for row in table.rows if not row.cell("annotation_id")]
    return [
        name
        for name in table.columns
        if name not in label_studio.BOOKKEEPING
        and not any(row.cell(name) for row in unanswered)
        and holds_labels(_labels(table, name))
    ]


def _labels(table: Table, column: str) -> Counter[str]:
    return Counter(filter(None, (fold_label(row.cell(column)) for row in table.rows)))


def _label_column(table: Export) -> str:
    answers = [name for name in table.answers if not _NO_LABEL.search(name)]
    differing = [name for name in answers if _differs_within_a_task(table, name)]
    # A column of 0 and 1 may as well be the labels that the data came with.
    known = [name for name in answers if any(map(_is_a_known_word, _labels(table, name)))]
    likely = [name for name in differing if name in known] or differing + known or answers
    if len(likely) != 1:
        problem = (
            f"The labels may be in {listing(likely)}" if likely else "No column holds a label for each pair"
        )
        raise InputError(f"{problem}: choose one (--column label=NAME). {table.columns_found()}")
    if likely != ["label"] or len(answers) > 1:
        table.notices.append(f"The labels are taken from the column {likely[0]!r}.")
    return likely[0]


def _is_a_known_word(label: str) -> bool:
    return bool(meaning_of(label)) and not label.isdecimal()


def _differs_within_a_task(table: Table, column: str) -> bool:
    first: dict[str, str] = {}
    labels = ((row.cell("id"), fold_label(row.cell(column))) for row in table.rows)
    return any(first.setdefault(task, label) != label for task, label in labels)


def _keep_latest(table: Export, label: str) -> None:
    """Label Studio lets one person annotate a task again, and keeps both."""
    own = (label, "note", *table.answers, *label_studio.BOOKKEEPING)
    same = ["annotator", "id", *(name for name in table.columns if name not in own)]
    repeats: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in table.rows:
        repeats[tuple(map(row.cell, same))].append(row)
    table.rows = [max(rows, key=lambda row: row.cell("annotation_id").zfill(20)) for rows in repeats.values()]
    if tasks := [rows[0].cell("id") for rows in repeats.values() if len(rows) > 1]:
        table.notices.append(f"Of one person's annotations, the last counts: task {listing(tasks)}.")


def _is_doccanos(table: Table) -> bool:
    return {"id", "text", "label", "Comments"} <= set(table.columns) and not table.column(*ANNOTATOR)


def _of_early_doccano(table: Table) -> Export:
    """Up to version 1.2 it wrote one file, with numbers for people and for labels."""
    rows = []
    with refusing_damage("a file of doccano's"):
        for row in table.rows:
            task = json.loads(row.cell("meta") or "{}") | {"id": row.cell("id"), "text": row.cell("text")}
            cells, given = {name: as_cell(value) for name, value in task.items()}, defaultdict(list)
            for each in json.loads(row.cell("annotations") or "[]"):
                if "start_offset" in each:
                    raise InputError(_SPANS % "annotations")
                # The numbers are ids, so 1 must not pass for yes.
                given[as_cell(each["user"])].append(f"label {each['label']}")
            votes = [{"annotator": who, "label": "#".join(sorted(labels))} for who, labels in given.items()]
            rows += [Row(row.line, cells | vote) for vote in votes or [{"annotator": "", "label": ""}]]
    columns = list(dict.fromkeys(name for row in rows for name in row.cells))
    export = Export(columns, rows, f"doccano {table.format}", table.encoding, table.place, answers=["label"])
    _split_texts(export)
    return export


def _joined(tables: dict[str, Table]) -> Export:
    """doccano writes a file for each member, under their name, with all the texts and their labels."""
    first, rows = next(iter(tables.values())), []
    names = {path: split_extension(posixpath.basename(path))[0] for path in tables}
    if len(set(names.values())) < len(names):
        raise InputError(f"Each file needs its annotator's name, but some share one: {listing(list(names))}.")
    for path, table in tables.items():
        if not {"id", "label"} <= set(table.columns):
            raise InputError(
                f"It holds {len(tables):,} files, where one table is needed, or one for each annotator. "
                f"Each of those needs the columns id and label, which {path} has not."
            )
        name = names[path]
        who = {} if name == _SHARED or table.column(*ANNOTATOR) else {"annotator": name}
        for row in table.rows:
            rows.append(Row(row.line, row.cells | who | {"label": row.cell("label").replace("\n\n", "#")}))
        if table is not first:
            first.notices += [f"{path}: {notice}" for notice in table.notices]
    labelled = {row.cell("id") for row in rows if row.cell("label")}
    rows = [row for row in rows if row.cell("label") or row.cell("id") not in labelled]
    export = Export(**vars(first), answers=["label"])
    if all(re.fullmatch(r"\d{1,18}", row.cell("id")) for row in rows):
        export.place, rows = "id", [Row(int(row.cell("id")), row.cells) for row in rows]
    export.rows, export.columns = rows, list(dict.fromkeys(name for row in rows for name in row.cells))
    if _is_doccanos(first):
        export.format = f"doccano {first.format}"
    _split_texts(export)
    return export


def _split_texts(table: Table) -> None:
    """Where each text is two passages, and no other column holds passages."""
    column = table.column("text", "data")
    others = [name for name in table.columns if name not in (column, "label", "Comments")]
    if not column or any(len(row.cell(name).split()) > 3 for row in table.rows for name in others):
        return
    for join in _JOINS:
        halves = [join.split(row.cell(column)) for row in table.rows]
        if all(len(two) == 2 for two in halves):
            for row, (one, other) in zip(table.rows, halves, strict=True):
                row.cells.update(text_a=one, text_b=other)
            table.columns += ["text_a", "text_b"]
            return
