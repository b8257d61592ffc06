import pytest

from annotation.models import Ranking
from tests.support.people import Person
from tests.support.sample import reports
from tests.support.scripts import Script


@pytest.fixture
def api(lead):
    return Script(lead)


def test_ranking_choosing_and_withdrawing(api, project, lead, ann):
    assert api.refused("POST", "rankings/") == (400, "invalid")
    lead.upload(reports(4))
    assert api("GET", "candidates/")["ranking"] is None
    assert api.refused("POST", "selections/", count=5) == (409, "not_ranked")
    started = api("POST", "rankings/", method="svsm")
    assert started["curve"] is None
    curve = api("GET", f"rankings/{started['id']}/")["curve"]
    api("POST", "selections/", threshold=0.5)
    above = curve["above"][curve["per_unit"] // 2]
    assert project.pairs.count() == above > 1
    api("POST", "selections/", count=3)
    assert api("POST", "selections/", hours=0.1)["count"] == 360 // 21
    figures = api("GET", "candidates/")
    assert figures["queue"]["pairs"] == above + 3 + 17 == curve["above"][0] - figures["unqueued"]
    assert api.listed("selections/", "threshold") == [None, None, 0.5]
    ann.judge(["similar"])
    assert api("POST", "selections/withdraw/") == {"withdrawn": above + 19}


@pytest.mark.parametrize("choice", [{}, {"count": 1, "hours": 1}, {"threshold": "nan"}, {"hours": "nan"}])
def test_a_choice_is_one_real_number(api, queued, choice):
    assert api.refused("POST", "selections/", **choice) == (400, "invalid")


def test_the_papers_preset(api, project, lead):
    lead.upload(reports(4))
    ranking = api("POST", "rankings/paper/")
    assert (ranking["method"], ranking["scope"], ranking["min_words"]) == ("svsm", "all", 11)
    assert api.listed(f"selections/?ranking={ranking['id']}", "threshold") == [0.3]
    assert api.listed("rankings/?method=svsm", "id") == [Ranking.objects.get().pk]
    assert min(project.pairs.values_list("score", flat=True)) > 0.3


def test_yield_audit_and_method_comparison(api, queued, ann, ben):
    assert api.refused("POST", "pilots/") == (409, "no_alignments")
    for person in (ann, ben):
        person.judge(["similar"] * 10 + ["not"] * 20)
    found = api("GET", "yield/")
    assert (found["judged"], found["found"], found["points"][-1]) == (30, 10, [30, 10])

    (cost,) = api("GET", "audits/costs/?size=20")["results"]
    assert (cost["pairs"], cost["seconds"]) == (20, 20 * 21)
    audit = f"audits/{api('POST', 'audits/', size=20)['id']}/"
    assert api.refused("POST", "audits/", size=20) == (409, "audit_under_way")
    ann.judge(["not"] * 20)
    waiting = api("GET", audit)
    assert (waiting["report"]["waiting"], waiting["report"]["hits"]) == (20, None)
    assert "seed" not in waiting
    ben.judge(["not"] * 20)
    estimate = api("GET", audit)["report"]["estimate"]
    assert (estimate["found"], estimate["missed"]) == (10, 0)
    assert estimate["recall_bound"] == pytest.approx(cost["best_bound"])

    methods = api("GET", f"pilots/{api('POST', 'pilots/')['id']}/")["methods"]
    assert [each["method"] for each in methods] == ["svsm", "cosine", "overlap", "blend"]
    assert methods[0]["pairs_to_recall"]["80"] == methods[0]["found_at"][7] <= 30


@pytest.mark.parametrize(
    ("path", "is_result"),
    [
        *((path, True) for path in ("yield/", "audits/costs/", "audits/{audit}/", "pilots/{pilot}/")),
        *((path, False) for path in ("candidates/", "audits/", "pilots/", "jobs/", "overview/", "loss/")),
    ],
)
def test_a_vote_becomes_final_by_just_the_routes_that_give_results(api, queued, ann, path, is_result):
    ids = {"audit": api("POST", "audits/", size=4)["id"], "pilot": queued.pilots.create().pk}
    judging_lead = Person("dan", queued, "lead")
    (pair,) = ann.judge(["similar"])
    assert judging_lead.judge(["not"]) == [pair]
    Script(judging_lead)("GET", path.format(**ids))
    assert judging_lead.send_vote(pair, "similar").status_code == (409 if is_result else 201)
