"""The settled pairs on which an own model differs. These are single predictions, so looking is recorded."""

from typing import Annotated, Literal, TypedDict

import numpy as np

from annotation.core.predictions import open_predictions
from annotation.core.results import open_results
from annotation.display.api import Passage
from annotation.display.passages import shown_pair
from annotation.labels import NOT
from annotation.models import OwnModel, Pair
from annotation.reports.own_models.comparing import Compared
from corpora.models import Member, Project, Segment

KINDS = ("model-only", "labels-only")


class Disagreement(TypedDict):
    pair: Annotated[int | None, "Null where it was left unlinked side by side."]
    a: Passage
    b: Passage
    score: Annotated[float, "The model's; 1 or 0 for a label."]
    model_aligns: bool
    outcome: str
    settled_by: Annotated[Literal["team", "import"], "Whose label the outcome is."]


def open_disagreements(
    member: Member, model: OwnModel, *, kind: str | None = None, confirmed: bool = False
) -> list[tuple]:
    """Rows for `described_rows`. Someone who judges is refused until they confirm."""
    found = Compared(model, open_results(member)).disagreements()
    if kind:
        found = found[found["aligned"] == (kind == "labels-only")]
    open_predictions(member, np.unique(found["topic"]).tolist(), confirmed=confirmed)
    return found[["pair", "a", "b", "score", "aligned", "imported"]].tolist()


def described_rows(project: Project, rows: list[tuple]) -> list[Disagreement]:
    by_id = Segment.objects.with_documents().in_bulk({end for row in rows for end in row[1:3]})
    outcomes = dict(Pair.objects.filter(pk__in=[row[0] for row in rows]).values_list("pk", "outcome"))
    return [
        Disagreement(
            pair=pk or None,
            a=shown["a"],
            b=shown["b"],
            score=score,
            model_aligns=not aligned,
            outcome=outcomes.get(pk, NOT),
            settled_by="import" if imported else "team",
        )
        for pk, a, b, score, aligned, imported in rows
        for shown in [shown_pair(project, Pair(a=by_id[a], b=by_id[b]))]
    ]
