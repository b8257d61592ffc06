"""All that a table of predictions says, checked and matched to segments before anything is written."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from aligner.pair_tables import contradiction, one_class, one_score, parse_score
from annotation.candidates.imports.entries import Entry, Sheet
from annotation.candidates.imports.matching import Ends, Matcher
from annotation.candidates.imports.plans import sample_texts
from annotation.candidates.predictions import columns
from annotation.candidates.predictions.arrays import in_topic, keys_of
from annotation.candidates.predictions.options import PredictionOptions, model_name
from annotation.candidates.ranking.arrays import CANDIDATE
from annotation.core.pair_ids import ends_of
from annotation.labels import POSITIVE
from annotation.models import OwnModel, PredictionKind
from common.errors import InputError
from common.label_words import fold_name
from corpora.models import Upload, UploadKind
from corpora.readers.files import split_extension
from corpora.readers.reports import listing
from corpora.readers.rows import Row, Table
from corpora.uploads.lifecycle import without_command_options

_ROW = np.dtype([*CANDIDATE.descr, ("topic", "<i8")])


class PredictionPlan:
    def __init__(self, upload: Upload) -> None:
        self.upload, self.project = upload, upload.project
        self.options = options = PredictionOptions(**upload.options)
        self.name, self.kind = options.model, PredictionKind.SCORES
        self._rows, self._samples = np.empty(0, _ROW), list[list[str]]()
        self._columns: dict[str, str] = {}
        self._failure = ""
        self._sheet = Sheet(Table([], [], ""), UploadKind.PAIRS, options.for_reading(), with_partial=True)
        try:
            self._read()
        except InputError as error:
            self._failure = str(error)

    def _read(self) -> None:
        sheet = self._sheet
        sheet.load(self.upload, (*columns.SCORES, *columns.LABELS, *columns.MODELS))
        named = self._keep_one_model(sheet.table)
        value = columns.value_column(sheet.table, self.options)
        stem = split_extension(posixpath.basename(self.upload.files[0][0]))[0]
        self.name = model_name(self.name or named or (value.name if value.is_models_name else stem))
        self.kind = value.kind
        self._match(self._values(value.name))
        alike = one_class if self.kind == PredictionKind.LABELS else one_score
        sheet.table.notices += alike(self._rows["score"]) if len(self._rows) > 1 else []

    def _keep_one_model(self, table: Table) -> str:
        """The name that the table gives it, if any. Of several models' rows, the named one's are kept."""
        asked = self.options.columns.get("model")
        column = table.column(*columns.MODELS) if asked is None else asked and table.require(asked)
        if not column:
            return ""
        self._columns["model"] = column
        names = {fold_name(name): name for row in table.rows if (name := row.cell(column))}
        if len(names) > 1:
            if fold_name(self.name) not in names:
                message = _("The table holds several models: %s. Name the one to bring in (--model NAME).")
                raise InputError(message % listing(sorted(names.values())))
            table.rows[:] = [row for row in table.rows if fold_name(row.cell(column)) == fold_name(self.name)]
            table.notices.append(_("The rows of other models than %r are passed over.") % self.name)
        return next(iter(names.values()), "")

    def _values(self, column: str) -> list[tuple[Entry, Row, float]]:
        """Labels are read as gold is, and scores by the rule of `monalign align --scores`."""
        sheet, gives_labels = self._sheet, self.kind == PredictionKind.LABELS
        self._columns["label" if gives_labels else "score"] = column
        roles = sheet.options.columns | {
            "score": "",
            "note": "",
            "annotator": "",
            "label": column if gives_labels else "",
        }
        if self._ids_suffice(roles):
            roles |= {"text_a": "", "text_b": ""}
        sheet.kind = UploadKind.GOLD if gives_labels else UploadKind.PAIRS
        sheet.options = replace(sheet.options, columns=roles)
        rows, values = {row.line: row for row in sheet.table.rows}, []
        for entry in sheet.entries():
            with sheet.noting(entry.line):
                row = rows[entry.line]
                if gives_labels:
                    values.append((entry, row, float(entry.judgments[0].label in POSITIVE)))
                else:
                    values.append((entry, row, parse_score(row.cell(column))))
        return values

    def _ids_suffice(self, roles: dict[str, str]) -> bool:
        """Whether ids name the pairs. Then no prose, such as a model's prompt, is taken for their texts."""
        table = self._sheet.table
        a, b, text = (table.column(*columns.ROLES[role]) for role in ("a", "b", "text_a"))
        if not (a and b and table.rows) or text or "text_a" in roles:
            return False
        return self.project.segments.filter(name__in=[row.cell(a) for row in table.rows[:20]]).exists()

    def _match(self, values: list[tuple[Entry, Row, float]]) -> None:
        sheet, noun = self._sheet, "label" if self.kind == PredictionKind.LABELS else "score"
        matcher = Matcher(self.project, [entry for entry, _row, _value in values], self.name)
        found: dict[tuple[int, int], tuple[Ends, Row, float]] = {}
        contradicted = set()
        for entry, row, value in values:
            with sheet.noting(entry.line):
                one, other = ends = matcher.ends(entry)
                if not (one.id and other.id):
                    message = _(
                        "The project has no two segments of one topic with these texts. Predictions add no "
                        "text: import the table as pairs to judge first."
                    )
                    raise InputError(message)
                key = ends_of(one.id, other.id)
                _ends, first, earlier = found.setdefault(key, (ends, row, value))
                if value != earlier:
                    contradicted.add(key)
                    raise contradiction(noun, sheet.table.where(first), sheet.table.where(row))
        kept = {key: each for key, each in found.items() if key not in contradicted}
        rows = np.array([(*key, value, ends[0].topic_id) for key, (ends, _row, value) in kept.items()], _ROW)
        self._rows = rows[np.argsort(rows["topic"], kind="stable")]
        self._samples = sample_texts(ends for ends, _row, _value in kept.values())
        sheet.notice(_("The texts stand in several places, of which the first is taken:"), matcher.repeated)
        sheet.notice(_("The ids have other texts in the project, so the texts count:"), matcher.mismatched)

    def known_model(self) -> OwnModel | None:
        """The project's model of this name, whatever its case."""
        models = self.project.own_models.with_figures()
        return next((each for each in models if fold_name(each.name) == fold_name(self.name)), None)

    def by_topic(self) -> Iterator[tuple[int, np.ndarray]]:
        topics, starts = np.unique(self._rows["topic"], return_index=True)
        for topic_id, rows in zip(topics.tolist(), np.split(self._rows, starts[1:]), strict=False):
            yield topic_id, rows[["a", "b", "score"]].astype(CANDIDATE)

    def obstacle(self) -> str:
        """Why nothing can be brought in; empty if something can."""
        if obstacle := self._failure or self._sheet.why_not(has_pairs=bool(len(self._rows))):
            return obstacle
        known = self.known_model()
        if known and known.kind != self.kind and not self.options.replace:
            message = _(
                "“%(name)s” has %(before)s, and this table has %(now)s. Give it another name, or replace the "
                "earlier predictions (--replace)."
            )
            return message % {"name": known.name, "before": known.kind, "now": self.kind}
        return ""

    def report(self) -> dict[str, Any]:
        """Call before it is stored. It holds no pair's prediction."""
        known, scores = self.known_model(), self._rows["score"]
        earlier = known.predictions if known else 0
        if known and not self.options.replace:
            earlier = sum(
                int(np.isin(keys_of(rows), keys_of(in_topic(known, topic_id))).sum())
                for topic_id, rows in self.by_topic()
            )
        report = self._sheet.report()
        if len(scores):
            report |= {"lowest": float(scores.min()), "highest": float(scores.max())}
        return report | {
            "model": known.name if known else self.name,
            "model_is_new": known is None,
            "prediction_kind": self.kind.value,
            "predictions": len(scores),
            "replaced_predictions": earlier,
            "columns": report["columns"] | self._columns,
            "notices": [without_command_options(notice) for notice in report["notices"]],
        }

    def samples(self) -> list[list[str]]:
        return self._samples
