"""Each equation on numbers worked out by hand, and the whole against a literal reading of the paper."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from corpora.text.segmenting import sentence_spans
from corpora.text.terms import analyzer_for
from summarizer.methods import Settings, igr_mmr
from summarizer.methods.background import Background
from summarizer.methods.clustering import Cluster
from summarizer.methods.gain import distinctiveness, entropy, gain_ratio, split_info
from summarizer.methods.pipeline import summarize
from tests.summarizer.methods.stories import CHESS, COMET, FLOOD, document, documents, texts_of


def rows(values):
    return sparse.csr_array(np.array(values, dtype=float))


def literal_gain_ratio(counts, sizes):
    def bits(p):
        return -sum(q * math.log2(q) for q in (p, 1 - p) if q > 0)

    total = sum(sizes)
    after = sum(size / total * bits(count / size) for count, size in zip(counts, sizes, strict=True))
    return (bits(sum(counts) / total) - after) / -sum(
        size / total * math.log2(size / total) for size in sizes
    )


def test_entropy():
    assert entropy(np.array([0, 0.25, 0.5, 1])) == pytest.approx([0, 0.811278, 1, 0], abs=1e-6)


def test_gain_ratio_of_sixteen_words_split_into_four_and_twelve():
    sizes = np.array([4, 12])
    assert split_info(sizes) == pytest.approx(0.811278, abs=1e-6)
    assert gain_ratio(rows([[2, 0, 1], [0, 3, 3]]), sizes) == pytest.approx([0.361854, 0.108167, 0], abs=1e-6)


def test_a_cluster_that_is_not_split_adds_nothing():
    assert gain_ratio(rows([[2, 1]]), np.array([4])).tolist() == [0, 0]


def test_a_word_that_is_rarer_here_is_not_distinctive():
    assert distinctiveness(np.array([2, 0]), 4, np.array([0, 3]), 12) == pytest.approx(
        [0.361854, 0], abs=1e-6
    )


@settings(max_examples=50)
@given(arrays(int, st.tuples(st.integers(2, 5), st.integers(1, 4)), elements=st.integers(0, 6)))
def test_gain_ratio_is_the_literal_formula(counts):
    sizes = counts.sum(axis=1) + 1
    expected = [literal_gain_ratio(column, sizes) for column in counts.T]
    assert gain_ratio(rows(counts), sizes) == pytest.approx(expected, abs=1e-9)


def test_igr_sum_adds_the_clusters_that_a_document_is_in():
    first, second, third = (Cluster(np.array([number])) for number in range(3))
    tree = Cluster(np.arange(3), [first, Cluster(np.array([1, 2]), [second, third])])
    sums = igr_mmr.igr_sum(rows([[2, 0], [0, 3], [0, 0]]), np.array([4, 6, 6]), tree, np.array([1.0, 2.0]))
    # Below the root, 3 of 12 words fall into one half: H(1/4) - H(1/2) / 2 = 0.311278.
    assert sums.toarray().ravel() == pytest.approx([1.361854, 0, 0, 2 + 0.108167 + 0.311278, 0, 0], abs=1e-6)


def test_term_weight_is_igr_times_tf_times_idf():
    weights = igr_mmr.term_weights(rows([[0.5, 0.2]]), rows([[2, 1]]), np.array([10]), np.array([3, 1]))
    assert weights.toarray().ravel() == pytest.approx([0.3, 0.02])


def test_sentence_importance_sums_the_weights_in_its_own_document():
    counts, weights = rows([[2, 1], [0, 0], [1, 1]]), rows([[0.3, 0.1], [5, 7]])
    assert igr_mmr.sentence_importance(counts, weights, np.array([0, 0, 1])) == pytest.approx([0.7, 0, 12])


def test_deviation_score():
    assert igr_mmr.deviation_score(np.array([2, 5, 9]), 5, 2).tolist() == [-1, 0.5, 2.5]
    assert igr_mmr.deviation_score(np.array([3, 3]), 3, 0).tolist() == [0.5, 0.5]


def test_both_normalisations_make_documents_equally_important():
    scores = igr_mmr.normalise_importance(np.array([1.0, 3, 100, 300, 7]), np.array([0, 0, 1, 1, 2]))
    # Within the documents -0.5, 1.5, -0.5, 1.5 and 0.5, whose sigma is the root of 0.8.
    assert scores == pytest.approx([-0.618034, 1.618034, -0.618034, 1.618034, 0.5], abs=1e-6)


def test_lambda_and_marginal_importance():
    assert [igr_mmr.automatic_lambda(mean) for mean in (0, 0.2, 1)] == [1, 0.9, 0.5]
    scores = igr_mmr.marginal_importance(np.array([1, 0.8]), np.array([0.9, 0.1]), 0.75)
    assert scores == pytest.approx([0.525, 0.575])


@settings(max_examples=50)
@given(arrays(int, st.tuples(st.integers(2, 7), st.integers(1, 7)), elements=st.integers(0, 3)))
def test_similarity_statistics_are_those_of_all_the_pairs(counts):
    unit = counts / np.linalg.norm(counts, axis=1, keepdims=True).clip(min=1)
    cosines = [a @ b for a, b in itertools.combinations(unit, 2)]
    similarity = igr_mmr.Similarity.of(rows(counts))
    assert (similarity.mean, similarity.sigma) == pytest.approx((np.mean(cosines), np.std(cosines)), abs=1e-5)


def literal_summary(texts, others, words, lambda_):
    """For two documents, whose tree is a single split."""
    analyzer = analyzer_for("en")
    counts, rest = (
        [Counter(analyzer.terms(text)) for text in texts],
        Counter(analyzer.terms(" ".join(others))),
    )
    sizes, rest_size = [len(analyzer.tokens(text)) for text in texts], len(analyzer.tokens(" ".join(others)))

    def idf(term):
        return math.log2(len(texts + others) / sum(term in analyzer.terms(text) for text in texts + others))

    def weight(term, own):
        each = [count[term] for count in counts]
        igr = literal_gain_ratio([sum(each), rest[term]], [sum(sizes), rest_size]) + literal_gain_ratio(
            each, sizes
        )
        return igr * each[own] / sizes[own] * idf(term)

    sentences, importance = [], []
    for own, text in enumerate(texts):
        cut = [text[start:end] for start, end in sentence_spans(text, "en")]
        raw = np.array([sum(weight(term, own) for term in analyzer.terms(sentence)) for sentence in cut])
        sentences += cut
        importance += list(0.5 + (raw - raw.mean()) / raw.std())
    importance = np.array(importance) / max(importance)
    importance = 0.5 + (importance - importance.mean()) / importance.std()
    vocabulary = list(counts[0] | counts[1])
    vectors = np.array(
        [[analyzer.terms(one).count(term) * idf(term) for term in vocabulary] for one in sentences]
    )
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines, pairs = vectors @ vectors.T, np.triu_indices(len(sentences), 1)
    lambda_ = 0.5 + 0.5 * (1 - cosines[pairs].mean()) if lambda_ is None else lambda_
    cosines /= cosines[pairs].max()
    cosines = 0.5 + (cosines - cosines[pairs].mean()) / cosines[pairs].std()
    taken = []
    while free := [i for i, one in enumerate(sentences) if i not in taken and len(one.split()) <= words]:
        scores = {
            i: lambda_ * importance[i] - (1 - lambda_) * max(cosines[i, taken], default=0) for i in free
        }
        taken.append(max(scores, key=scores.get))
        words -= len(sentences[taken[-1]].split())
    return [sentences[i] for i in sorted(taken)], lambda_


@pytest.mark.parametrize("lambda_", [None, 0.3, 0.6])
@pytest.mark.parametrize("words", [16, 30, 45])
def test_the_whole_method_is_the_paper_read_literally(words, lambda_):
    others = [*CHESS, *COMET, FLOOD[2]]
    chosen = Settings(method="igr-mmr", length=words, lambda_=lambda_)
    summary = summarize(documents(FLOOD[:2]), chosen, Background.of(documents(others), "en"))
    expected, expected_lambda = literal_summary(FLOOD[:2], others, words, lambda_)
    assert texts_of(summary) == expected
    assert summary.lambda_used == pytest.approx(expected_lambda)


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        ("Crews toured Marbeck Water Tower, Ashby. Marbeck is wet. It is Marbeck.", "Marbeck Water Tower"),
        ("The 400 flood barriers are by the dam. It was a flood. A flood it was.", "flood barriers"),
        ("A tall grey steel flood barrier gate is there. It is a gate.", "steel flood barrier gate"),
    ],
)
def test_a_keyword_is_the_compound_around_the_heaviest_word(text, keyword):
    assert summarize([document(text)], Settings(method="igr-mmr")).sections[0].keywords == [keyword]
