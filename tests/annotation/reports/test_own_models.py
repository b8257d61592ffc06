import io
import json
import random
from itertools import product

import numpy as np
import pytest

from annotation.candidates.imports.importing import start_import
from annotation.models import OpenedPredictions
from annotation.reports.own_models.figures import figures_of
from corpora.models import Segment
from jobs.running import run_ready_jobs
from tests.support.judged import give, pair_of
from tests.support.own_models import model_of, two_reports
from tests.support.people import Person
from tests.support.replay import replayed
from tests.support.rewrites import STORM_LINKS, Two, upload_rewrites


def f1_at(rows, cutoff):
    found = [aligned for score, aligned in rows if score >= cutoff]
    return 2 * sum(found) / (len(found) + sum(aligned for _score, aligned in rows))


@pytest.mark.parametrize("seed", range(20))
def test_the_figures_equal_counts_made_pair_by_pair(seed):
    chance = random.Random(seed)
    rows = [(3, True), (-3, False), *((chance.randint(-3, 3), chance.random() < 0.4) for _ in range(30))]
    figures = figures_of(*map(np.array, zip(*rows, strict=True)), 1)
    duels = [(one > other) + (one == other) / 2 for one, yes in rows if yes for other, no in rows if not no]
    agreeing = np.mean([(score >= 1) == aligned for score, aligned in rows])
    by_chance = np.mean([(score >= 1) == aligned for (score, _), (_, aligned) in product(rows, rows)])
    assert figures.precision == pytest.approx(np.mean([aligned for score, aligned in rows if score >= 1]))
    assert figures.recall == pytest.approx(np.mean([score >= 1 for score, aligned in rows if aligned]))
    assert figures.kappa == pytest.approx((agreeing - by_chance) / (1 - by_chance))
    assert (figures.auc, figures.f1) == pytest.approx((np.mean(duels), f1_at(rows, 1)))
    best = max(f1_at(rows, cutoff) for cutoff in range(-3, 4))
    assert (figures.best_f1, f1_at(rows, figures.best_cutoff)) == pytest.approx((best, best))


@pytest.mark.parametrize(
    ("rejected", "aligned", "cutoff"),
    [(0.1, 0.7, 0.7), (-1, -0.008125985, -0.00813), (0.12341, 0.1234567, 0.12345), (0, 1.797e308, 1.79e308)],
)
def test_the_best_cutoff_has_few_digits_and_still_parts_the_scores(rejected, aligned, cutoff):
    assert figures_of(np.array([rejected, aligned]), np.array([False, True]), 0.5).best_cutoff == cutoff


def test_nothing_is_made_up_where_a_figure_is_undefined():
    figures = figures_of(np.array([0.1, 0.2]), np.array([False, False]), 0.5)
    assert {figures.precision, figures.recall, figures.f1, figures.kappa, figures.auc} == {None}


@pytest.fixture
@replayed
def model(project, lead, ann, ben):
    """Its cases: right twice, wrong each way, no score, a dispute, an open pair, and gold."""
    two_reports(lead)
    cases = {
        "x:1,y:1": (0.9, "similar", "similar"),
        "x:1,y:2": (0.1, "not", "not"),
        "x:2,y:2": (0.4, "similar", "similar"),
        "x:2,y:3": (1.0, "not", "not"),
        "x:3,y:3": (None, "similar", "similar"),
        "x:3,y:4": (0.8, "similar", "not"),
        "x:4,y:1": (0.8, "not"),
        "x:4,y:4": (0.7,),
    }
    for names, (_score, *labels) in cases.items():
        pair = pair_of(*Segment.objects.filter(name__in=names.split(",")))
        for person, label in zip((ann, ben), labels, strict=False):
            give(person, pair, label)
    start_import(project=project, kind="gold", file=("gold.csv", io.BytesIO(b"a,b\nx:4,y:4\n")))
    run_ready_jobs()
    rows = [f"{names},{score}" for names, (score, *_) in cases.items() if score]
    return model_of(lead, "\n".join(["a,b,score", *rows]), model="<i>llm</i>")


def test_it_is_compared_on_the_settled_pairs_that_it_scored_and_never_counted_as_a_person(model, lead):
    comparison = lead.get("api-own-model-comparison", model).json()
    team = comparison["team"]
    assert [team["figures"][name] for name in ("pairs", "precision", "recall", "kappa")] == [4, 0.5, 0.5, 0]
    assert (team["unscored"], team["unscored_aligned"], comparison["disputed"]) == (1, 1, 1)
    assert (comparison["imported"]["figures"]["pairs"], comparison["imported"]["figures"]["kappa"]) == (
        1,
        None,
    )
    page = lead.page("own-model", model)
    assert "no random sample" in page and "Kappa is undefined" in page and "<i>" not in page
    archive = lead.archive()
    datasheet = archive["DATASHEET.md"].decode()
    assert "2 annotators gave 12 votes" in datasheet and "<i>" not in datasheet.replace("\\<", "")
    assert "precision 0.500, recall 0.500 and kappa 0.000" in datasheet
    assert json.loads(archive["datasheet.json"])["own_models"][0]["team"] == team


def test_a_lead_who_judges_sees_single_predictions_only_after_a_warning(model, project):
    judge = Person("judge", project, "lead")
    assert "nothing to compare yet" in judge.page("own-model", model)
    assert judge.get("api-own-model-disagreements", model).json()["error"]["code"] == "predictions_unopened"
    assert "Storm x" not in judge.page("own-model-disagreements", model)
    assert not OpenedPredictions.objects.exists()
    assert "Storm x hit town 2" in judge.submit("own-model-disagreements", model)
    assert OpenedPredictions.objects.count() == 1 < project.topics.count()
    rows = judge.get("api-own-model-disagreements", model).json()["results"]
    found = [(row["a"]["name"], row["b"]["name"], row["score"], row["outcome"]) for row in rows]
    assert found == [("x:2", "y:3", 1.0, "not"), ("x:2", "y:2", 0.4, "similar")]
    assert judge.get("api-own-model-disagreements", model, kind="labels-only").json()["count"] == 1


@pytest.mark.postgres
def test_a_pair_left_unlinked_side_by_side_counts_as_rejected(lead, ann, ben):
    upload_rewrites(lead)
    two = Two()
    ends = product(*(Segment.objects.filter(document=pk) for pk in two.documents))
    model = model_of(lead, "a,b,score\n" + "".join(f"{a.name},{b.name},1\n" for a, b in ends))
    two.submit(ann)
    assert lead.get("api-own-model-comparison", model).json()["team"]["figures"]["pairs"] == 0
    two.submit(ben)
    team = lead.get("api-own-model-comparison", model).json()["team"]
    assert (team["figures"]["pairs"], team["figures"]["precision"]) == (16, len(STORM_LINKS) / 16)
    assert lead.page("own-model-disagreements", model).count("Left unlinked") == team["unlinked"] == 13
    a, b = Segment.objects.filter(pk__in=(two.first[3], two.second[0]))
    model_of(lead, f"a,b,score\n{a.name},{b.name},1\n", replace=True)
    team = lead.get("api-own-model-comparison", model).json()["team"]
    assert (team["unlinked"], team["unscored_unlinked"], team["unscored_aligned"]) == (1, 12, 3)
