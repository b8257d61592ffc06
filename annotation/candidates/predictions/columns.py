"""Which column of a table holds the predictions, and whether they are scores or labels."""

from collections.abc import Collection
from typing import NamedTuple

from django.utils.translation import gettext as _

from aligner.pair_tables import SCORE_COLUMNS
from annotation.candidates.imports.options import ROLES
from annotation.candidates.predictions.options import PredictionOptions
from annotation.models import PredictionKind
from common.errors import InputError
from common.label_words import fold_label, meaning_of
from corpora.readers.cells import number_in
from corpora.readers.rows import Table

SCORES = (*SCORE_COLUMNS, *ROLES["score"], "prob", "logit", "cosine", "rating")
LABELS = ("prediction", "predicted", "predicted label", "pred", *ROLES["label"])
MODELS = ("model", "model name", *ROLES["annotator"])
_OTHER_ROLES = ("a", "b", "text_a", "text_b", "item", "topic", "note")


class ValueColumn(NamedTuple):
    name: str
    kind: PredictionKind
    # Whether its name says nothing of its role, and so is likely to be the model's.
    is_models_name: bool = False


def value_column(table: Table, options: PredictionOptions) -> ValueColumn:
    asked = options.columns
    if asked.get("score") and asked.get("label"):
        raise InputError(_("A model gives scores or labels. Choose one of the two columns."))
    if asked.get("score"):
        return ValueColumn(table.require(asked["score"]), PredictionKind.SCORES)
    if asked.get("label"):
        return ValueColumn(table.require(asked["label"]), PredictionKind.LABELS)
    score = None if "score" in asked else table.column(*SCORES)
    label = None if "label" in asked else table.column(*LABELS)
    if score and label:
        _require_no_confidence(table, score, label)
        message = _("The scores in %(score)r are taken, and %(label)r is passed over (--column label=NAME).")
        table.notices.append(message % {"score": score, "label": label})
    name = score or label or _only_one_left(table, asked.values())
    return ValueColumn(name, _kind(table, name, options, is_score=bool(score)), not (score or label))


def _kind(table: Table, name: str, options: PredictionOptions, *, is_score: bool) -> PredictionKind:
    """By the cells, as people call a grade a label and a yes a score."""
    cells = [cell for row in table.rows if (cell := fold_label(row.cell(name)))]
    distinct = set(cells)
    numbers = {cell for cell in distinct if _number(cell) is not None}
    are_words = 2 * sum(cell in numbers for cell in cells) < len(cells)
    if are_words or options.labels or (not is_score and all(map(meaning_of, numbers))):
        return PredictionKind.LABELS
    return PredictionKind.SCORES


def _number(cell: str) -> float | None:
    return number_in(cell.removesuffix("%"))


def _require_no_confidence(table: Table, score: str, label: str) -> None:
    """A classifier's output is often a label and the confidence in it, which is high for a sure "no" too."""
    scores = [_number(row.cell(score)) for row in table.rows]
    known = [each for each in scores if each is not None]
    labels = {fold_label(row.cell(label)) for row in table.rows} - {""}
    if known and len(labels) > 1 and min(known) >= 0.5 and max(known) <= 1:
        message = _(
            "No score in %(score)r is below 0.5, so it may be the confidence in %(label)r, and not how alike "
            "the texts are. Choose the column that holds the predictions "
            "(--column score=NAME, or label=NAME)."
        )
        raise InputError(message % {"score": score, "label": label})


def _only_one_left(table: Table, chosen: Collection[str]) -> str:
    taken = {table.column(*ROLES[role]) for role in _OTHER_ROLES} | {table.column(*MODELS)}
    taken |= {table.column(name) for name in chosen if name}
    left = [name for name in table.columns if name not in taken and _holds_values(table, name)]
    if len(left) != 1:
        message = _(
            "No column is called score or label. Choose the one that holds the predictions "
            "(--column score=NAME, or label=NAME)."
        )
        raise InputError(f"{message} {table.columns_found()}")
    return left[0]


def _holds_values(table: Table, name: str) -> bool:
    cells = list(filter(None, map(fold_label, table.sample(name))))
    # pandas writes the rows' numbers under no name.
    is_count = len(cells) > 2 and all(cell.isdecimal() for cell in cells) and _counts_up(cells)
    return not is_count and 2 * sum(
        bool(meaning_of(cell)) or _number(cell) is not None for cell in cells
    ) > len(cells)


def _counts_up(cells: list[str]) -> bool:
    return cells in ([str(first + place) for place in range(len(cells))] for first in (0, 1))
