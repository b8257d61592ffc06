"""The shape of an upload's or an import's report, for the schema."""

from typing import Annotated, Any, TypedDict

from corpora.readers.reports import Skipped
from corpora.uploads.additions import Copy


class Problem(TypedDict):
    line: int
    cause: str


class Report(TypedDict, total=False):
    """Empty until the files are read. Of documents, it has the fields up to `files`; of a table, the rest."""

    obstacle: Annotated[str, "In a preview: why it can't be confirmed, or empty."]
    samples: Annotated[list[Any], "In a preview: the beginnings of some documents, or of some pairs' texts."]
    settings: Annotated[list[Any], "In a preview: the language, unit and `with_partial` that it assumes."]
    notices: list[str]

    documents: int
    segments: int
    topics: int
    folders: str
    sides: list[str]
    unpartnered: list[str]
    alone: Annotated[list[str], "The documents that have nothing to pair with in their topics."]
    copies: Annotated[list[Copy], "The documents whose texts the project holds under other names."]
    skipped: list[Skipped]
    language_warnings: list[str]
    files: Annotated[list[dict[str, Any]], "In a preview: each file's format, encoding, rule and columns."]

    pairs_stored: Annotated[int, "While a large table is written, or after it stopped: how many are in."]
    rows: int
    taken: int
    for_the_team: int
    new_pairs: int
    known_pairs: int
    unqueued: int
    new_labels: int
    known_labels: int
    changed_labels: int
    new_segments: int
    format: str
    encoding: str
    place: str
    columns: dict[str, str]
    columns_found: list[str]
    sheets: Annotated[list[str], "Of a workbook that has several: the one that was read, then the others."]
    annotator_columns: list[str]
    labels: dict[str, str]
    bad_rows: int
    problems: list[Problem]
    sounds_like_a_model: Annotated[bool, "Of votes or gold: an annotator or the file is named like a model."]

    model: Annotated[str, "Of predictions, as are the fields after it: the model's name."]
    own_model: Annotated[int, "Its id, once they are stored."]
    model_is_new: bool
    prediction_kind: Annotated[str, "`scores` or `labels`."]
    predictions: int
    replaced_predictions: int
    lowest: float
    highest: float
