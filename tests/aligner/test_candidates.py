import itertools
import math
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner import cores, partners, scoring
from aligner.candidates import Criteria, join_shares, merge_topics, rank_topic, why_no_candidates
from aligner.scope import SCOPES, count_pairs
from aligner.selection import Share
from common.errors import InputError
from tests.aligner.corpus import make_topic, random_topic

WORKED_EXAMPLE = ["storm coast", "storm flood", "flood town", "town vote", "storm coast wind"]


def listed(candidates):
    return list(zip(candidates.a.tolist(), candidates.b.tolist(), strict=True))


def compile_always(patch):
    patch.setattr(scoring, "LEAST_SEGMENTS_TO_COMPILE", 0)
    patch.setattr(partners, "FIRST_LOOK", 3)


def literal_scores(texts, method):
    """The paper's words as loops: a term's vector has its idf at each segment that holds it."""
    bags = [Counter(text.split()) for text in texts]
    idf = {term: math.log(len(bags) / sum(term in bag for bag in bags)) for bag in bags for term in bag}
    if method == "overlap":
        return [[len(one.keys() & other.keys()) for other in bags] for one in bags]
    if method == "cosine":
        vectors = [[bag[term] * idf[term] for term in idf] for bag in bags]
    else:
        vectors = [[math.fsum(idf[term] for term in bag if term in other) for other in bags] for bag in bags]
    return [[literal_cosine(one, other) for other in vectors] for one in vectors]


def literal_cosine(one, other):
    lengths = math.hypot(*one) * math.hypot(*other)
    return math.fsum(x * y for x, y in zip(one, other, strict=True)) / lengths if lengths else 0.0


def literal_pairs(topic, scope, min_words):
    def allowed(a, b):
        return (
            min(len(topic.texts[a].split()), len(topic.texts[b].split())) >= min_words
            and {
                "all": True,
                "cross-document": topic.documents[a] != topic.documents[b],
                "cross-side": topic.sides[a] != topic.sides[b] and min(topic.sides[a], topic.sides[b]) >= 0,
            }[scope]
        )

    pairs = (pair for pair in itertools.combinations(range(len(topic)), 2) if allowed(*pair))
    return [tuple(sorted(pair, key=lambda index: topic.sides[index] % 99)) for pair in pairs]


def literal_ranking(topic, criteria):
    scores = np.round(literal_scores(topic.texts, criteria.method), 9)
    pairs = literal_pairs(topic, criteria.scope, criteria.min_words)
    pairs = [pair for pair in pairs if scores[pair] > criteria.threshold]
    if criteria.per_segment:
        kept = set()
        for segment in range(len(topic)):
            own = sorted((pair for pair in pairs if segment in pair), key=lambda p: (-scores[p], sum(p)))
            kept.update(own[: criteria.per_segment])
        pairs = kept
    return sorted(pairs, key=lambda pair: (-scores[pair], pair))[: criteria.top]


def test_svsm_gives_the_worked_example():
    found = rank_topic(make_topic(WORKED_EXAMPLE), Criteria())
    assert listed(found) == [(0, 4), (1, 2), (2, 3), (0, 1), (1, 4), (1, 3), (0, 2), (2, 4)]
    expected = [0.938503, 0.721907, 0.662227, 0.569869, 0.480986, 0.169516, 0.100170, 0.061447]
    assert found.score == pytest.approx(expected, abs=5e-7)
    assert (found.a.dtype, found.b.dtype, found.score.dtype) == (np.int32, np.int32, np.float64)


@pytest.mark.parametrize("method", ["svsm", "cosine", "overlap"])
@pytest.mark.parametrize(("vocabulary", "longest"), [(12, 6), (80, 15), (900, 400)])
def test_the_kernel_s_scores_equal_the_literal_formula(method, vocabulary, longest, monkeypatch):
    compile_always(monkeypatch)
    topic = random_topic(0, 20, vocabulary, longest)
    found = rank_topic(topic, Criteria(method, "all", per_segment=19))
    expected = np.array(literal_scores(topic.texts, method))
    assert len(found) == np.count_nonzero(np.triu(expected, 1))
    assert np.abs(found.score - expected[found.a, found.b]).max() < 1e-9


@pytest.mark.parametrize("method", ["svsm", "cosine", "overlap"])
@pytest.mark.parametrize("threads", [1, 5])
@pytest.mark.parametrize("limit", [{"per_segment": 20}, {"top": 3000}, {"threshold": 0.9}])
def test_the_kernel_equals_plain_blocks_on_many_copies_and_near_ties(method, threads, limit, monkeypatch):
    topic = make_topic(random_topic(1, 300, 150, 12).texts * 3 + ["w1 w2"] * 60)
    plain = rank_topic(topic, Criteria(method, **limit))
    compile_always(monkeypatch)
    monkeypatch.setattr(cores, "thread_count", lambda: threads)
    found = rank_topic(topic, Criteria(method, **limit))
    assert listed(found) == listed(plain) and len(found) > 1000
    assert np.array_equal(found.score, plain.score)


def test_the_kernel_finds_the_same_when_a_block_has_more_ties_than_it_can_note_at_once(monkeypatch):
    topic = make_topic(["w1 w2"] * 900 + random_topic(3, 200, 30, 8).texts)
    plain = rank_topic(topic, Criteria(scope="all", per_segment=4))
    compile_always(monkeypatch)
    resumed, sift = [], partners.sift
    monkeypatch.setattr(partners, "sift", lambda *given: resumed.append(given[1] - given[0]) or sift(*given))
    assert listed(rank_topic(topic, Criteria(scope="all", per_segment=4))) == listed(plain)
    assert max(resumed) > 1


def test_the_kernel_s_shares_join_to_the_plain_whole(monkeypatch):
    topic, criteria = random_topic(2, 700, 60, 10), Criteria(per_segment=5)
    plain = rank_topic(topic, criteria)
    compile_always(monkeypatch)
    shares = [rank_topic(topic, criteria, share=Share(number, 3)) for number in range(3)]
    assert all(len(share) and listed(share) != listed(plain) for share in shares)
    assert listed(join_shares(shares, criteria)) == listed(plain)


def test_a_small_corpus_does_not_start_the_compiler(tmp_path):
    for name, text in enumerate(WORKED_EXAMPLE):
        (tmp_path / f"{name}.txt").write_text(text)
    command = [sys.executable, "-X", "importtime", "-m", "monalign", "candidates", tmp_path]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "scipy.sparse" in imported and "numba" not in imported


def test_a_cancelled_search_stops_within_a_few_blocks(monkeypatch):
    compile_always(monkeypatch)
    monkeypatch.setattr(cores, "thread_count", lambda: 2)
    started, scan_block = [], partners._Search.scan_block
    monkeypatch.setattr(partners._Search, "scan_block", lambda *given: started.append(scan_block(*given)))

    def cancel(_done):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        rank_topic(random_topic(0, 2000), Criteria(per_segment=3), cancel)
    assert len(started) <= 5


@pytest.mark.parametrize("method", ["svsm", "cosine", "overlap"])
@pytest.mark.parametrize(("vocabulary", "longest"), [(12, 6), (80, 15), (900, 400)])
@pytest.mark.parametrize("seed", range(3))
def test_scores_equal_the_literal_formula(method, vocabulary, longest, seed):
    topic = random_topic(seed, 20, vocabulary, longest)
    found = rank_topic(topic, Criteria(method, "all", threshold=-1))
    assert len(found) == 190
    expected = np.array(literal_scores(topic.texts, method))[found.a, found.b]
    assert np.abs(found.score - expected).max() < 1e-9


@settings(max_examples=400)
@given(
    seed=st.integers(0, 999),
    block_cells=st.sampled_from([1, 100, 10**6]),
    compiled=st.booleans(),
    shares=st.sampled_from([1, 1, 2, 5]),
    criteria=st.builds(
        Criteria,
        method=st.sampled_from(["svsm", "cosine", "overlap"]),
        scope=st.sampled_from(SCOPES),
        min_words=st.integers(0, 3),
        threshold=st.sampled_from([-math.inf, -1, 0, 0.3, 0.5, 1]),
        per_segment=st.sampled_from([None, 1, 3, 50]),
        top=st.sampled_from([None, 1, 7, 1000]),
    ),
)
def test_selection_equals_brute_force(seed, block_cells, compiled, shares, criteria):
    topic = random_topic(seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scoring, "BLOCK_CELLS", block_cells)
        if compiled:
            compile_always(patch)
        found = [rank_topic(topic, criteria, share=Share(number, shares)) for number in range(shares)]
    whole = found[0] if shares == 1 else join_shares(found, criteria)
    assert listed(whole) == literal_ranking(topic, criteria)
    scope = criteria.scope, criteria.min_words
    assert count_pairs(topic, *scope) == len(literal_pairs(topic, *scope))


@pytest.mark.parametrize("method", ["svsm", "cosine"])
def test_copies_tie_at_exactly_one_and_are_not_above_it(method):
    texts = [f"w{index} w{index + 1} w{index * 3} w{index * 7}" for index in range(1, 40)]
    topic = make_topic(texts * 2)
    found = rank_topic(topic, Criteria(method, top=39))
    assert listed(found) == [(index, index + 39) for index in range(39)]
    assert set(found.score) == {1.0}
    assert not len(rank_topic(topic, Criteria(method, threshold=1)))


def test_progress_rises_to_one(monkeypatch):
    monkeypatch.setattr(scoring, "BLOCK_CELLS", 100)
    seen = []
    rank_topic(random_topic(0), Criteria(), seen.append)
    assert len(seen) > 2 and seen == sorted(seen) and seen[-1] == 1


def test_topics_merge_by_score_and_then_by_input_order():
    ranking = rank_topic(make_topic(WORKED_EXAMPLE), Criteria())
    topics, merged = merge_topics([ranking, ranking], top=3)
    assert (topics.tolist(), listed(merged)) == ([0, 1, 0], [(0, 4), (0, 4), (1, 2)])


@pytest.mark.parametrize(
    ("topic", "criteria", "cause"),
    [
        (make_topic([]), Criteria(), "two segments"),
        (make_topic(WORKED_EXAMPLE, [0] * 5), Criteria(), "two documents"),
        (make_topic(WORKED_EXAMPLE), Criteria(scope="cross-side"), "two sides"),
        (make_topic(["the and", "of the"]), Criteria(), "only stop words"),
        (make_topic(WORKED_EXAMPLE), Criteria(min_words=3), "3 content words"),
        (make_topic(WORKED_EXAMPLE), Criteria(threshold=0.95), "above 0.95"),
        (make_topic(["storm", "storm"]), Criteria(), "every segment"),
    ],
)
def test_an_empty_ranking_has_its_cause(topic, criteria, cause):
    assert not len(rank_topic(topic, criteria))
    assert cause in why_no_candidates([topic], criteria)


@pytest.mark.parametrize(
    "wrong",
    [
        {"top": 0},
        {"per_segment": -1},
        {"min_words": -1},
        {"threshold": math.nan},
        {"method": "x"},
        {"scope": "x"},
    ],
)
def test_wrong_criteria_are_refused(wrong):
    with pytest.raises(InputError):
        rank_topic(make_topic(WORKED_EXAMPLE), Criteria(**wrong))
