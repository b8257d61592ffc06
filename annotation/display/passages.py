"""A pair as the screens show it. Nothing here tells of its score, its origin or anyone's vote."""

from typing import Any

from annotation.display.highlights import highlights
from annotation.models import Pair
from corpora.models import Project, Segment

_OF_A_DOCUMENT = ("name", "title", "side", "source", "date")


def shown_pair(project: Project, pair: Pair) -> dict[str, Any]:
    segments = pair.passages(project)
    spans = highlights(project.language, *(segment.text for segment in segments))
    a, b = (shown_passage(segment) | each for segment, each in zip(segments, spans, strict=True))
    return {"id": pair.pk, "a": a, "b": b}


def shown_passage(segment: Segment) -> dict[str, Any]:
    document = segment.document
    return {
        "segment": segment.pk,
        "name": segment.name,
        "text": segment.text,
        "document": {"id": document.pk} | {name: getattr(document, name) for name in _OF_A_DOCUMENT},
    }
