"""The alignment of two documents, link by link."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from annotation.candidates.automatic.links import is_at_least, predictions
from annotation.core.predictions import open_predictions
from annotation.core.results import is_blind
from annotation.labels import DISPUTED, POSITIVE
from annotation.models import AutomaticVersion
from annotation.reports.automatic.sources import source_of
from annotation.side_by_side.document_pairs import DocumentPair
from corpora.models import Member


@dataclass(frozen=True)
class DrawnLink:
    a: Annotated[int, "A segment of the first document."]
    b: int
    source: Annotated[
        Literal["people", "imported", "identical", "automatic", "possible", "disputed"],
        "A `possible` pair is under the threshold. It is no alignment, and nor is a `disputed` one.",
    ]
    probability: Annotated[float | None, "Null where the model has no say."]
    queued: Annotated[bool, "It waits for votes. Always false for a lead who judges."]


def open_drawing(
    member: Member, version: AutomaticVersion, two: DocumentPair, *, confirmed: bool = False
) -> list[DrawnLink]:
    """It is recorded that this member has seen the topic's predictions."""
    sides, topics = two.sides, [two.first.topic_id]
    results = open_predictions(member, topics, confirmed=confirmed)
    # An open pair may be stored only because somebody has linked it.
    queued = set() if is_blind(member) else set(two.pairs.open().values_list("a", "b"))
    settled = results.between(*two.key).filter(outcome__in=(*POSITIVE, DISPUTED))
    found: list[tuple] = [
        (a, b, "disputed" if outcome == DISPUTED else source_of(settled_by), None)
        for a, b, outcome, settled_by in settled.values_list("a", "b", "outcome", "settled_by")
    ]
    for _topic, predicted in predictions(version, results, topics):
        own = predicted[np.isin(predicted["a"], list(sides)) & np.isin(predicted["b"], list(sides))]
        found += [
            (a, b, "automatic" if is_link else "possible", round(probability, 4))
            for (a, b, probability), is_link in zip(
                own.tolist(), is_at_least(own, version.threshold), strict=True
            )
            if sides[a] != sides[b]
        ]
    places = {pk: place for place, pk in enumerate(sides)}
    links = [
        DrawnLink(*((b, a) if sides[a] else (a, b)), source, probability, (a, b) in queued)
        for a, b, source, probability in found
    ]
    return sorted(links, key=lambda link: (places[link.a], places[link.b]))
