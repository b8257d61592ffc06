import numpy as np
import pytest

from aligner.adaptive import Learner
from aligner.pool import build_pool
from aligner.pools import Labels
from aligner.screening_lists import candidate_lists
from tests.aligner.corpus import random_topic, triples


@pytest.mark.parametrize("seed", range(6))
def test_every_pair_is_in_one_list_and_each_list_is_in_order(seed):
    random = np.random.default_rng(seed)
    a, b = (end[random.permutation(435)[: 60 * seed]] for end in np.triu_indices(30, 1))
    pairs = sorted(
        {(min(ends), max(ends)) for ends in zip(a.tolist(), b.tolist(), strict=True) if ends[0] != ends[1]}
    )
    score = dict(zip(pairs, random.random(len(pairs)) * (seed % 2), strict=True))
    a, b = np.array(pairs, int).reshape(-1, 2).T
    listed = []
    for passage, others, best in candidate_lists(
        a, b, 7, np.array(list(score.values())) if seed % 2 else None
    ):
        own = [(min(passage, other), max(passage, other)) for other in others]
        assert 0 < len(own) <= 7 and best == score[own[0]]
        assert own == sorted(own, key=lambda pair: (-score[pair], pair))
        listed += own
    assert sorted(listed) == pairs


def test_a_screening_moves_the_odds_and_labels_can_overrule_it():
    pools = [build_pool(random_topic(0, 40))]
    plain = Learner(pools).rank(Labels.none())
    kept = np.arange(len(plain)) % 2
    learner = Learner(pools, screened=Labels(plain.topic, plain.a, plain.b, kept)[:400])

    def gaps(labels):
        """What a keep, a drop and no screening add to the log-odds."""
        odds = [
            dict(zip(triples(ranking), np.log(ranking.score / (1 - ranking.score)), strict=True))
            for ranking in (learner.rank(labels), Learner(pools).rank(labels))
        ]
        return [odds[0][pair] - odds[1][pair] for pair in triples(plain[np.array([301, 300, 450])])]

    assert gaps(Labels.none()) == pytest.approx([0.5, -3, 0], abs=0.01)
    # The screener had it the wrong way round.
    with_keep, with_drop, _ = gaps(Labels(plain.topic, plain.a, plain.b, 1.0 - kept)[:200])
    assert with_drop > with_keep
