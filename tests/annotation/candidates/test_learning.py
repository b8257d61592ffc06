"""The adaptive ranking, driven through the real API and queue."""

import json
from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import spearmanr

from aligner import embeddings
from annotation.candidates.ranking import learning
from annotation.candidates.ranking.pools import load_pools
from annotation.candidates.ranking.refits import start_refit
from annotation.models import Pair
from annotation.team.resegmenting.changes import exclude_segment
from jobs.models import Job
from jobs.running import run_ready_jobs
from monalign.cli import main
from tests.support.people import rows_of
from tests.support.replay import replayed
from tests.support.sample import REPORT_PATHS, SAMPLE, gold, reports
from workspace.deletion import delete_documents, delete_project

GOLD = gold()


@pytest.fixture
@replayed
def learner(project, lead):
    lead.upload(reports())
    assert lead.get("candidates").context["form"].initial["method"] == "adaptive"
    lead.rank("adaptive")
    return project


def work(person, count, label_of=lambda names: "similar" if names in GOLD else "not", refit=True):
    """Judges as the page does: it holds 20 pairs, and fetches more when 12 are left."""
    judged = []
    while len(judged) < count and (pairs := person.reserve(20)["pairs"]):
        if refit:
            run_ready_jobs()
        names = {
            pair["id"]: (pair["a"]["name"], pair["b"]["name"])
            for pair in pairs[: min(8, count - len(judged))]
        }
        person.vote_on_many({pair: label_of(each) for pair, each in names.items()})
        judged += names.values()
    return judged


@pytest.mark.system
def test_two_annotators_need_about_as_many_pairs_as_evaluate_says(learner, lead, ann, ben, tmp_path):
    options = [
        "--gold",
        str(SAMPLE / "gold.tsv"),
        "--method",
        "adaptive",
        "--json",
        "-o",
        str(tmp_path / "out"),
    ]
    assert main(["evaluate", *map(str, REPORT_PATHS), *options]) == 0
    promised = json.loads((tmp_path / "out").read_text())["pairs_to_recall"]["80"]
    lead.select(count=2 * promised)
    asked = []
    while len(GOLD.intersection(asked)) < 0.8 * len(GOLD):
        for person in (ann, ben):
            judged = work(person, 8)
            assert judged, "the queue ran dry"
            asked += [names for names in judged if names not in asked]
    # The pairs that the two hold were chosen before the latest votes.
    assert 0.75 * promised <= len(asked) <= 1.25 * promised + 28
    assert learner.pairs.count() == 2 * promised
    models = set(learner.pairs.filter(begun=True).values_list("method", flat=True))
    assert len(models) > 5
    assert all(model.startswith("adaptive-") for model in models)
    assert not learner.pairs.filter(rank=None).exists()


@pytest.mark.postgres
def test_lone_votes_change_what_comes_next_and_begun_pairs_stay(learner, lead, ann):
    lead.select(count=400)
    before = set(learner.pairs.values_list("a", "b"))
    work(ann, 40, refit=False)
    begun = set(learner.pairs.filter(begun=True).values_list("pk", flat=True))
    assert Job.objects.active().get().kind == "refit"
    assert set(learner.pairs.values_list("a", "b")) == before
    run_ready_jobs()
    assert learner.rankings.current().refit_labels == 40
    assert set(learner.pairs.values_list("a", "b")) != before
    assert set(learner.pairs.filter(begun=True).values_list("pk", flat=True)) == begun
    assert learner.pairs.count() == 400


@pytest.mark.system
def test_the_one_behind_gets_begun_pairs_first_in_an_order_that_tells_nothing(learner, lead, ann, ben):
    lead.select(count=400)
    ahead = work(ann, 200)
    begun = learner.pairs.filter(begun=True).count()
    behind = work(ben, begun)
    assert set(ahead) <= set(behind)
    places = [behind.index(names) for names in ahead]
    labels = [names in GOLD for names in ahead]
    # Five standard errors of a correlation over 200 pairs.
    assert abs(spearmanr(places, labels).statistic) < 0.35
    assert abs(spearmanr(places, np.arange(200)).statistic) < 0.35


@pytest.mark.parametrize("label", ["not", "similar", "unsure"])
def test_it_copes_with_one_label_throughout(learner, lead, ann, label):
    lead.select(count=60)
    assert len(set(work(ann, 100, lambda _: label))) == 60
    assert not Job.objects.filter(state="failed").exists()


def test_a_refit_that_fails_leaves_the_queue_whole_and_tells_the_lead(learner, lead, ann, monkeypatch):
    lead.select(count=60)
    monkeypatch.setattr(learning.Learner, "rank", lambda *_, **__: 1 / 0)
    assert len(work(ann, 100)) == 60
    assert "could not learn from the latest votes" in lead.page("candidates")


@pytest.mark.postgres
def test_pairs_begun_during_a_fit_are_neither_replaced_nor_asked_twice(learner, lead, ann, ben, monkeypatch):
    lead.select(count=100)
    work(ann, 16, refit=False)
    fit, held = learning.Learner.rank, []

    def slow_fit(*arguments, **options):
        held.extend(ben.batch(60))
        return fit(*arguments, **options)

    monkeypatch.setattr(learning.Learner, "rank", slow_fit)
    run_ready_jobs()
    assert learner.pairs.filter(pk__in=held).count() == 60
    assert learner.pairs.count() == 100


@pytest.mark.system
def test_votes_carry_over_to_a_new_ranking_with_more_documents(project, lead, ann):
    lead.upload(reports(5))
    lead.rank("adaptive")
    lead.select(count=120)
    first = work(ann, 24)
    lead.upload(reports())
    lead.rank("adaptive")
    assert project.rankings.current().refit_labels == 24
    later = work(ann, 200)
    assert len(set(first + later)) == len(first + later) == 120
    assert any(name.startswith("2025-11-14") for _, name in later)


def test_consecutive_pairs_keep_a_passage_more_often_than_in_rank_order(project, lead):
    lead.upload(reports())
    lead.rank()
    lead.select(count=300)

    def kept(order):
        ends = list(project.pairs.order_by(order).values_list("a", "b"))
        return sum(one[0] == other[0] or one[1] == other[1] for one, other in pairwise(ends))

    assert kept("position") > 3 * kept("rank")
    assert set(project.pairs.order_by("position").values_list("rank", flat=True)[:100]) == set(range(1, 101))


def test_identical_passages_can_be_accepted_marked_and_outside_kappa(project, lead, ann, ben):
    same = "The wall gave way at midnight."
    lead.upload(
        {"a.txt": f"{same}\n\nRain fell.\n\n{same}", "b.txt": f"{same}\n\nRain fell hard.\n\nVote held."}
    )
    for _ in range(2):
        assert "2 pairs of identical texts were" in lead.rank(accepts_identical="on")
    lead.select(threshold=0)
    for person in (ann, ben):
        assert [pair["a"]["text"] for pair in person.reserve()["pairs"]] == ["Rain fell."]
        person.judge(["not"])
    alignments = [
        (row["a"], row["b"], row["settled_by"]) for row in rows_of(lead.archive()["alignments.tsv"])
    ]
    assert alignments == [("a:1", "b:1", "identical"), ("a:3", "b:1", "identical")]
    assert lead.agreement()["items"] == 1
    lead.decide(Pair.objects.filter(settled_by="identical")[0].pk, "not")
    assert len(rows_of(lead.download("tsv"))) == 1


@pytest.mark.parametrize("choice", [{"method": "semantic"}, {"method": "adaptive", "semantic": "on"}])
def test_without_the_extra_the_message_says_what_to_do_and_all_else_works(
    queued, lead, monkeypatch, tmp_path, settings, choice
):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(embeddings, "semantic_installed", lambda: False)
    assert "[semantic]" in lead.rank(**choice)
    lead.select(count=5)
    assert queued.pairs.count() == 35


@pytest.mark.parametrize("choice", [{"method": "semantic"}, {"method": "adaptive", "semantic": "on"}])
def test_embeddings_rank_a_project_and_the_datasheet_names_their_model(model_folder, project, lead, choice):
    lead.upload(
        {
            "a.txt": "The car crashed.\n\nShe likes soup.",
            "b.txt": "Stocks fell.\n\nAn automobile had an accident.",
        }
    )
    lead.rank(**choice)
    lead.select(count=1)
    if choice["method"] == "semantic":
        assert project.pairs.values_list("a__name", "b__name").get() == ("a:1", "b:2")
    else:
        (pool,), _ = load_pools(project.rankings.current())
        assert pool.weighted_sum({"semantic": 1}).argmax() == 1
    assert b"came from all-MiniLM-L6-v2" in lead.archive()["DATASHEET.md"]


def exclude_the_best(project, lead, count):
    member = project.members.get(user=lead.user)
    for segment in {pair.a for pair in project.pairs.order_by("position")[:count]}:
        exclude_segment(member=member, segment=segment)


@pytest.mark.parametrize("method", ["svsm", "adaptive"])
def test_candidates_of_retired_segments_take_no_place_in_a_choice(learner, lead, method):
    lead.rank(method)
    lead.select(count=10)
    exclude_the_best(learner, lead, 10)
    lead.select(count=10)
    assert learner.pairs.count() == 10


def test_retired_segments_do_not_crowd_out_a_refits_proposals(learner, lead, monkeypatch):
    lead.select(count=60)
    exclude_the_best(learner, lead, 20)
    monkeypatch.setattr(learning, "_LEAST_PLACES", 10)
    learner.pairs.update(method="stale")
    start_refit(learner, learner.rankings.current())
    run_ready_jobs()
    assert learner.pairs.exclude(method="stale").count() == 10


def test_a_document_deleted_during_a_refit_costs_only_its_own_pairs(learner, lead, monkeypatch):
    lead.select(count=100)
    rank, left = learning.Learner.rank, []

    def delete_meanwhile(*arguments, **options):
        document = learner.documents.filter(pk=learner.pairs.earliest("position").a.document_id)
        delete_documents(project=learner, documents=document, judgments=0)
        left.append(learner.pairs.count())
        return rank(*arguments, **options)

    monkeypatch.setattr(learning.Learner, "rank", delete_meanwhile)
    start_refit(learner, learner.rankings.current())
    run_ready_jobs()
    assert not Job.objects.filter(state="failed").exists()
    assert [learner.pairs.count()] == left
    assert "learns nothing from the votes until you rank again" in lead.page("candidates")


def test_a_deleted_project_leaves_no_refit_behind(learner):
    start_refit(learner, learner.rankings.current())
    delete_project(project=learner, judgments=0)
    assert not Job.objects.exists()


def test_a_threshold_queues_the_number_shown_after_a_refit(learner, lead, ann):
    lead.select(count=100)
    work(ann, 40)
    curve = lead.get("candidates").context["curve"]
    assert lead.get("api-candidates").json()["ranking"]["curve"] == curve
    # Before any refit, all that score above this were in the queue.
    edge = next(index for index, above in enumerate(curve["above"]) if above <= 100)
    shown = curve["above"][edge] - curve["queued"][edge]
    assert shown > 0
    lead.select(threshold=edge / curve["per_unit"])
    assert learner.pairs.count() == 100 + shown
