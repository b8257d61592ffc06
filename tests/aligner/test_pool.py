import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import chisquare

from aligner import cores, pool_kernel, scoring, similarity
from aligner import pool as pool_module
from aligner.candidates import Criteria, blend, rank_topic, select
from aligner.pool import Pool, build_pool
from aligner.pools import Pairs, Pools
from aligner.scope import SCOPES, count_pairs
from aligner.similarity import word_sequences
from tests.aligner.corpus import make_topic, random_topic, retold_topic, triples


def listed(pairs):
    return list(zip(pairs.a.tolist(), pairs.b.tolist(), strict=True))


def feature(pool, name):
    return pool.features[pool.rows_of([name])[0]].astype(float)


@settings(max_examples=60)
@given(
    st.integers(0, 999),
    st.integers(0, 20),
    st.sampled_from(SCOPES),
    st.integers(0, 3),
    st.sampled_from([None, 1, 20]),
)
def test_a_pool_holds_pairs_in_scope_with_finite_features(seed, segments, scope, min_words, per_segment):
    topic = random_topic(seed, segments)
    pool = Pool.from_bytes(build_pool(topic, scope, min_words, per_segment=per_segment).to_bytes())
    every = sorted(listed(rank_topic(topic, Criteria("overlap", scope, min_words, threshold=-1))))
    assert listed(pool) == [pair for pair in every if per_segment is None or pair in listed(pool)]
    assert len(pool) + pool.pairs_outside == count_pairs(topic, scope, min_words)
    assert np.isfinite(pool.features).all()


@pytest.mark.parametrize(
    "texts",
    [["", ""], ["the", "of"], ["...", "?"], ["a", "b"], ["今天下雨。", "今天下雨了。"], ["same", "same"]],
)
def test_texts_with_little_in_them_still_get_a_score(texts):
    assert 0 < blend(build_pool(make_topic(texts))).score[0] < 1


def test_character_similarity_equals_the_literal_cosine():
    topic, _ = retold_topic(0, length=8)
    bags = [
        Counter(
            f" {word} "[at : at + size]
            for word in text.split()
            for size in (3, 4, 5)
            for at in range(len(word) + 3 - size)
        )
        for text in topic.texts
    ]
    idf = {gram: math.log(len(bags) / sum(gram in bag for bag in bags)) + 0.5 for bag in bags for gram in bag}
    vectors = np.array(
        [[(1 + math.log(bag[gram])) * idf[gram] if gram in bag else 0 for gram in idf] for bag in bags]
    )
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    for pool in (build_pool(topic), build_pool(topic, per_segment=1)):
        assert feature(pool, "characters") == pytest.approx((vectors @ vectors.T)[pool.a, pool.b], abs=2e-3)


def test_a_large_topics_shortcuts_give_the_same_similarities(monkeypatch):
    topic, _ = retold_topic(0)
    exact = build_pool(topic)
    monkeypatch.setattr(scoring, "LEAST_SEGMENTS_TO_COMPILE", 0)
    monkeypatch.setattr(similarity, "_MOST_SEGMENTS_FOR_EXACT_SVSM", 0)
    short = build_pool(topic)
    for name in ("terms", "characters", "phrases", "containment"):
        assert feature(short, name) == pytest.approx(feature(exact, name), abs=1e-3)
    assert 0 < np.abs(feature(short, "svsm") - feature(exact, "svsm")).mean() < 0.09


@pytest.mark.parametrize("seed", range(5))
def test_the_compiled_search_for_likely_pairs_equals_brute_force_with_ties(seed, monkeypatch):
    monkeypatch.setattr(pool_kernel, "_SEGMENTS_AT_ONCE", 7)
    monkeypatch.setattr(pool_kernel, "_PAIRS_AT_ONCE", 7)
    random = np.random.default_rng(seed)
    queries, vectors = random.choice([0.0, 0, 0, 1, 2], (2, 40, 9))
    groups, scores = random.integers(-1, 6, 40, dtype=np.int32), queries @ vectors.T
    expected = set()
    for one in np.flatnonzero(groups >= 0):
        others = [
            other for other in range(40) if groups[other] not in (-1, groups[one]) and scores[one, other]
        ]
        best = sorted(others, key=lambda other, one=one: -scores[one, other])[:4]
        expected |= {(one, other, scores[one, other]) for other in best}
    a, b, score = pool_kernel.best_matches(sparse.csr_array(queries), sparse.csr_array(vectors), groups, 4)
    assert set(zip(a, b, score, strict=True)) == expected
    assert np.array_equal(
        pool_kernel.pair_products(sparse.csr_array(vectors), b, a), (vectors @ vectors.T)[b, a]
    )


def test_threads_give_the_same_features_and_a_small_pool_starts_none(monkeypatch):
    topic, _ = retold_topic(0)
    with monkeypatch.context() as patch:
        patch.delattr(cores, "ThreadPoolExecutor")
        alone = build_pool(topic)
    monkeypatch.setattr(cores, "_LEAST_PAIRS_FOR_THREADS", 0)
    assert np.array_equal(build_pool(topic).features, alone.features)


def test_swapping_the_sides_changes_only_the_signs_of_signed_features():
    topic, _ = retold_topic(1, length=10)
    one = build_pool(make_topic(topic.texts, topic.documents, topic.documents))
    other = build_pool(make_topic(topic.texts, topic.documents, 1 - topic.documents))
    order = np.lexsort((other.a, other.b))
    for name in one.names:
        sign = -1 if name.startswith("signed_") else 1
        assert feature(one, name) == pytest.approx(sign * feature(other, name)[order], abs=5e-3), name


def test_a_large_topic_is_bounded_and_keeps_its_alignments(monkeypatch):
    topic, aligned = retold_topic(0, length=100, kept=0.8)
    monkeypatch.setattr(pool_module, "MOST_PAIRS", 1000)
    pool = build_pool(topic)
    assert len(pool) <= pool_module.LEAST_PER_SEGMENT * len(topic) < pool.pairs_outside
    assert len(set(aligned) & set(listed(pool))) >= 0.95 * len(aligned)


def test_listed_pairs_are_selected_as_blocks_are():
    topic = random_topic(3)
    every = rank_topic(topic, Criteria("overlap", threshold=-1))
    for criteria in (
        Criteria("overlap", per_segment=2),
        Criteria("overlap", threshold=1, per_segment=3, top=9),
    ):
        assert listed(select(every, criteria)) == listed(rank_topic(topic, criteria))


def test_blend_puts_alignments_first_more_often_than_cosine():
    topic, aligned = retold_topic(2, length=60)
    found = {
        method: len(set(aligned) & set(listed(rank_topic(topic, Criteria(method, top=60)))))
        for method in ("blend", "cosine")
    }
    assert found["blend"] > found["cosine"] > 10


def test_pairs_outside_the_pools_are_sampled_evenly_and_never_twice():
    topics = [random_topic(1, 9), random_topic(2, 6), random_topic(3, 14)]
    pools = Pools(
        [build_pool(topic, per_segment=bound) for topic, bound in zip(topics, (1, None, 1), strict=True)]
    )
    outside = [
        (index, *pair)
        for index, topic in enumerate(topics)
        for pair in listed(build_pool(topic))
        if pair not in listed(pools.each[index])
    ]
    asked, random = Pairs.of([*outside[:5], (1, 0, 5)]), np.random.default_rng(0)
    assert pools.count_outside(asked) == len(outside) - 5
    assert sorted(triples(pools.sample_outside(len(outside) - 5, asked, random))) == outside[5:]
    draws = Counter(pair for _ in range(150) for pair in triples(pools.sample_outside(20, asked, random)))
    assert chisquare([draws[pair] for pair in outside[5:]]).pvalue > 0.01


def test_ascii_text_has_the_words_that_it_has_beside_other_letters():
    text = "".join(f"A{chr(code)}b9 " for code in range(128))
    assert word_sequences([text])[1] == word_sequences([f"{text} é"])[1][:-1]
