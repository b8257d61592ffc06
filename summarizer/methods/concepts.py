"""What coverage tries to cover: content stems, and adjacent pairs of stems that hold a content word."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from summarizer.methods.collection import Collection
from summarizer.methods.keywords import subject_weights

LEAD_BONUS = 3
REPEAT_BONUS = 0.5
GAIN_EXPONENT = 0.15
GAIN_FLOOR = 0.01
# For a single stem, as against a pair.
STEM_FACTOR = 0.5
# For a concept that only one of several documents has.
UNSHARED_FACTOR = 0.07


@dataclass(frozen=True)
class Concepts:
    # Sentences by concepts, 1 where a sentence has one. The first concepts are the collection's terms.
    incidence: sparse.csr_array
    # The part of a concept's weight that is the same in any group of the documents.
    specificity: np.ndarray

    def of_sentences(self, sentences: np.ndarray) -> "Concepts":
        """With only the concepts that they have, numbered anew."""
        rows = self.incidence[sentences]
        kept, numbers = np.unique(rows.indices, return_inverse=True)
        incidence = sparse.csr_array((rows.data, numbers, rows.indptr), shape=(len(sentences), len(kept)))
        return Concepts(incidence, self.specificity[kept])


def find_concepts(collection: Collection) -> Concepts:
    pairs, (left, right) = collection.word_pairs
    incidence = sparse.hstack([collection.sentence_counts.sign(), pairs], "csr")
    return Concepts(incidence, _specificity(collection, left, right))


def _specificity(collection: Collection, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    gains = subject_weights(collection)
    stems = np.maximum(gains / (gains.max() or 1), GAIN_FLOOR) ** GAIN_EXPONENT
    return np.concatenate([STEM_FACTOR * stems, np.maximum(stems[left], stems[right])])


def concept_weights(
    concepts: Concepts, sentences: np.ndarray, document_of: np.ndarray, positions: np.ndarray
) -> np.ndarray:
    """From these sentences alone: a concept weighs more the more documents have it, and the earlier."""
    cells, count = concepts.incidence[sentences].tocoo(), len(concepts.specificity)
    rows = sentences[cells.row]
    _, firsts = np.unique(document_of[rows] * count + cells.col, return_index=True)
    documents = np.bincount(cells.col[firsts], minlength=count)
    support = np.bincount(cells.col[firsts], 1 + LEAD_BONUS / (1 + positions[rows[firsts]]), count)
    # Within one document, repetition is the only sign of weight besides position.
    repeats = REPEAT_BONUS * np.log1p(np.bincount(cells.col, minlength=count) - documents)
    unshared = (documents == 1) & (document_of[sentences[0]] != document_of[sentences[-1]])
    return concepts.specificity * (support + repeats) * np.where(unshared, UNSHARED_FACTOR, 1)
