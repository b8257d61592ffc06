import pytest

from annotation.models import Annotator, RecallEstimate
from annotation.reports.recall.check.drawing import start_check
from annotation.reports.recall.running import display
from annotation.reports.recall.running.refreshing import estimate_jobs
from jobs.running import run_ready_jobs
from tests.support.replay import replayed
from tests.support.rewrites import STORM_LINKS, Two, upload_rewrites
from tests.support.sample import reports
from tests.support.screening import in_gold, judge_all, screen_all
from workspace.deletion import delete_documents


@pytest.fixture
@replayed
def halfway(project, lead, ann, ben):
    lead.upload(reports(8))
    lead.rank("adaptive")
    lead.select(count=60)
    judge_all(ann, ben)
    assert project.pairs.aligned().count() >= display.LEAST_FOUND
    return project


def outlook(person):
    if person.get("api-recall").json()["updating"]:
        run_ready_jobs()
    return person.get("api-recall").json()


def test_no_check_is_offered_before_anything_is_found(queued, lead):
    assert "is being worked out" in lead.page("recall")
    assert outlook(lead) == {"estimate": None, "checks": [], "updating": False}
    assert "Too few alignments are known" in lead.page("recall")


def test_the_pages_give_the_estimate_its_hours_and_the_checks_on_offer(halfway, lead):
    lead.page("recall")
    found = outlook(lead)
    estimate, aligned = found["estimate"], halfway.pairs.aligned().count()
    assert (estimate["complete"], estimate["found"]) == (60, aligned)
    assert 0.1 < estimate["recall"] < 0.9
    nearer, further = estimate["work"]
    assert (nearer["percent"], further["percent"]) == (90, 95)
    assert 0 < nearer["pairs"] < further["pairs"]
    assert further["seconds"] == 21 * further["pairs"]
    assert [each["suggested"] for each in found["checks"]].count(True) == 1
    assert all(each["best_bound"] >= 0.5 for each in found["checks"])
    for page in (lead.page("project"), lead.page("recall")):
        assert "the model's estimate" in page.replace("&#x27;", "'")
        assert f"{aligned} alignments found, about {estimate['left']} left" in page
        assert "saved if you stop" not in page
    assert f"Check {found['checks'][0]['size']} passages" in lead.page("recall")
    assert not estimate_jobs(halfway).active().exists()


def test_an_estimate_tells_a_lead_who_judges_nothing_of_votes_they_have_not_opened(
    halfway, lead, ann, ben, cat
):
    lead.member.annotates = True
    lead.member.save()
    lead.page("recall")
    before, seen_at = outlook(lead), Annotator.objects.of(lead.member).results_seen_at
    lead.select(count=30)
    judge_all(ann, ben)
    cat.member.role, cat.member.annotates = "lead", False
    cat.member.save()
    assert outlook(cat)["estimate"]["complete"] == 90
    lead.page("project")
    assert outlook(lead)["estimate"] == before["estimate"]
    assert Annotator.objects.of(lead.member).results_seen_at == seen_at

    lead.page("recall")
    assert outlook(lead)["estimate"]["complete"] == 90


def test_what_a_check_finds_raises_the_estimate(halfway, lead, ann, ben):
    lead.page("recall")
    before = outlook(lead)["estimate"]
    start_check(project=halfway, size=60, seed=1)
    run_ready_jobs()
    screen_all(ann, in_gold)
    judge_all(ann, ben)
    lead.page("recall")
    after = outlook(lead)["estimate"]
    assert after["found"] > before["found"] and after["left"] < before["left"]


def test_the_page_asks_for_a_ranking_once_a_deletion_has_dropped_it(halfway, lead):
    lead.upload({"late.txt": "The harbour opened again on Friday."})
    lead.rank("adaptive")
    delete_documents(project=halfway, documents=halfway.documents.filter(name="late"), judgments=0)
    assert halfway.rankings.current() is None
    assert "Rank the pairs first" in lead.page("recall")


def test_open_votes_move_no_estimate(halfway, lead, ann):
    lead.page("recall")
    before = outlook(lead)["estimate"]
    lead.select(count=30)
    for pair in ann.reserve()["pairs"]:
        ann.vote(pair["id"], "not" if in_gold(pair["a"], pair["b"]) else "similar")
    RecallEstimate.objects.all().delete()
    lead.page("recall")
    assert outlook(lead)["estimate"] == before


def test_documents_that_were_compared_side_by_side_have_nothing_left(project, lead, ann, ben):
    upload_rewrites(lead)
    lead.rank("adaptive", scope="cross-side")
    left = []
    for topic, links in (("storm", STORM_LINKS), ("library", {(0, 0): "similar"})):
        for person in (ann, ben):
            Two(topic).submit(person, links)
        outlook(lead)
        left.append(project.recall_estimates.latest("pk").figures["estimate"]["left"])
    assert left[0] > left[1] == 0
