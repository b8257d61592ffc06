"""The documents of one summary as counts and vectors, which every method starts from."""

import datetime
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from common.errors import InputError
from corpora.documents import SourceDocument
from summarizer.methods.background import Background, contrast_with
from summarizer.methods.sentences import Sentence, content_terms
from summarizer.methods.vectors import sum_rows, unit_rows

SPELLING_SAMPLE = 200


class Collection:
    """Documents are numbered in date order, then the undated in input order; sentences follow them.

    A document with no content word is left out. Terms are numbered as they first occur, stop words too.
    """

    def __init__(
        self,
        documents: Sequence[SourceDocument],
        sentences: Sequence[list[Sentence]],
        background: Background | None = None,
    ) -> None:
        content = content_terms([sentence for own in sentences for sentence in own])
        kept = [index for index, own in enumerate(sentences) if _has_any(own, content)]
        if not kept:
            cause = "only stop words" if any(sentences) else "no words"
            raise InputError(f"There is nothing to summarise: the text has {cause}.")
        self.input_indexes = sorted(kept, key=lambda index: documents[index].date or datetime.date.max)
        self.size = len(kept)
        self.sentences = [sentence for index in self.input_indexes for sentence in sentences[index]]
        per_document = [len(sentences[index]) for index in self.input_indexes]
        self.document_of = np.repeat(np.arange(self.size), per_document)
        self._first_sentences = np.cumsum([0, *per_document])
        self._count_terms(content)
        # Stop words are not counted; the floor keeps their unused IDF finite.
        frequencies = np.bincount(self.document_counts.indices, minlength=len(self.terms)).clip(min=1)
        self.contrast = contrast_with(background, self.terms, frequencies, self.size)

    def _count_terms(self, content: set[str]) -> None:
        numbers: dict[str, int] = {}
        self.token_terms = np.array(
            [numbers.setdefault(token.term, len(numbers)) for own in self.sentences for token in own.tokens]
        )
        self.terms = list(numbers)
        self.is_content = np.array([term in content for term in self.terms])
        lengths = [len(sentence.tokens) for sentence in self.sentences]
        self.token_sentences = np.repeat(np.arange(len(lengths)), lengths)
        self.document_tokens = np.bincount(self.document_of, lengths)
        counted = self.is_content[self.token_terms]
        self.sentence_counts = sparse.csr_array(
            (np.ones(counted.sum()), (self.token_sentences[counted], self.token_terms[counted])),
            shape=(len(lengths), len(numbers)),
        )
        self.document_counts = sum_rows(self.sentence_counts, self.document_of, self.size)

    def counts_in(self, documents: np.ndarray) -> tuple[np.ndarray, float]:
        """Each content term's count in these documents together, and their size in tokens."""
        counts = self.document_counts
        cells = np.concatenate([np.arange(counts.indptr[row], counts.indptr[row + 1]) for row in documents])
        size = self.document_tokens[documents].sum()
        return np.bincount(counts.indices[cells], counts.data[cells], len(self.terms)), size

    def sentence_range(self, document: int) -> range:
        return range(self._first_sentences[document], self._first_sentences[document + 1])

    @cached_property
    def document_vectors(self) -> sparse.csr_array:
        return unit_rows(self.document_counts.multiply(self.contrast.idf))

    @cached_property
    def has_content(self) -> np.ndarray:
        """For each sentence."""
        return np.diff(self.sentence_counts.indptr) > 0

    @cached_property
    def wordings(self) -> np.ndarray:
        """A number for each sentence, shared by the sentences that repeat each other."""
        numbers: dict[tuple[str, ...], int] = {}
        return np.array([numbers.setdefault(sentence.wording, len(numbers)) for sentence in self.sentences])

    @cached_property
    def in_first_copy(self) -> np.ndarray:
        """False for the sentences of a document that repeats an earlier one, which is no second witness."""
        firsts: dict[bytes, int] = {}
        for document in range(self.size):
            firsts.setdefault(self.wordings[self.sentence_range(document)].tobytes(), document)
        return np.isin(self.document_of, list(firsts.values()))

    @cached_property
    def word_pairs(self) -> tuple[sparse.csr_array, np.ndarray]:
        """Sentences by the pairs of adjacent words that hold a term; and each pair's words, in two rows."""
        terms, sentences, is_stem = self.token_terms, self.token_sentences, self.is_content[self.token_terms]
        is_pair = (sentences[:-1] == sentences[1:]) & (is_stem[:-1] | is_stem[1:])
        pairs, numbers = np.unique((terms[:-1] * len(self.terms) + terms[1:])[is_pair], return_inverse=True)
        cells, shape = (sentences[:-1][is_pair], numbers), (len(self.sentences), len(pairs))
        return sparse.csr_array((np.ones(len(numbers)), cells), shape=shape).sign(), np.array(
            np.divmod(pairs, len(self.terms))
        )

    @cached_property
    def is_name(self) -> np.ndarray:
        """For each term, whether it mostly has a capital in mid-sentence."""
        capitals = [own.text[token.start].isupper() for own in self.sentences for token in own.tokens]
        votes = np.where(capitals, 1, -1) * (np.diff(self.token_sentences, prepend=-1) == 0)
        return np.bincount(self.token_terms, votes, len(self.terms)) > 0

    def spelling(self, term: int) -> str:
        """The way it is most often written, among its first occurrences."""
        places = np.flatnonzero(self.token_terms == term)[:SPELLING_SAMPLE]
        numbers = self.token_sentences[places]
        within = places - np.searchsorted(self.token_sentences, numbers)
        written = Counter(
            self.sentences[number].written(self.sentences[number].tokens[place])
            for number, place in zip(numbers.tolist(), within.tolist(), strict=True)
        )
        return written.most_common(1)[0][0]


def _has_any(sentences: list[Sentence], terms: set[str]) -> bool:
    return any(token.term in terms for sentence in sentences for token in sentence.tokens)
