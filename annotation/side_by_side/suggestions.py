"""Suggestions by segment id. They read no vote: the caller sends the choices to learn from."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from aligner.topics import Topic
from annotation.display.highlights import spans_shared_with
from annotation.side_by_side.document_pairs import DocumentPair, segments_of
from annotation.side_by_side.suggester import Suggester
from common.errors import InputError


def suggest(
    document_pair: DocumentPair, segment: int, links: Iterable[tuple[int, int]], decided: Iterable[int]
) -> list[dict[str, Any]]:
    sides, ids = document_pair.sides, list(document_pair.sides)
    if segment not in sides:
        raise InputError(_("Segment %d is in neither of these two documents.") % segment)
    index = {pk: place for place, pk in enumerate(ids)}
    first, second = (
        tuple(segments_of(each).values_list("text", flat=True)) for each in document_pair.documents
    )
    found = _suggester(document_pair.project.language, first, second).suggest(
        index[segment],
        [(index[a], index[b]) for a, b in links if {sides.get(a), sides.get(b)} == {0, 1}],
        [index[pk] for pk in dict.fromkeys(decided) if pk in index],
    )
    texts, language = first + second, document_pair.project.language
    return [
        {
            "partner": ids[each.partner],
            "ticked": each.ticked,
            "shared": spans_shared_with(texts[each.partner], texts[index[segment]], language),
        }
        for each in found
    ]


@lru_cache(maxsize=12)
def _suggester(language: str, first: tuple[str, ...], second: tuple[str, ...]) -> Suggester:
    documents = np.repeat([0, 1], [len(first), len(second)])
    return Suggester(Topic("", language, [*first, *second], documents, documents))
