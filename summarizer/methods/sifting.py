"""A summary's collection and its subtopics, less the junk, with a record of what was left out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from corpora.documents import SourceDocument
from summarizer.methods import junk
from summarizer.methods.background import Background
from summarizer.methods.collection import Collection
from summarizer.methods.results import LeftOut, Reason
from summarizer.methods.sentences import Sentence
from summarizer.methods.settings import Settings
from summarizer.methods.subtopics import find_subtopics

_QUOTED_CHARACTERS = 200


@dataclass(frozen=True)
class Sifted:
    collection: Collection
    subtopic_of: np.ndarray
    # For each sentence, whether it is no headline, caption or fragment.
    whole: np.ndarray
    left_out: list[LeftOut]


def sift(
    documents: Sequence[SourceDocument],
    sentences: list[list[Sentence]],
    settings: Settings,
    background: Background | None,
) -> Sifted:
    """The methods of Mori and Sasaki's paper take everything, as they do there."""

    def listed(reason: Reason, found: Iterable[junk.Found]) -> list[LeftOut]:
        return [
            LeftOut(reason, documents[index].name, index, each.start, each.text[:_QUOTED_CHARACTERS])
            for index, each in found
        ]

    if settings.method != "coverage":
        collection = Collection(documents, sentences, background)
        return Sifted(collection, find_subtopics(collection, settings), collection.has_content, [])
    repeated = junk.boilerplate(sentences, background)
    kept = _without(sentences, repeated)
    collection = Collection(documents, kept, background)
    subtopic_of, whole = find_subtopics(collection, settings), junk.whole_sentences(collection)
    is_stray = junk.strays(collection, subtopic_of, whole)
    strays = {collection.input_indexes[each] for each in np.flatnonzero(is_stray)}
    if strays:
        before = dict(zip(collection.input_indexes, subtopic_of.tolist(), strict=True))
        collection = Collection(
            documents, [[] if index in strays else own for index, own in enumerate(kept)], background
        )
        subtopic_of = np.unique(
            [before.get(index, -1) for index in collection.input_indexes], return_inverse=True
        )[1]
        whole = junk.whole_sentences(collection)
    found = [
        (collection.input_indexes[document], sentence)
        for document, sentence in zip(collection.document_of, collection.sentences, strict=True)
    ]
    captions = {(index, each.start) for index, each in junk.captions(sentences)}
    is_caption = np.array([(index, each.start) in captions for index, each in found]) & whole
    is_shared = junk.shared_by_subtopics(collection, subtopic_of) & whole
    left_out = [
        *listed("stray", ((index, kept[index][0]) for index in sorted(strays))),
        *listed("boilerplate", [*repeated, *(found[each] for each in np.flatnonzero(is_shared))]),
        *listed("caption", (found[each] for each in np.flatnonzero(is_caption & ~is_shared))),
    ]
    return Sifted(collection, subtopic_of, whole & ~is_caption & ~is_shared, left_out)


def _without(sentences: list[list[Sentence]], found: list[junk.Found]) -> list[list[Sentence]]:
    going = {(index, sentence.start) for index, sentence in found}
    return [[each for each in own if (index, each.start) not in going] for index, own in enumerate(sentences)]
