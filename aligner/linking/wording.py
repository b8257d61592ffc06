"""What two texts share, and what a pair adds to the partners that its segments already have."""

from collections.abc import Iterator

import numpy as np
import regex
from scipy import sparse

from aligner.identical import copy_numbers
from aligner.keys import find, pair_keys
from aligner.linking.contenders import Grid, Sets
from aligner.scoring import presence
from aligner.similarity import grams_of_words, smooth_idf, tf_idf, word_sequences
from aligner.topics import Topic

# A column with one row says the same of both ends. One with two rows is seen from a and from b.
Columns = Iterator[tuple[str, np.ndarray]]

_MOST_SEGMENTS_OF_A_RARE_TERM = 30
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}[\p{Pe}\p{Quotation_Mark}\s]*$")


class Overlap:
    """The units (terms, say) that each pair's texts share, each weighted by its idf."""

    def __init__(self, counts: sparse.csr_array, grid: Grid) -> None:
        counts.sum_duplicates()
        units, idf, self._grid = presence(counts).astype(np.float32), smooth_idf(counts), grid
        shared = sparse.vstack(list(grid.products(units, units)), "csr")
        self.pair = np.repeat(np.arange(len(grid), dtype=np.int32), np.diff(shared.indptr))
        self.unit, self.weight = shared.indices, idf[shared.indices].astype(np.float32)
        self.size = (units @ idf)[grid.ends] + 1e-3
        self.shared = self.summed(self.weight)
        self._rivals = Sets(pair_keys(grid.in_document.index[:, self.pair], self.unit))

    def summed(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.pair, values, len(self._grid))

    def given(self, chance: np.ndarray) -> Columns:
        """The gain from joining the other text to this segment's likely partners in that document."""
        miss = np.log1p(-0.98 * chance)[self.pair]
        rest = self._rivals.others(miss)
        fresh = np.stack([self.summed(row) for row in self.weight * np.exp(rest)])
        # A unit's cover is shared among the pairs that hold it, so that it counts once for its segment.
        cover = -np.expm1(rest + miss) * self.weight * miss / np.minimum(rest + miss, -1e-12)
        covered = self._grid.in_document.total(np.stack([self.summed(row) for row in cover]))
        covered = np.maximum(covered - 0.98 * chance * fresh, 0)
        joined = np.maximum(self._grid.in_document.others(chance * self.size[::-1]), 0)
        without = 2 * covered / (self.size + joined)
        with_pair = 2 * (covered + fresh) / (self.size + joined + self.size[::-1])
        yield "fresh", np.sqrt(fresh / self.size)
        yield "fresh_of_other", np.sqrt(fresh / self.size[::-1])
        yield "covered", covered / self.size
        yield "joined", with_pair
        yield "joined_gain", np.sign(with_pair - without) * np.sqrt(np.abs(with_pair - without))


def _kinship(counts: sparse.csr_array, document: np.ndarray) -> sparse.csr_array:
    """The cosines between different segments of one document, by their rarer terms."""
    entries = tf_idf(counts).tocoo()
    keys = pair_keys(document[entries.row], entries.col)
    _, column, frequency = np.unique(keys, return_inverse=True, return_counts=True)
    rare = frequency[column] <= _MOST_SEGMENTS_OF_A_RARE_TERM
    shape = len(document), len(frequency) + 1
    vectors = sparse.csr_array((entries.data[rare], (entries.row[rare], column[rare])), shape=shape)
    upper = sparse.triu(vectors @ vectors.T, 1, "csr")
    return upper + upper.T


class Wording:
    def __init__(self, topic: Topic, grid: Grid) -> None:
        self._topic, self._grid = topic, grid
        self._words, self._vocabulary = word_sequences(topic.texts)
        self.lengths = np.array([len(text) + 1.0 for text in topic.texts])
        self.overlaps = {
            "terms": Overlap(topic.term_counts.copy(), grid),
            "grams": Overlap(grams_of_words(self._words, self._vocabulary, (4,)), grid),
        }
        self._shared_words = Overlap(self._words.copy(), grid)
        self.is_sentence = np.array([bool(_SENTENCE_END.search(text[-8:])) for text in topic.texts])
        self.kinship = _kinship(topic.term_counts, grid.layout.document)
        self.place, self.firmness = self._places()

    def _places(self) -> tuple[np.ndarray, np.ndarray]:
        """Where in each text the shared words lie, from -1 at its start to 1 at its end; and their say."""
        words, shared = self._words, self._shared_words
        counts = np.diff(words.indptr)
        owner = np.repeat(np.arange(len(counts)), counts)
        places = (2 * (np.arange(len(owner)) - words.indptr[owner]) + 1) / counts[owner] - 1
        keys, index = np.unique(pair_keys(owner, words.indices), return_inverse=True)
        usual = np.bincount(index, places) / np.maximum(np.bincount(index), 1)
        at = usual[find(keys, pair_keys(self._grid.ends[:, shared.pair], shared.unit))]
        weights = shared.weight**2
        total = shared.summed(weights)
        return np.stack([shared.summed(row * weights) for row in at]) / (total + 5), total / (total + 15)

    def features(self) -> Columns:
        grid, texts, words = self._grid, self._topic.texts, self._shared_words
        yield "shared_place", self.place
        yield "shared_aside", np.abs(self.place)
        for name, overlap in (self.overlaps | {"words": words}).items():
            yield f"{name}_held", np.sqrt(overlap.shared / overlap.size)
            yield f"{name}_weight", np.log1p(overlap.shared)
        is_number = np.array([word[0].isdigit() for word in self._vocabulary] or [False], np.float32)
        shared = words.summed(is_number[words.unit])
        yield "numbers_shared", np.log1p(shared)
        yield "numbers_unmatched", np.log1p(np.maximum((self._words @ is_number)[grid.ends] - shared, 0))
        copies = copy_numbers(texts)
        yield "identical", copies[grid.a] == copies[grid.b]
        yield "is_sentence", self.is_sentence[grid.ends]
        yield "length_gap", np.abs(np.log(self.lengths[grid.a] / self.lengths[grid.b]))
        document = grid.layout.document
        usual = np.log(np.bincount(document, self.lengths) / np.bincount(document))[document]
        # The document with the shorter segments is the one that splits.
        yield "signed_usual_length", np.tanh(2 * (usual[grid.a] - usual[grid.b]))
        size = grid.layout.size[grid.ends]
        yield "alone", size == 1
        yield "signed_size", np.tanh(np.log(size[0] / size[1]) / 2)
