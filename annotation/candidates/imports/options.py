"""What a lead may say about a table of earlier work."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.candidates.imports.vote_tables import ANNOTATOR, ITEM, LABEL
from annotation.labels import NOT, PARTIAL, SIMILAR, UNSURE
from common.errors import InputError, check_choice
from corpora.models import UploadKind
from corpora.readers.options import HEADERS, check_encoding

KINDS = (UploadKind.PAIRS.value, UploadKind.VOTES.value, UploadKind.GOLD.value)
LABELS = (SIMILAR, PARTIAL, NOT, UNSURE)
AS_THEY_ARE, AFRESH = "as-they-are", "afresh"
SETTLING = {
    AS_THEY_ARE: gettext_lazy("Take them as they are"),
    AFRESH: gettext_lazy("Have the team judge them afresh"),
}


def _ends(letter: str, number: int, *others: str) -> tuple[str, ...]:
    nouns = ("text", "sentence", "paragraph", "passage", "sent", "question")
    return (*(f"{noun} {end}" for noun in nouns for end in (letter, number)), f"#{number} string", *others)


# What a column can mean, and the names that say so.
ROLES = {
    "a": ("a", "id a", "a id", "segment a", "id 1", "segment 1", "#1 id", "source id", "qid 1"),
    "b": ("b", "id b", "b id", "segment b", "id 2", "segment 2", "#2 id", "target id", "qid 2"),
    "text_a": _ends("a", 1, "source text", "original", "complex", "source", "src", "left", "premise"),
    "text_b": _ends(
        "b", 2, "target text", "rewrite", "simple", "simplification", "target", "tgt", "right", "hypothesis"
    ),
    "item": ITEM,
    "score": ("score", "similarity", "similarity score", "relatedness score", "relatedness"),
    "topic": ("topic", "topic id", "cluster"),
    "annotator": ANNOTATOR,
    "label": (*LABEL, "verdict", "gold", "gold label", "outcome", "quality", "final", "aligned"),
    "note": ("note", "notes", "comment", "comments", "reason"),
}


@dataclass(frozen=True)
class WorkOptions:
    # What becomes of a pair that has imported votes or gold, and that the team has not begun.
    settle: str = AS_THEY_ARE
    encoding: str | None = None
    # A column's name by role. An empty name says that no column has that role.
    columns: dict[str, str] = field(default_factory=dict)
    # The columns of a wide sheet.
    annotators: list[str] = field(default_factory=list)
    # Our label for one that the table uses.
    labels: dict[str, str] = field(default_factory=dict)
    # For texts that the project lacks.
    topic: str | None = None
    skip_bad_rows: bool = False
    # A workbook's, by name or number.
    sheet: str | None = None
    # Whether the table has one: yes or no.
    header: str | None = None
    # Where the labels are grades: the lowest that is similar, and the lowest that is partial.
    cutoff: float | None = None
    partial_cutoff: float | None = None

    def check(self) -> None:
        check_among([self.settle], SETTLING)
        check_among(self.columns, ROLES)
        check_among(self.labels.values(), LABELS)
        if self.encoding:
            check_encoding(self.encoding)
        check_among([self.header] if self.header else [], HEADERS)
        check_cutoffs(self.cutoff, self.partial_cutoff)


def check_cutoffs(cutoff: float | None, partial: float | None) -> None:
    if not all(math.isfinite(each or 0) for each in (cutoff, partial)):
        raise InputError(_("A cut-off must be a number."))
    if partial is not None and (cutoff is None or cutoff <= partial):
        raise InputError(_("The cut-off for partial needs a higher one for similar."))


def check_among(values: Collection[str], choices: Collection[str]) -> None:
    for value in values:
        check_choice("choice", value, choices)
