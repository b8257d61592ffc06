"""Labels under an unusual heading, which must not be missed: without labels, every row counts as aligned."""

import re
from collections.abc import Iterable

from common.label_words import fold_label, meaning_of
from corpora.readers.cells import number_in
from corpora.readers.rows import Table

_LABEL_NAME = re.compile(r"(?i)(?<![a-z])(labels?|class|judge?ments?|decision|verdict)$")
_ANSWERS = re.compile("x|✓|✔|ja|nein|nee|nej|oui|non|s[iíì]|sim|não|tak|nie|да|нет|是|否")


def likely_label_column(table: Table, unused: Iterable[str]) -> str | None:
    return next((column for column in unused if _may_be_labels(column, table.sample(column))), None)


def _may_be_labels(column: str, sample: list[str]) -> bool:
    cells = list(map(fold_label, sample))
    if cells and _LABEL_NAME.search(column) and not all(number_in(cell) is not None for cell in cells):
        return True
    return 2 * sum(bool(meaning_of(cell) or _ANSWERS.fullmatch(cell)) for cell in cells) > len(cells)
