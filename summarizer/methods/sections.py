"""The chosen sentences arranged by subtopic and date (Mori and Sasaki, section 4)."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from corpora.documents import SourceDocument
from corpora.text.terms import fold
from summarizer.methods.collection import Collection
from summarizer.methods.keywords import keywords_by_weight, subject_weights
from summarizer.methods.results import Section, SummarySentence
from summarizer.methods.selection import Selection
from summarizer.methods.vectors import members_of

SECTION_KEYWORDS = 5
MAX_DOCUMENT_KEYWORDS = 10


def arrange(
    documents: Sequence[SourceDocument], collection: Collection, selection: Selection, subtopic_of: np.ndarray
) -> list[Section]:
    """Documents are numbered by date and subtopics by their first document, so numbers give the order."""
    quoted = defaultdict(list)
    for sentence in sorted(selection.sentences):
        quoted[subtopic_of[collection.document_of[sentence]]].append(_quote(documents, collection, sentence))
    return [
        Section(
            section_keywords(collection, members, selection.document_keywords),
            quoted[subtopic],
            [collection.input_indexes[document] for document in members],
        )
        for subtopic, members in enumerate(members_of(subtopic_of))
        if subtopic in quoted
    ]


def _quote(documents: Sequence[SourceDocument], collection: Collection, number: int) -> SummarySentence:
    sentence, index = collection.sentences[number], collection.input_indexes[collection.document_of[number]]
    document, end = documents[index], sentence.start + len(sentence.text)
    return SummarySentence(sentence.text, document.name, index, document.date, sentence.start, end)


def section_keywords(
    collection: Collection, members: np.ndarray, of_documents: list[tuple[float, str]] | None = None
) -> list[str]:
    if of_documents is None:
        # Against a background on the same subject, no word may stand out; then the commonest will do.
        return keywords_by_weight(collection, subject_weights(collection, members), SECTION_KEYWORDS) or (
            keywords_by_weight(collection, collection.counts_in(members)[0], SECTION_KEYWORDS)
        )
    distinct: dict[str, str] = {}
    for _, keyword in sorted((of_documents[document] for document in members), reverse=True):
        distinct.setdefault(fold(keyword), keyword)
    return [keyword for keyword in distinct.values() if keyword][:MAX_DOCUMENT_KEYWORDS]
