import itertools
from dataclasses import replace

import numpy as np
import pytest

from aligner.adaptive import NO_GROUP
from aligner.gold import Gold
from aligner.linking import (
    DEFAULT_THRESHOLD,
    Corpus,
    Material,
    Model,
    Scores,
    align_topic,
    ask,
    collection,
    learn,
)
from aligner.linking.contenders import Grid, Sets, best_rank, contenders
from aligner.linking.evaluation import Matches, matches, simulate
from aligner.linking.order import ANYWHERE, JUMPS, Chains
from aligner.linking.view import View
from aligner.linking.wording import Overlap
from aligner.pool import build_pool
from aligner.pools import Labels, Pairs
from common.errors import InputError
from tests.aligner.corpus import make_topic, random_topic, retold_corpus, retold_topic, triples

ORIGINAL = [
    "The harbour council met on Monday to discuss the broken pier.",
    "Engineers found that the timber supports had rotted, and repairs will cost 40,000 pounds.",
    "A bakery on Mill Street celebrated its anniversary.",
    "Ferries will leave from the north quay until the work ends in June.",
]
REWRITE = [
    "On Monday the harbour council talked about the broken pier.",
    "Engineers found that the timber supports had rotted.",
    "The repairs will cost 40,000 pounds.",
    "Until the work ends in June, ferries leave from the north quay.",
]
LINKS = {(0, 4), (1, 5), (1, 6), (3, 7)}


def material_of(topic, **options):
    return Material(topic, build_pool(topic, **options))


def aligned(material, model=None, labels=None):
    links = align_topic(model or Model(), material, labels).at_least(DEFAULT_THRESHOLD)
    return set(zip(links.a.tolist(), links.b.tolist(), strict=True))


def labels_of(rows):
    pairs = Pairs.of([row[:3] for row in rows])
    return Labels(pairs.topic, pairs.a, pairs.b, np.array([row[3] for row in rows], float))


@pytest.fixture(scope="module")
def hard():
    topics, gold = retold_corpus(topics=2, length=40, kept=0.35)
    return topics, gold, Corpus.of([material_of(topic) for topic in topics])


@pytest.mark.parametrize("seed", range(4))
def test_the_order_model_agrees_with_listing_every_path(seed):
    random, sizes = np.random.default_rng(seed), (3, 4)
    listed = random.random(sizes) < 0.7
    a, b = np.nonzero(listed)
    weights = np.where(listed, random.lognormal(1, 2, sizes), 0)
    posterior = Chains(Grid(np.repeat([0, 1], sizes), a, b + 3)).posterior(np.log(weights[listed]))
    for end, table in enumerate((weights, weights.T)):
        (rows, columns), total, mass = table.shape, 0, np.zeros(table.shape)
        for path in itertools.product([None, *range(columns)], repeat=rows):
            taken = [(row, column) for row, column in enumerate(path) if column is not None]
            jumps = np.diff([-1, *(column for _, column in taken), columns])
            weight = np.prod([JUMPS.get(jump, 0) + ANYWHERE / columns for jump in jumps])
            weight *= np.prod([table[cell] for cell in taken])
            total += weight
            for cell in taken:
                mass[cell] += weight
        assert posterior.evidence[end] == pytest.approx(np.log(total))
        assert posterior.chance[end] == pytest.approx((mass.T if end else mass)[listed] / total)


@pytest.mark.parametrize("seed", range(3))
def test_ranks_and_rivals_agree_with_loops(seed):
    random = np.random.default_rng(seed)
    a, b, score = random.integers(4, size=20), random.integers(4, 9, size=20), random.random(20)
    assert best_rank(a, b, score).tolist() == [
        min((score[end == end[pair]] > score[pair]).sum() for end in (a, b)) for pair in range(20)
    ]
    tied = score.round(1)
    assert Sets(a).best_other(tied).tolist() == [
        tied[(a == a[pair]) & (np.arange(20) != pair)].max(initial=0) for pair in range(20)
    ]


def test_a_partner_adds_only_the_words_that_no_other_covers():
    topic = make_topic(["storm flood", "storm", "storm", "flood"], [0, 1, 1, 1])
    overlap = Overlap(topic.term_counts, Grid(topic.documents, np.zeros(3, int), np.arange(1, 4)))
    fresh = dict(overlap.given(np.array([1.0, 0, 0])))["fresh_of_other"][0] ** 2
    assert fresh == pytest.approx([1, 0.02, 1], abs=0.005)


def test_no_feature_of_a_pair_gives_its_own_label_away():
    topic, _ = retold_topic(0, length=8, documents=3)
    pool = build_pool(topic)
    view = View(topic, pool, contenders(pool))
    labels = np.random.default_rng(0).choice([0, 1, np.nan], len(view))
    for place in np.argsort(-view.rough)[[0, 10, 40]]:
        rows = [view.features(view.rough, np.where(np.arange(len(view)) == place, y, labels)) for y in (0, 1)]
        differing = np.abs(rows[0].rows[place] - rows[1].rows[place]) > 2e-3
        assert not np.array(rows[0].names)[differing].tolist()


def test_a_rewrite_is_aligned_with_its_split_and_without_its_omission():
    assert aligned(material_of(make_topic(ORIGINAL + REWRITE, [0] * 4 + [1] * 4))) == LINKS


def test_documents_of_one_segment_are_aligned_by_likeness():
    assert aligned(material_of(make_topic(ORIGINAL + REWRITE))) == LINKS


def test_which_document_comes_first_changes_no_probability():
    texts, documents = ORIGINAL + REWRITE, [0] * 4 + [1] * 4
    one, other = (
        align_topic(Model(), material_of(make_topic(texts, documents, np.repeat(sides, 4))))
        for sides in ([0, 1], [1, 0])
    )
    assert dict(zip(zip(one.a, one.b, strict=True), one.probability, strict=True)) == pytest.approx(
        dict(zip(zip(other.b, other.a, strict=True), other.probability, strict=True)), abs=2e-3
    )


@pytest.mark.parametrize("scope", ["cross-document", "cross-side", "all"])
@pytest.mark.parametrize("segments", [1, 2, 24])
def test_odd_topics_give_probabilities(scope, segments):
    links = align_topic(Model(), material_of(random_topic(segments, segments), scope=scope))
    assert ((links.probability > 0) & (links.probability <= 1)).all()
    assert len(links) or segments < 24


def test_a_label_overrules_the_model_even_out_of_scope():
    material = material_of(make_topic(ORIGINAL + REWRITE, [0] * 4 + [1] * 4))
    labels = labels_of([(0, 4, 0, 0), (0, 2, 7, 1), (0, 0, 1, 1)])
    links = align_topic(learn(Corpus.of([material]), labels), material, labels)
    pairs = list(zip(links.a.tolist(), links.b.tolist(), strict=True))
    assert (0, 4) not in pairs
    assert [pair for pair, labelled in zip(pairs, links.labelled, strict=True) if labelled] == [
        (0, 1),
        (2, 7),
    ]


def test_labels_of_one_class_move_no_other_pair(hard):
    _, gold, corpus = hard
    labels = labels_of([(*pair, 1) for pair in gold.aligned[:20]])
    material = corpus.load(0)
    given = {pair[1:] for pair in gold.aligned[:20]}
    assert len(aligned(material, learn(corpus, labels), labels) ^ (aligned(material) | given)) <= 1


def test_labels_teach_more_than_their_own_pairs_and_the_model_is_data():
    # Large enough that most doubtful pairs stay unlabelled.
    topics, gold = retold_corpus(topics=8, length=40, kept=0.35)
    corpus = Corpus.of([material_of(topic) for topic in topics])
    trial = simulate(corpus, gold, 100)
    assert len(set(triples(trial.asked))) == 100
    taught = aligned(corpus.load(0), trial.model, trial.labels[trial.labels.topic == 0])
    assert (
        aligned(corpus.load(0), Model.from_json(trial.model.to_json()), trial.labels[trial.labels.topic == 0])
        == taught
    )
    untaught = replace(trial, model=Model())
    assert trial.quality(topics, gold).links.f1 > untaught.quality(topics, gold).links.f1


def test_a_model_of_other_networks_is_refused():
    with pytest.raises(InputError, match="another version"):
        Model.from_json(Model().to_json().replace(Model().networks.digest, "0" * 8))


def test_scores_count_by_their_rank_and_as_far_as_they_are_right(hard):
    topics, gold, corpus = hard

    def trial(separation, scale=lambda scores: scores):
        random, materials = np.random.default_rng(0), []
        for number, pool in enumerate(corpus.load(each).pool for each in range(corpus.count)):
            truth = np.array(
                [
                    (number, a, b) in gold.aligned
                    for a, b in zip(pool.a.tolist(), pool.b.tolist(), strict=True)
                ]
            )
            scores = Scores(pool.b, pool.a, scale(random.normal(separation * truth)))
            materials.append(Material(topics[number], pool, {"other": scores}))
        done = simulate(Corpus.of(materials), gold, 50)
        return done.quality(topics, gold).links.f1, done.model.trust["other"]

    (noisy, noise_trust), (informed, trust) = trial(0), trial(4)
    assert informed > noisy + 0.1
    assert trust > 1 > 2 * abs(noise_trust)
    assert trial(4, lambda scores: 1e6 * np.exp(scores)) == pytest.approx((informed, trust), rel=0.1)


def test_no_question_is_about_a_copy_or_comes_twice():
    corpus = Corpus.of([material_of(make_topic(ORIGINAL + ORIGINAL, [0] * 4 + [1] * 4))] * 3)
    labels, asked = labels_of([(0, 5, 0, 0)]), Pairs.of([(0, 6, 0)])
    questions = triples(ask(Model(), corpus, labels, 99, asked, [0, NO_GROUP, 1]))
    others = {(a, b) for a in range(4) for b in range(4, 8) if b != a + 4}
    assert sorted(questions) == sorted(
        [(0, *each) for each in others - {(0, 5), (0, 6)}] + [(2, *each) for each in others]
    )


def test_groups_count_only_when_exact_and_unsure_links_hold_them_together():
    topic = make_topic("abcdefgh", [0] * 4 + [1] * 4)
    gold = Gold([(0, 0, 4), (0, 1, 5), (0, 1, 6)], unsure=[(0, 2, 7), (0, 3, 7)])
    proposed = Pairs.of([(0, 4, 0), (0, 1, 5), (0, 2, 7), (0, 3, 7)])
    assert matches([topic], gold, proposed) == (Matches(2, 2, 3), Matches(3, 2, 3))


@pytest.mark.system
def test_processes_give_what_one_does(monkeypatch):
    topics, _ = retold_corpus(length=10)

    def probabilities():
        return [each.probability for each in collection.Collection(topics).align(Model(), Labels.none())]

    alone = probabilities()
    monkeypatch.setattr(collection, "_LEAST_SEGMENTS_FOR_PROCESSES", 0)
    monkeypatch.setattr(collection, "thread_count", lambda: 2)
    assert np.concatenate(probabilities()) == pytest.approx(np.concatenate(alone), abs=1e-5)
