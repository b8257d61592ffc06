"""The paper's "rest of the database": the documents that a summary's own are set against."""

from collections import ChainMap, Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self, TypeVar

import numpy as np
import regex

from corpora.documents import SourceDocument
from corpora.text.terms import analyzer_for

PRIOR_TOKENS = 10**7
PRIOR_PROBABILITY = 1e-4
_ROUGH_END = regex.compile(r"[\p{Sentence_Terminal}][\p{Pe}\p{Quotation_Mark}]*|\n\n")
Key = TypeVar("Key")


@dataclass(frozen=True)
class Background:
    """Counts of every word, stop words too. Build it once for a project, and take each topic out of it."""

    language: str
    documents: int
    tokens: int
    occurrences: Mapping[str, int]
    document_frequencies: Mapping[str, int]
    # By fingerprint, the number of documents that have a sentence.
    passages: Mapping[int, int] = field(default_factory=dict)

    @classmethod
    def of(
        cls, documents: Iterable[SourceDocument], language: str, *, own_topics: Container[str] = ()
    ) -> Self:
        """What documents of `own_topics` repeat is no boilerplate."""
        analyzer = analyzer_for(language)
        occurrences: Counter[str] = Counter()
        frequencies: Counter[str] = Counter()
        passages: Counter[int] = Counter()
        count = 0
        for document in documents:
            terms = [token.term for token in analyzer.tokens(document.text)]
            occurrences.update(terms)
            frequencies.update(set(terms))
            passages.update(() if document.topic in own_topics else set(fingerprints(document.text)))
            count += 1
        return cls(language, count, occurrences.total(), occurrences, frequencies, passages)

    def without(self, documents: Iterable[SourceDocument]) -> "Background":
        """Less some of the documents counted. The cost is that of those documents, not of the project."""
        own = Background.of(documents, self.language)
        return Background(
            self.language,
            self.documents - own.documents,
            self.tokens - own.tokens,
            _less(self.occurrences, own.occurrences),
            _less(self.document_frequencies, own.document_frequencies),
            _less(self.passages, own.passages),
        )


def fingerprints(text: str) -> list[int]:
    """Of its sentences, the longest first. They are cut roughly, as there may be millions."""
    pieces = {" ".join(each.split()).casefold() for each in _ROUGH_END.split(text)}
    return [hash(each) for each in sorted(pieces - {""}, key=lambda each: (-len(each), each))]


def _less(whole: Mapping[Key, int], part: Mapping[Key, int]) -> Mapping[Key, int]:
    changed = {term: max(0, whole.get(term, 0) - count) for term, count in part.items()}
    return ChainMap(changed, whole)  # type: ignore[arg-type]  # Only the first map is ever written to.


@dataclass(frozen=True)
class Contrast:
    """The background's figures for each term of a collection."""

    occurrences: np.ndarray
    tokens: int
    idf: np.ndarray
    is_flat: bool = False


def contrast_with(
    background: Background | None, terms: Sequence[str], frequencies: np.ndarray, documents: int
) -> Contrast:
    """A flat prior stands in for a small background, whose IDF would zero the subject's own words."""
    if background is None or background.documents <= documents or background.tokens <= 0:
        return Contrast(
            np.full(len(terms), PRIOR_TOKENS * PRIOR_PROBABILITY),
            PRIOR_TOKENS,
            np.ones(len(terms)),
            is_flat=True,
        )
    elsewhere = np.array([background.document_frequencies.get(term, 0) for term in terms])
    return Contrast(
        np.array([background.occurrences.get(term, 0) for term in terms]),
        background.tokens,
        inverse_document_frequency(frequencies + elsewhere, documents + background.documents),
    )


def inverse_document_frequency(frequencies: np.ndarray, documents: int) -> np.ndarray:
    return np.log2(documents / frequencies)
