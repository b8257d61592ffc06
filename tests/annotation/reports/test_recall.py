import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from scipy.stats import hypergeom

from annotation.models import Audit, Pair
from annotation.reports.recall import audits
from annotation.reports.recall.audits import start_audit
from annotation.team.resegmenting.changes import exclude_segment, restore_segment
from jobs.models import Job
from jobs.running import run_ready_jobs
from monalign.cli import main
from tests.support.replay import replayed
from tests.support.sample import REPORT_PATHS, gold, reports

GOLD = gold()


def judge_all(*people, most=10**6):
    for person in people:
        left = most
        while left and (pairs := person.reserve(min(left, 200))["pairs"]):
            for pair in pairs:
                person.vote(
                    pair["id"],
                    "similar" if (pair["a"]["name"], pair["b"]["name"]) in GOLD else "not",
                    duration_ms=3000,
                )
            left -= len(pairs)


@pytest.fixture
@replayed
def judged_project(queued, ann, ben):
    judge_all(ann, ben)
    return queued


def test_yield_and_hours_come_from_the_teams_pace(judged_project, lead):
    found, every = judged_project.pairs.aligned().count(), judged_project.rankings.current().pairs_in_scope
    shown = lead.get("recall").context["yield"]
    assert (shown.judged, shown.found, shown.points[-1]) == (30, found, (30, found))
    assert shown.recent_per_hour == pytest.approx(found / (30 * 6 / 3600))
    assert shown.seconds_saved == pytest.approx((every - 30) * 6)


def test_the_page_says_what_to_do_before_there_is_anything(lead):
    assert "No pair of the queue has all its votes yet" in lead.page("recall")
    assert "Rank the pairs first" in lead.submit("audit", size=100)
    assert "no settled alignment yet" in lead.submit("pilot")


def test_the_datasheet_accounts_for_an_unfinished_audits_pairs(judged_project, lead, ann, ben):
    lead.submit("audit", size=20)
    ann.judge(["not"] * 3)
    ben.judge(["not", "not", "unsure"])
    archive = lead.archive()
    datasheet, text = json.loads(archive["datasheet.json"]), archive["DATASHEET.md"].decode()
    assert datasheet["unfinished_audit"] == {"sampled": 20, "settled": 2, "disputed": 1, "waiting": 17}
    assert datasheet["queued_by_origin"] == {"ranked": 30, "audit": 20}
    assert "Of the pairs without all their votes, 17 were drawn at random for an audit." in text
    assert "An audit of 20 pairs was drawn, but it is not finished: 2 settled, 1 disputed and 17" in text


def test_the_stated_bound_is_what_an_audit_that_finds_nothing_gives(judged_project, lead, ann, ben):
    (cost,) = lead.get("api-audit-costs", size=20).json()["results"]
    assert (cost["pairs"], cost["seconds"]) == (20, 120)
    assert "An audit is under way" in lead.submit("audit", size=20)
    assert "under way. Let it finish" in lead.submit("audit", size=20)
    for person in (ann, ben):
        assert lead.get("recall").context["report"].estimate is None
        person.judge(["not"] * 20)
    estimate, strata = lead.get("recall").context["report"].estimate, Audit.objects.get().strata
    assert sum(stratum["size"] for stratum in strata) == judged_project.rankings.current().pairs_in_scope - 30
    most = sum(
        max(
            k
            for k in range(each["size"])
            if hypergeom.cdf(0, each["size"], k, each["sampled"]) > 0.05 / len(strata)
        )
        for each in strata
    )
    assert estimate.recall_bound == pytest.approx(estimate.found / (estimate.found + most))
    assert estimate.recall_bound == pytest.approx(cost["best_bound"])
    assert (estimate.missed, estimate.missed_interval[0]) == (0, 0)
    archive = lead.archive()
    datasheet = json.loads(archive["datasheet.json"])
    assert (datasheet["estimated_recall"]["recall_bound"], datasheet["yield"]["judged"]) == (
        estimate.recall_bound,
        30,
    )
    assert f"(95% interval 0 to {estimate.missed_interval[1]})" in archive["DATASHEET.md"].decode()


@pytest.mark.parametrize("method", ["cosine", "adaptive"])
@pytest.mark.postgres
def test_an_audit_of_every_pair_finds_all_the_gold_and_misses_nothing(project, lead, ann, ben, method):
    files = {name: "\n\n".join(text.split("\n\n")[:5]) for name, text in reports(3).items()}
    lead.upload(files)
    lead.rank(method)
    lead.select(count=6)
    judge_all(ann, ben, most=2)
    lead.submit("audit", size=500)
    judge_all(ann, ben)
    assert project.pairs.complete().count() == 75
    estimate = lead.get("recall").context["report"].estimate
    names = set(project.segments.values_list("name", flat=True))
    assert estimate.found == sum(names.issuperset(pair) for pair in GOLD) > 0
    assert (estimate.missed_interval, estimate.recall_bound) == ((0, 0), 1)


def test_the_sample_is_mixed_unmarked_into_the_queue_and_survives_refits(project, lead, ann):
    lead.upload(reports(4))
    lead.rank("adaptive")
    lead.select(count=100)
    audit = start_audit(project=project, size=20, seed=1)
    run_ready_jobs()
    sample = set(audit.sample.values_list("pair", flat=True))
    asked = []
    for _ in range(8):
        asked += ann.judge(["not"] * 8)
        run_ready_jobs()
    places = [place for place, pair in enumerate(asked) if pair in sample]
    assert len(places) == 20
    assert places[-1] - places[0] > 30
    assert "audit" not in ann.call("api-queue").text


def test_alignments_found_after_the_draw_are_missed_no_longer(judged_project, lead, ann, ben):
    audit = start_audit(project=judged_project, size=40, seed=2)
    run_ready_jobs()
    labels = ["similar"] * 3 + ["not"] * 37
    for person in (ann, ben):
        pairs = sorted(person.batch(), key=lambda pk: audit.sample.get(pair=pk).stratum)
        for pair, label in zip(pairs, labels, strict=True):
            person.vote(pair, label)
    audit.refresh_from_db()
    first, before = audit.strata[0], lead.get("recall").context["report"].estimate
    assert before.missed == pytest.approx(3 * (first["size"] - first["sampled"]) / first["sampled"])
    lead.select(count=2)
    for person in (ann, ben):
        person.judge(["similar"] * 2)
    after = lead.get("recall").context["report"].estimate
    assert (after.found, after.missed) == (before.found + 2, pytest.approx(before.missed - 2))
    assert after.recall_bound == pytest.approx(before.recall_bound * after.found / before.found)


def test_a_dispute_in_the_sample_holds_the_estimate_back(judged_project, lead, ann, ben):
    lead.submit("audit", size=4)
    disputed, *_ = ann.judge(["similar", "not", "not", "not"])
    ben.judge(["not"] * 4)
    assert "1 is disputed" in lead.page("recall")
    lead.decide(disputed, "not")
    assert "Estimate: alignments missed" in lead.page("recall")


def test_a_method_comparison_gives_what_the_command_gives_on_its_alignments(judged_project, lead, tmp_path):
    page = lead.submit("pilot")
    assert "came from Monalign's own ranking" in page.replace("&#x27;", "'")
    (tmp_path / "gold.tsv").write_bytes(lead.download("tsv"))
    options = [
        "--gold",
        str(tmp_path / "gold.tsv"),
        "--method",
        "cosine",
        "--json",
        "-o",
        str(tmp_path / "out"),
    ]
    assert main(["evaluate", *map(str, REPORT_PATHS[:4]), *options]) == 0
    expected = json.loads((tmp_path / "out").read_text())
    cosine = lead.get("pilot").context["methods"][1]
    assert [pairs for pairs, _ in cosine["levels"]] == list(expected["pairs_to_recall"].values())
    assert [vars(row) for row in cosine["evaluation"].thresholds] == expected["thresholds"]
    assert expected["positives"] == Pair.objects.aligned().count()


@pytest.fixture
@replayed
def audited(judged_project, ann, ben):
    """A settled audit of 40 pairs, with 3 hits."""
    audit = start_audit(project=judged_project, size=40, seed=2)
    run_ready_jobs()
    hits = list(audit.sample.order_by("stratum", "pk").values_list("pair", flat=True)[:3])
    for person in (ann, ben):
        for pair in person.batch():
            person.vote(pair, "similar" if pair in hits else "not")
    audit.refresh_from_db()
    return audit


def report_for(lead):
    return lead.get("recall").context["report"]


def member_of(person, project):
    return project.members.get(user=person.user)


def test_an_alignment_that_is_asked_again_is_not_newly_found(audited, judged_project, lead, ann):
    before = report_for(lead).estimate
    for pair in judged_project.pairs.aligned().filter(audits=None).values_list("pk", flat=True):
        ann.vote(pair, None)
        ann.vote(pair, "similar")
    assert audited.reopened.count() == before.found - 3 > 0
    assert report_for(lead).estimate == before


def test_an_audit_outlives_the_loss_of_some_of_its_sample(audited, judged_project, lead):
    in_alignments = {end for ends in judged_project.pairs.aligned().values_list("a", "b") for end in ends}
    segment = audited.sample.exclude(pair__a__in=in_alignments).first().pair.a
    exclude_segment(member=member_of(lead, judged_project), segment=segment)
    gone, first = audited.sample.filter(pair__retired=True), audited.strata[0]
    report = report_for(lead)
    assert (report.gone, report.sampled) == (gone.count(), 40 - gone.count())
    left = first["sampled"] - gone.filter(stratum=0).count()
    assert report.estimate.missed == pytest.approx(3 * (first["size"] - first["sampled"]) / left)
    assert "The audit rests on the others" in lead.page("recall")


def test_an_audit_with_no_sample_left_gives_no_estimate(audited, judged_project, lead):
    for segment in judged_project.segments.filter(pk__in=audited.sample.values("pair__a")):
        exclude_segment(member=member_of(lead, judged_project), segment=segment)
    assert report_for(lead).estimate is None
    assert "can give no estimate" in lead.page("recall")


def test_a_segment_in_anothers_place_is_outside_the_audit_and_the_ranking(
    audited, judged_project, lead, ann, ben
):
    old = judged_project.pairs.aligned().filter(audits=None).earliest("position").a
    exclude_segment(member=member_of(lead, judged_project), segment=old)
    restore_segment(member=member_of(lead, judged_project), segment=old)
    before = report_for(lead)
    assert before.outdated
    assert "segments changed since this ranking" in lead.page("candidates")
    assert "Rank the pairs first" in lead.submit("audit", size=10)
    lead.rank("svsm")
    lead.select(count=30)
    new = judged_project.pairs.open().filter(b=judged_project.segments.latest("pk")).earliest("position")
    for person in (ann, ben):
        person.vote(new.pk, "similar")
    assert report_for(lead).estimate == before.estimate


def test_an_audit_is_under_way_until_it_is_judged_or_can_give_no_estimate(judged_project, lead, ann, ben):
    audit = start_audit(project=judged_project, size=60, seed=2)
    run_ready_jobs()
    for person in (ann, ben):
        person.reserve(200)
    assert "Let it finish" in lead.submit("audit", size=10)
    Pair.objects.filter(audits__stratum=0).update(retired=True, free_slots=0)
    assert audit.sample.filter(pair__retired=False).exists()
    assert "Let it finish" not in lead.submit("audit", size=10)


def test_a_pair_undone_while_the_sample_is_drawn_stays_outside_its_pool(judged_project, ann, monkeypatch):
    pair, draw_audit = judged_project.pairs.aligned().earliest("position"), audits.draw_audit

    def undo_meanwhile(*arguments):
        ann.vote(pair.pk, None)
        return draw_audit(*arguments)

    monkeypatch.setattr(audits, "draw_audit", undo_meanwhile)
    audit = start_audit(project=judged_project, size=10)
    run_ready_jobs()
    assert list(audit.reopened.all()) == [pair]


def test_the_yield_covers_imported_pairs_that_the_team_judged(project, lead, ann, ben):
    table = SimpleUploadedFile("pairs.csv", b"text_a,text_b\nIt rained.,Rain fell.\nIt snowed.,Ships sank.\n")
    lead.client.post(lead.url("api-imports"), {"kind": "pairs", "file": table, "preview": "false"})
    run_ready_jobs()
    for person in (ann, ben):
        person.judge(["similar", "not"])
    assert "alignments in 2 pairs of the queue" in lead.page("recall")
    figures = json.loads(lead.archive()["datasheet.json"])["yield"]
    assert (figures["judged"], figures["found"]) == (2, 1)
    assert [step["page"] for step in lead.get("api-overview").json()["steps"]] == ["export", "candidates"]


def cancelled(lead, route, **body):
    job = lead.call(route, **body).json()["job"]
    assert lead.call("api-cancel-job", job).status_code == 200
    return job


@pytest.mark.parametrize(
    ("route", "body"), [("api-rankings", {"method": "overlap"}), ("api-audits", {"size": 5})]
)
def test_an_old_job_is_not_tried_again_over_a_newer_result(queued, lead, route, body):
    older, newer = cancelled(lead, route, **body), cancelled(lead, route, **body)
    assert Job.objects.get(pk=older).can_be_retried
    lead.submit("retry-job", newer)
    assert lead.call("api-retry-job", older).json()["error"]["code"] == "superseded"
    assert "A later job has taken" in lead.submit("retry-job", older)
    assert [Job.objects.get(pk=pk).state for pk in (older, newer)] == ["cancelled", "done"]
    assert not Job.objects.get(pk=older).can_be_retried


def test_an_audit_that_is_tried_again_waits_for_one_under_way(queued, lead):
    jobs = [cancelled(lead, "api-audits", size=5) for _ in range(2)]
    for job in jobs:
        lead.submit("retry-job", job)
    assert "An audit is under way" in Job.objects.get(pk=jobs[1]).error
    assert Audit.objects.exclude(drawn_at=None).get().job_id == jobs[0]
