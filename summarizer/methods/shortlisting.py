"""Narrowing a collection to the sentences that a summary may take, and those that may say the same."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from aligner.linking import Model
from corpora.documents import SourceDocument
from summarizer.methods.collection import Collection
from summarizer.methods.linking import MOST_ALIGNED, links_among
from summarizer.methods.shortlist import Listed, Shortlist, Subtopic
from summarizer.methods.vectors import unit_rows

# A document's nearest sentence to a candidate is put before the aligner from this cosine on.
_NEAR = 0.2
# Different stories rarely share a fact, so a link between them needs this chance.
_SURE = 0.9
_CANDIDATES_WITH_PARTNERS = 60
_DIGITS = 4


@dataclass(frozen=True)
class Candidates:
    """Sentences of a collection, the likeliest first. The other arrays are for all its sentences."""

    sentences: list[int]
    concepts: sparse.csr_array
    weights: np.ndarray
    quality: np.ndarray
    opening: np.ndarray
    needs_previous: np.ndarray

    @classmethod
    def chosen(cls, collection: Collection, sentences: list[int]) -> "Candidates":
        """For a method that has made its choice, and is only to be given its support."""
        zeros = np.zeros(len(collection.sentences))
        return cls(sentences, sparse.csr_array((len(zeros), 0)), zeros[:0], zeros, zeros, zeros > 0)


def shortlist_of(
    documents: Sequence[SourceDocument],
    collection: Collection,
    candidates: Candidates,
    subtopics: list[Subtopic],
    language: str,
    aligner: Model | None,
) -> Shortlist:
    aligned = _with_partners(collection, candidates.sentences)
    numbers = sorted({*candidates.sentences, *aligned})
    sentences, weights = _listed(collection, candidates, numbers)
    links = links_among(sentences, np.searchsorted(numbers, sorted(aligned)).tolist(), language, aligner)
    story = {index: number for number, each in enumerate(subtopics) for index in each.document_indexes}
    stories = [story.get(each.document_index) for each in sentences]
    links = [(a, b, chance) for a, b, chance in links if stories[a] == stories[b] or chance >= _SURE]
    # A partner that the aligner has turned down is of no further use.
    used = {*np.searchsorted(numbers, candidates.sentences).tolist()}
    links = [link for link in links if not used.isdisjoint(link[:2])]
    places = {old: new for new, old in enumerate(sorted(used.union(*(link[:2] for link in links))))}
    return Shortlist(
        [sentences[old] for old in places],
        weights,
        [(places[a], places[b], chance) for a, b, chance in links],
        subtopics,
        [document.date for document in documents],
    )


def _with_partners(collection: Collection, candidates: list[int]) -> list[int]:
    """The likeliest candidates, each with every other document's nearest sentence, while there is room."""
    counts = collection.sentence_counts
    idf = np.log(1 + counts.shape[0] / np.bincount(counts.indices, minlength=counts.shape[1]).clip(min=1))
    vectors, first = unit_rows(counts.sign().multiply(idf)), candidates[:_CANDIDATES_WITH_PARTNERS]
    cosines = sparse.csr_array(vectors[first] @ vectors.T)
    found = dict.fromkeys(candidates[: MOST_ALIGNED // 2])
    for row in range(len(first)):
        cells = slice(cosines.indptr[row], cosines.indptr[row + 1])
        others, nearness = cosines.indices[cells], cosines.data[cells]
        others = others[np.lexsort((others, -nearness))][: int((nearness >= _NEAR).sum())]
        best = others[np.sort(np.unique(collection.document_of[others], return_index=True)[1])]
        found |= dict.fromkeys(best.tolist())
    return list(found)[:MOST_ALIGNED]


def _listed(
    collection: Collection, candidates: Candidates, numbers: list[int]
) -> tuple[list[Listed], list[float]]:
    """With the weights of the concepts that several of them have, numbered anew."""
    is_candidate = np.isin(numbers, candidates.sentences)
    rows = sparse.csr_array(sparse.diags_array(is_candidate.astype(float)) @ candidates.concepts[numbers])
    rows.eliminate_zeros()
    is_shared = np.bincount(rows.indices, minlength=rows.shape[1]) > 1
    shared, own = rows[:, np.flatnonzero(is_shared)], rows @ np.where(is_shared, 0, candidates.weights)
    listed = []
    for place, number in enumerate(numbers):
        sentence, index = (
            collection.sentences[number],
            collection.input_indexes[collection.document_of[number]],
        )
        if not is_candidate[place]:
            listed.append(Listed(index, sentence.start, sentence.text))
            continue
        listed.append(
            Listed(
                index,
                sentence.start,
                sentence.text,
                _rounded(candidates.quality[number]),
                sorted(shared.indices[shared.indptr[place] : shared.indptr[place + 1]].tolist()),
                _rounded(own[place]),
                _rounded(candidates.opening[number]),
                collection.sentences[number - 1].start if candidates.needs_previous[number] else None,
            )
        )
    return listed, list(map(_rounded, candidates.weights[is_shared]))


def _rounded(value: float) -> float:
    return float(f"{value:.{_DIGITS}g}")
