"""How alike the two texts of each listed pair are, by several measures."""

import re

import numpy as np
import regex
from scipy import sparse

from aligner import scoring
from aligner.cores import in_threads_if_many
from aligner.topics import Topic, sequence_matrix
from corpora.text.terms import fold

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
# The same words in ASCII text, found several times as fast.
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_GRAM_SIZES = (3, 4, 5)
_HASH_BITS = 22
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_SKETCH_SIZE = 128
_MOST_SEGMENTS_FOR_EXACT_SVSM = 5000


def similarities(topic: Topic, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
    """The pairs must be sorted by `a`."""
    by_words, by_terms = in_threads_if_many(
        len(a), lambda measure: measure(topic, a, b), (_by_words, _by_terms)
    )
    return by_terms | by_words


def _by_words(topic: Topic, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
    words, vocabulary = word_sequences(topic.texts)
    return {
        "characters": dot_products(tf_idf(grams_of_words(words, vocabulary)), a, b),
        "phrases": dot_products(tf_idf(_word_pairs(words)), a, b),
    }


def _by_terms(topic: Topic, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
    terms = scoring.presence(topic.term_counts)
    weighted_terms = scoring.scale_columns(terms, np.sqrt(smooth_idf(terms)))
    shared = dot_products(weighted_terms, a, b)
    weight = np.maximum(weighted_terms.power(2).sum(axis=1), 1e-9)
    return {
        "svsm": _svsm(topic.term_counts, a, b),
        "terms": dot_products(tf_idf(topic.term_counts), a, b),
        "containment": shared / np.minimum(weight[a], weight[b]),
        "shared_terms": np.log1p(dot_products(terms, a, b)),
    }


def character_grams(texts: list[str]) -> sparse.csr_array:
    """Texts by the 3- to 5-grams of their words, counted."""
    return grams_of_words(*word_sequences(texts))


def smooth_idf(counts: sparse.csr_array) -> np.ndarray:
    """Unlike the paper's idf this is never 0, so the only two segments of a topic can still match."""
    return scoring.idf(counts) + 0.5


def tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    weights = np.log(counts.data, dtype=np.float32)
    weights += 1
    weights *= smooth_idf(counts).astype(np.float32)[counts.indices]
    return scoring.unit_rows(sparse.csr_array((weights, counts.indices, counts.indptr), shape=counts.shape))


def dot_products(vectors: sparse.csr_array, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if vectors.shape[0] < scoring.LEAST_SEGMENTS_TO_COMPILE:
        return _from_blocks(scoring.DotProducts(vectors), a, b)
    from aligner.pool_kernel import pair_products

    return pair_products(vectors, a, b)


def dense_dot_products(vectors: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    products = np.zeros(len(a), np.float32)
    for pairs in scoring.row_blocks(np.arange(len(a)), 4 * vectors.shape[1]):
        products[pairs] = np.einsum("ij,ij->i", vectors[a[pairs]], vectors[b[pairs]])
    return products


def _from_blocks(scorer: scoring.Scorer, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    scores = np.zeros(len(a), np.float32)
    for rows in scoring.row_blocks(np.unique(a), scorer.width):
        pairs = slice(*np.searchsorted(a, [rows[0], rows[-1] + 1]))
        scores[pairs] = scorer.block(rows)[np.searchsorted(rows, a[pairs]), b[pairs]]
    return scores


def _svsm(counts: sparse.csr_array, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if counts.shape[0] <= _MOST_SEGMENTS_FOR_EXACT_SVSM:
        return _from_blocks(scoring.Svsm(counts), a, b)
    # A random projection of S = B D Bᵀ keeps its cosines to within about 0.09, in linear time.
    terms = scoring.presence(counts).astype(np.float32)
    directions = np.random.default_rng(0).standard_normal((counts.shape[0], _SKETCH_SIZE), np.float32)
    sketch = scoring.scale_columns(terms, scoring.idf(counts)) @ (terms.T @ directions)
    sketch *= scoring.inverse_root(np.einsum("ij,ij->i", sketch, sketch))[:, None]
    return np.maximum(dense_dot_products(sketch, a, b), 0)


def word_sequences(texts: list[str]) -> tuple[sparse.csr_array, list[str]]:
    """A row for each text with an entry for each word, stop words too, in reading order."""
    return sequence_matrix(map(_words_of, texts))


def _words_of(text: str) -> list[str]:
    return _ASCII_WORD.findall(text.lower()) if text.isascii() else _WORD.findall(fold(text))


def _word_pairs(words: sparse.csr_array) -> sparse.csr_array:
    rows = np.repeat(np.arange(words.shape[0], dtype=np.int32), np.diff(words.indptr))
    adjacent = rows[:-1] == rows[1:]
    pairs = words.indices[:-1].astype(np.int64) * words.shape[1] + words.indices[1:]
    return _tally(rows[1:][adjacent], pairs[adjacent], words.shape[0])


def grams_of_words(
    words: sparse.csr_array, vocabulary: list[str], sizes: tuple[int, ...] = _GRAM_SIZES
) -> sparse.csr_array:
    """Counts of the n-grams within words, a space on each side. Each distinct word is cut once."""
    padded = [f" {word} " for word in vocabulary]
    codes = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32).astype(np.uint64)
    owners = np.repeat(np.arange(len(padded), dtype=np.int32), [len(word) for word in padded])
    hashes, rows, columns = codes * _HASH_FACTOR, [], []
    for size in range(2, max(sizes) + 1):
        hashes = (hashes[:-1] + codes[size - 1 :]) * _HASH_FACTOR
        if size in sizes:
            whole = owners[: len(hashes)] == owners[size - 1 :]
            rows.append(owners[size - 1 :][whole])
            columns.append((hashes[whole] >> np.uint64(64 - _HASH_BITS)).astype(np.int32))
    return words.astype(np.float32) @ _tally(np.concatenate(rows), np.concatenate(columns), words.shape[1])


def _tally(rows: np.ndarray, items: np.ndarray, height: int) -> sparse.csr_array:
    distinct, columns = np.unique(items, return_inverse=True)
    entries = np.ones(len(rows), np.float32), (rows, columns.astype(np.int32))
    return sparse.csr_array(entries, shape=(height, max(len(distinct), 1)))
