"""A table of earlier work, read row by row. A row that can't be used is noted, and the rest go on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

from annotation.candidates.imports import spellings, tool_exports
from annotation.candidates.imports.grades import check_grades, graded_column, label_of_grade
from annotation.candidates.imports.options import ROLES, WorkOptions
from annotation.candidates.imports.summary_rows import drop_summary_rows
from annotation.candidates.imports.vote_tables import Layout, find_layout
from annotation.candidates.imports.wide_sheets import is_for_notes, note_columns
from annotation.core.voting import MAX_NOTE_CHARACTERS
from annotation.labels import PARTIAL, SIMILAR, UNSURE
from common.errors import InputError
from common.formulas import unguarded
from common.label_words import SPELLINGS, fold_label, meaning_of
from corpora.models import Upload, UploadKind
from corpora.readers import Limits
from corpora.readers.cells import hold_prose, number_in
from corpora.readers.label_columns import likely_label_column
from corpora.readers.reports import listing
from corpora.readers.rows import Row, Table
from corpora.readers.tables import read_table
from corpora.uploads.lifecycle import source_files, without_command_options

_LONGEST_NAME = 180
_MOST_PROBLEMS = 1000
_MOST_LABELS = 30


class Judgment(NamedTuple):
    # Empty for gold.
    annotator: str
    label: str
    note: str


@dataclass(slots=True)
class Entry:
    """A row. It names its pair by ids, by texts, by both, or by an item that holds both ids."""

    line: int
    ids: tuple[str, str]
    texts: tuple[str, str]
    item: str
    topic: str
    score: float | None
    judgments: list[Judgment]


@dataclass
class Sheet:
    table: Table
    kind: str
    options: WorkOptions
    with_partial: bool
    columns: dict[str, str] = field(default_factory=dict)
    layout: Layout = field(default_factory=Layout)
    # Our label for each that the table uses; empty if there is none.
    labels: dict[str, str] = field(default_factory=dict)
    # Of a wide sheet: each annotator's columns of notes.
    notes: dict[str, list[str]] = field(default_factory=dict)
    # By line.
    problems: dict[int, str] = field(default_factory=dict)

    @contextmanager
    def noting(self, line: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems.setdefault(line, str(error))

    def notice(self, message: str, lines: list[int]) -> None:
        if lines:
            self.table.notices.append(f"{message} {self.table.place} {listing(lines)}.")

    def load(self, upload: Upload, more_names: Iterable[str] = ()) -> None:
        """`more_names` are of columns, and help to find the header."""
        expected = [*(name for names in ROLES.values() for name in names), *more_names]
        expected += filter(None, [*self.options.columns.values(), *self.options.annotators])
        options, limits = self.options, Limits.from_environment()
        self.table = tool_exports.read_work(
            list(source_files(upload)),
            lambda file: read_table(
                file, expected, options.encoding, limits, sheet=options.sheet, header=options.header
            ),
            limits,
        )
        columns = self.options.columns
        if self.kind == UploadKind.PAIRS:
            columns = tool_exports.without_answers(self.table, columns)
        else:
            columns = tool_exports.export_columns(self.table, columns, gold=self.kind != UploadKind.VOTES)
        self.options = replace(self.options, columns=columns)
        # Our own CSV export, which guards against formulas.
        if self.table.format == "CSV" and {"text_a", "text_b", "settled_by"} <= set(self.table.columns):
            for row in self.table.rows:
                row.cells.update({name: unguarded(cell) for name, cell in row.cells.items()})

    def why_not(self, *, has_pairs: bool) -> str:
        """Why the rows can't be imported; empty if they can."""
        problems, place = self.problems, self.table.place
        if problems and not (self.options.skip_bad_rows and has_pairs):
            named = [f"{place.capitalize()} {line}: {problems[line]}" for line in sorted(problems)[:3]]
            message = _("Rows that can't be used: %s. Mend them, or leave them out (--skip-bad-rows).")
            return " ".join([message % f"{len(problems):,}", *named])
        return "" if has_pairs else " ".join([_("The table holds nothing to import."), *self.table.notices])

    def report(self) -> dict[str, Any]:
        table = self.table
        return {
            "rows": len(table.rows),
            "format": table.format,
            "encoding": table.encoding,
            "place": table.place,
            "columns": self.columns,
            "columns_found": table.columns,
            "sheets": table.sheets,
            "annotator_columns": list(self.layout.annotators),
            "labels": dict(sorted(islice(self.labels.items(), _MOST_LABELS))),
            "bad_rows": len(self.problems),
            "problems": [
                {"line": line, "cause": without_command_options(self.problems[line])}
                for line in sorted(self.problems)[:_MOST_PROBLEMS]
            ],
            "notices": table.notices,
        }

    def entries(self) -> list[Entry]:
        _check_size(len(self.table.rows))
        drop_summary_rows(self.table)
        self._find_columns()
        self._note_ignored_options()
        self._chosen = {fold_label(written): label for written, label in self.options.labels.items()}
        self._find_gaps()
        entries = []
        for row in self.table.rows:
            with self.noting(row.line):
                entries.append(self._entry(row))
        _check_size(sum(len(entry.judgments) for entry in entries))
        self._check_grades()
        _fill_in_from_items(entries)
        if self.kind == UploadKind.PAIRS:
            return entries
        names = (judgment.annotator for entry in entries for judgment in entry.judgments)
        self.table.notices += spellings.annotator_notices(names)
        unlabelled = [entry.line for entry in entries if not entry.judgments]
        self.notice(_("Left out for having no label that counts:"), unlabelled)
        return [entry for entry in entries if entry.judgments]

    def _find_gaps(self) -> None:
        layout = self.layout if self.kind == UploadKind.VOTES else Layout(label=self.columns.get("label"))
        self._gaps = {""}
        if spellings.NONE not in self._chosen and layout.none_is_a_gap(self.table):
            self._gaps.add(spellings.NONE)
            # So that the preview offers it a meaning.
            self.labels[spellings.NONE] = ""
            self.table.notices.append(without_command_options(spellings.none_notice(is_a_gap=True)))

    def _check_grades(self) -> None:
        if columns := [self.columns["label"]] if "label" in self.columns else list(self.layout.annotators):
            try:
                check_grades(self.table, columns, self.labels, self.options)
            except InputError:
                self.labels, self.problems = {}, {}
                raise

    def _note_ignored_options(self) -> None:
        options = self.options
        ignored = {
            "annotators": options.annotators and self.kind != UploadKind.VOTES,
            "labels": options.labels and self.kind == UploadKind.PAIRS,
            "cutoff": options.cutoff is not None
            and (self.kind == UploadKind.PAIRS or options.columns.get("label") == ""),
        }
        message = _("The option “%s” has no effect on this kind of table.")
        self.table.notices += [message % name for name, is_ignored in ignored.items() if is_ignored]

    def _find_columns(self) -> None:
        table, asked = self.table, self.options.columns
        columns = {role: table.require(name) for role, name in asked.items() if name}
        for role, names in ROLES.items():
            if role not in asked and (name := table.column(*names)) and name not in columns.values():
                columns[role] = name
        self.columns = columns
        self._find_ends()
        if self.kind == UploadKind.VOTES:
            taken = [name for role, name in columns.items() if role != "label"]
            self.layout = find_layout(
                table, columns.get("annotator"), columns.get("label"), self.options.annotators, taken
            )
        if self.kind != UploadKind.VOTES or self.layout.annotators:
            columns.pop("annotator", None)
        if self.kind == UploadKind.PAIRS or self.layout.annotators:
            columns.pop("label", None)
        if self.kind == UploadKind.PAIRS:
            columns.pop("note", None)
        if self.layout.annotators:
            self._find_notes()
        if self.kind == UploadKind.GOLD and "label" not in columns:
            self._require_unlabelled()

    def _find_notes(self) -> None:
        annotators, chosen = self.layout.annotators, self.columns.pop("note", None)
        taken = [*annotators, *self.columns.values()]
        notes = [name for name in self.table.columns if is_for_notes(name) and name not in taken]
        if "note" in self.options.columns:
            notes = [chosen] if chosen else []
        self.notes = note_columns(self.table, annotators, notes)
        for note in notes:
            whose = listing([name for name in annotators if note in self.notes[name]])
            message = _("The column %(note)r is kept as a note on the votes of %(whose)s.")
            self.table.notices.append(message % {"note": note, "whose": whose})

    def _find_ends(self) -> None:
        columns, asked = self.columns, self.options.columns
        for both in (("a", "b"), ("text_a", "text_b")):
            # `source` alone is where a text came from, and A and B may be annotators.
            if not all(role in columns for role in both) or self._are_labels(both):
                for role in both:
                    columns.pop(role, None)
        if "text_a" not in columns and "text_a" not in asked:
            others = [name for role, name in columns.items() if role not in ("a", "b") or role in asked]
            prose = [name for name in self.table.columns if name not in others and self._is_prose(name)]
            if len(prose) == 2:
                columns["text_a"], columns["text_b"] = prose
                for role in [role for role in ("a", "b") if columns.get(role) in prose]:
                    del columns[role]
        # A tool's numbers for its tasks name no segments.
        has_item = "item" in columns and not isinstance(self.table, tool_exports.Export)
        if not has_item and not {"a", "text_a"} & columns.keys():
            message = _(
                "No two columns hold the pair's texts or its segments' ids: choose them "
                "(--column text_a=NAME --column text_b=NAME, or a=NAME and b=NAME)."
            )
            raise InputError(f"{message} {self.table.columns_found()}")

    def _is_prose(self, column: str) -> bool:
        return hold_prose(self.table.sample(column)) and not is_for_notes(column)

    def _are_labels(self, roles: tuple[str, str]) -> bool:
        if self.kind != UploadKind.VOTES or "annotator" in self.columns or roles[0] in self.options.columns:
            return False
        names = [self.columns[role] for role in roles]
        is_named = any(self.table.column(name) in names for name in self.options.annotators)
        return is_named or all(
            fold_label(cell) in SPELLINGS for name in names for cell in self.table.sample(name)
        )

    def _require_unlabelled(self) -> None:
        """A list of aligned pairs needs no labels, but labels under an unusual name must not be missed."""
        table, columns = self.table, self.columns
        free = [name for name in table.columns if name not in columns.values()]
        if "label" not in self.options.columns:
            if self.options.cutoff is None and (name := likely_label_column(table, free)):
                message = _(
                    "There is no column named 'label', though %r looks like one. "
                    "Choose the label column, or none (--column label=NAME, or label=)."
                )
                raise InputError(message % name)
            if graded := graded_column(table, columns.get("score"), columns.values(), self.options):
                columns["label"] = graded
                return
            if not table.has_header and any(
                len(set(cells)) < len(cells) / 2 for cells in map(table.sample, free)
            ):
                message = _("Choose the label column, or none (--column label=NUMBER, or label=).")
                raise InputError(f"{message} {table.columns_found()}")
        table.notices.append(_("There is no label column, so every row is taken as similar."))
        if free and "label" not in self.options.columns:
            table.notices.append(_("These columns are not used: %s.") % listing(free))

    def _entry(self, row: Row) -> Entry:
        a, b, text_a, text_b, item, topic, score = (
            row.cell(self.columns.get(role))
            for role in ("a", "b", "text_a", "text_b", "item", "topic", "score")
        )
        return Entry(row.line, (a, b), (text_a, text_b), item, topic, read_score(score), self._judgments(row))

    def _judgments(self, row: Row) -> list[Judgment]:
        if self.kind == UploadKind.PAIRS:
            return []
        if self.kind == UploadKind.GOLD:
            written = fold_label(row.cell(self.columns["label"])) if "label" in self.columns else SIMILAR
            label = UNSURE if written in self._gaps else self._label(written)
            return [] if label == UNSURE else [Judgment("", label, self._note(row))]
        given = self.layout.votes(row, ("counted", "calibration", "imported"))
        votes = [(name, written) for name, written in given if written not in self._gaps]
        for _name, written in votes:
            self._meaning(written)
        return [
            Judgment(_annotator(name), self._label(written), self._note(row, name)) for name, written in votes
        ]

    def _note(self, row: Row, annotator: str = "") -> str:
        columns = self.notes.get(annotator) or [self.columns.get("note", "")]
        note = "\n".join(filter(None, map(row.cell, columns)))
        if len(note) > MAX_NOTE_CHARACTERS:
            raise InputError(_("The note is longer than %d characters.") % MAX_NOTE_CHARACTERS)
        return note

    def _meaning(self, written: str) -> str:
        return label_of_grade(written, self.options) or self.labels.setdefault(
            written, self._chosen.get(written) or meaning_of(written)
        )

    def _label(self, written: str) -> str:
        label = self._meaning(written)
        if not label:
            message = _("The label %r is not known: say what it means (--label WRITTEN=LABEL).")
            raise InputError(message % written[:40])
        if label == PARTIAL and not self.with_partial:
            message = _(
                "This project has no label “partial”: say what %r means here (--label WRITTEN=LABEL)."
            )
            raise InputError(message % written)
        return label


def _annotator(name: str) -> str:
    if not name:
        raise InputError(_("The vote has no annotator."))
    if len(name) > _LONGEST_NAME:
        raise InputError(_("The annotator's name is longer than %d characters.") % _LONGEST_NAME)
    return name


def read_score(written: str) -> float | None:
    if not fold_label(written):
        return None
    if (score := number_in(written.removesuffix("%"))) is None:
        raise InputError(_("The score %r is not a number.") % written[:40])
    return score / 100 if written.endswith("%") else score


def _fill_in_from_items(entries: list[Entry]) -> None:
    """A long table may spell out an item's pair on its first row alone."""
    first: dict[str, Entry] = {}
    for entry in entries:
        if any(entry.ids + entry.texts):
            first.setdefault(entry.item, entry)
        elif entry.item and (known := first.get(entry.item)):
            entry.ids, entry.texts, entry.topic = known.ids, known.texts, known.topic


def _check_size(count: int) -> None:
    if count > settings.MAX_IMPORT_ROWS:
        message = _(
            "The table has more than %s rows or votes, the limit set by MONALIGN_MAX_IMPORT_ROWS. "
            "Import it in parts."
        )
        raise InputError(message % f"{settings.MAX_IMPORT_ROWS:,}")
