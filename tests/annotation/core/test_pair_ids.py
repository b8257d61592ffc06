"""A pair keeps its id, and the id tells nothing."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import spearmanr

from annotation.candidates.ranking.refits import start_refit
from annotation.core import pair_ids
from annotation.models import Pair
from jobs.running import run_ready_jobs
from tests.support.judged import annotator_of, give
from tests.support.sample import gold, reports


def ids_by_ends(project):
    return {(a, b): pk for a, b, pk in project.pairs.values_list("a", "b", "pk")}


def refit(project):
    start_refit(project, project.rankings.current())
    run_ready_jobs()


def test_refits_reorder_in_place_and_ids_follow_neither_rank_nor_votes(project, lead, ann):
    lead.upload(reports())
    lead.rank("adaptive")
    lead.select(count=400)
    known, positions, aligned = (
        ids_by_ends(project),
        dict(project.pairs.values_list("pk", "position")),
        gold(),
    )
    labels = {}
    for _ in range(4):
        for pair in ann.reserve(50)["pairs"]:
            labels[pair["id"]] = (pair["a"]["name"], pair["b"]["name"]) in aligned
            give(ann, pair["id"], "similar" if labels[pair["id"]] else "not")
        refit(project)
        now = ids_by_ends(project)
        assert len(now) == 400 and all(known.get(ends, pk) == pk for ends, pk in now.items())
        known |= now
    moved = [pk for pk, at in project.pairs.values_list("pk", "position") if positions.get(pk, at) != at]
    assert len(moved) > 100 and len(known) > 400
    # Five standard errors of a correlation over 200 pairs.
    for other in (np.arange(len(labels)), list(labels.values())):
        assert abs(spearmanr(list(labels), other).statistic) < 0.35


def test_ids_that_would_collide_do_not(project, lead, monkeypatch):
    monkeypatch.setattr(pair_ids, "_RANGE", 4)
    lead.upload(reports(3))
    lead.rank()
    for _ in range(3):
        lead.select(count=10)
    assert len(set(ids_by_ends(project).values())) == 30


@pytest.mark.parametrize("order", ["id", "queue"])
def test_results_are_paged_by_the_last_id_seen_while_they_are_decided(queued, lead, ann, ben, order):
    pairs = ann.judge(["similar"] * 7)
    ben.judge(["not"] * 7)
    seen = [0]
    while page := lead.get("api-results", after=seen[-1], limit=2, order=order).json()["results"]:
        seen += [pair["id"] for pair in page]
        lead.decide(seen[-1], "not")
    ranks = dict(queued.pairs.values_list("pk", "rank"))
    assert seen[1:] == sorted(pairs, key=None if order == "id" else ranks.get)


@pytest.mark.parametrize("plan", ["none", "given", "in turn"])
def test_a_refit_moves_no_place_between_topics_that_are_planned(project, lead, ann, ben, plan):
    texts = list(reports(8).items())
    lead.upload({f"{'ab'[number % 2]}/{name}": text for number, (name, text) in enumerate(texts)})
    lead.rank("adaptive")
    lead.select(count=120)
    first, second = project.topics.order_by("pk")
    if plan == "given":
        lead.call("api-topic-plan", give=[{"topic": second.pk, "annotators": [annotator_of(ben).pk]}])
    lead.call("api-topic-plan", in_turn=plan == "in turn")
    for topic, label in ((first, "similar"), (second, "not")):
        for pair in topic.pairs.order_by("position")[:15]:
            give(ann, pair.pk, label)
    before = list(Pair.objects.order_by("position").values_list("topic", "pk"))
    refit(project)
    after = list(Pair.objects.order_by("position").values_list("topic", "pk"))
    assert set(before) != set(after)
    assert (Counter(topic for topic, _pk in before) == Counter(topic for topic, _pk in after)) == (
        plan != "none"
    )
