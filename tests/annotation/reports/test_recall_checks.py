import json
from itertools import product

import pytest

from aligner import narrowing
from aligner.recall_check.estimates import estimate_missed
from annotation.candidates.ranking.pools import pools_for_recall
from annotation.core.predictions import open_predictions
from annotation.models import CheckedPassage, Origin
from annotation.reports.recall.check.drawing import start_check
from annotation.team.resegmenting.changes import exclude_segment
from corpora.models import Segment
from jobs.running import run_ready_jobs
from tests.support.automatic import make_version
from tests.support.judged import annotator_of
from tests.support.people import rows_of
from tests.support.replay import replayed
from tests.support.screening import (
    GOLD,
    answer,
    held_tasks,
    in_gold,
    is_gold,
    judge_all,
    pairs_in,
    screen_all,
    screening_of,
)
from tests.support.transfer import bring_in, file_of, tables_of, take


@pytest.fixture
@replayed
def begun(queued, ann, ben):
    """The queue's first 8 pairs are judged, and the others have left it."""
    queued.pairs.filter(
        pk__in=list(queued.pairs.order_by("position").values_list("pk", flat=True)[8:])
    ).delete()
    judge_all(ann, ben)
    return queued


def all_gold(project):
    ids = dict(project.segments.values_list("name", "pk"))
    return {tuple(sorted((ids[a], ids[b]))) for a, b in GOLD if a in ids and b in ids}


def start(project, size, seed=3):
    check = start_check(project=project, size=size, seed=seed)
    run_ready_jobs()
    check.refresh_from_db()
    assert check.drawn_at, check.job.error
    return check


def finished(project, size, ann, ben, keeps=in_gold):
    check = start(project, size)
    screen_all(ann, keeps)
    judge_all(ann, ben)
    return check


def report(lead, check):
    return lead.get("api-recall-check", check.pk).json()["report"]


def datasheet(lead):
    return json.loads(lead.archive()["datasheet.json"])["recall_checks"]


@pytest.mark.postgres
def test_a_check_of_every_passage_shows_each_pair_once_and_finds_all_the_gold(begun, lead, ann, ben):
    known, check = begun.pairs.aligned().count(), start(begun, 2000)
    tasks = screen_all(ann, in_gold)
    shown = pairs_in(tasks)
    assert len(shown) == len(set(shown))
    assert set(shown) >= all_gold(begun)
    for task in tasks:
        listed = [each["segment"] for each in task["candidates"]]
        assert listed == list(
            Segment.objects.filter(pk__in=listed).in_reading_order().values_list("pk", flat=True)
        )
    new = len(all_gold(begun)) - known
    assert report(lead, check) == {"unread": 0, "waiting": new, "result": None, "sentences": []}
    assert set(begun.pairs.open().values_list("origin", flat=True)) == {Origin.RECALL}

    judge_all(ann, ben)
    result = report(lead, check)["result"]
    assert (result["hits"], result["verified"], result["known_kept"]) == (new, known + new, known)
    assert result["recall"] == {"value": 1, "low": 1, "high": 1, "bound_only": False, "exact": True}
    assert "Every undecided pair was read" in lead.page("recall")


@pytest.mark.parametrize("method", ["adaptive", "svsm"])
def test_a_very_large_project_lists_few_pairs_and_its_check_still_shows_them_all(
    begun, lead, ann, ben, monkeypatch, method
):
    lead.rank(method=method)
    ranking = begun.rankings.current()
    monkeypatch.setattr(narrowing, "MOST_PAIRS_IN_ALL", ranking.segments // 3)
    monkeypatch.setattr(narrowing, "LEAST_KEPT_PER_SEGMENT", 0)
    (pool,), _ = pools_for_recall(ranking)
    assert len(pool) == ranking.segments // 3 < len(all_gold(begun))

    check = start(begun, 2000)
    shown = pairs_in(screen_all(ann, in_gold))
    assert len(shown) == len(set(shown)) == ranking.pairs_in_scope
    judge_all(ann, ben)
    result = report(lead, check)["result"]
    assert (result["verified"], result["recall"]["exact"]) == (len(all_gold(begun)), True)


def test_a_check_without_a_hit_gives_a_bound_and_no_estimate(begun, lead, ann, ben):
    check = finished(begun, 5, ann, ben, keeps=lambda *pair: False)
    found = report(lead, check)
    assert found["result"]["recall"]["bound_only"]
    assert 0 < found["result"]["recall"]["low"] < 0.9
    archive = lead.archive()
    for text in (" ".join(found["sentences"]), lead.page("recall"), archive["DATASHEET.md"].decode()):
        assert "no estimate beside this bound" in text
        assert "relative to what" in text
    assert "100%" not in " ".join(found["sentences"])


def test_the_archive_gives_the_figures_again(begun, lead, ann, ben):
    finished(begun, 12, ann, ben)
    archive = lead.archive()
    (stated,) = json.loads(archive["datasheet.json"])["recall_checks"]["finished"]
    rows = rows_of(archive["recall_checks.tsv"])
    hits = [row for row in rows if row["counted_as"] == "aligned"]
    assert (len(rows), len(hits)) == (stated["pairs"], stated["hits"])
    assert hits and all(is_gold(row["a"], row["b"]) for row in hits)
    verified = len(rows_of(archive["alignments.tsv"]))
    missed = sum(float(row["weight"]) for row in hits)
    assert stated["recall"]["value"] == pytest.approx(verified / (stated["known"] + missed))
    by_passage = [[float(row["weight"]) for row in hits if row["passage"] == str(n)] for n in range(1, 13)]
    again = estimate_missed(stated["design"], stated["known"], by_passage).recall(verified)
    assert (again.low, again.high) == pytest.approx((stated["recall"]["low"], stated["recall"]["high"]))
    assert again.low < len(rows_of(archive["alignments.tsv"])) / len(all_gold(begun)) < again.high


def test_the_last_result_stays_while_another_check_runs_and_is_abandoned(begun, lead, ann, ben):
    first = finished(begun, 6, ann, ben)
    sentence, judged = report(lead, first)["sentences"][1], begun.pairs.count()
    second = start(begun, 10, seed=4)
    assert lead.call("api-recall-checks").json()["error"]["code"] == "check_under_way"
    task, held = held_tasks(ann, 2)
    answer(ann, task, [each["segment"] for each in task["candidates"]])
    page = lead.page("recall")
    assert sentence in page
    assert "1 of its 10 passages are read" in page
    assert "a check of recall are being read" in lead.page("project")

    (begun_pair,) = ben.judge(["not"])
    assert "The check is abandoned" in lead.submit("abandon-recall-check", second.pk)
    assert list(begun.pairs.open().values_list("pk", flat=True)) == [begun_pair]
    answer(ann, held, [each["segment"] for each in held["candidates"]])
    assert (begun.pairs.count(), held_tasks(ann), report(lead, second)) == (judged + 1, [], None)
    assert sentence in lead.page("recall")
    assert (datasheet(lead)["abandoned"], len(datasheet(lead)["finished"])) == (1, 1)
    assert lead.call("api-abandon-recall-check", first.pk).json()["error"]["code"] == "not_under_way"


def test_a_disputed_find_counts_as_missed_until_it_is_settled(begun, lead, ann, ben):
    check = start(begun, 2000)
    screen_all(ann, in_gold)
    judge_all(ann)
    (disputed,) = ben.judge(["not"])
    judge_all(ben)
    result, every = report(lead, check)["result"], len(all_gold(begun))
    assert (result["doubtful"], result["recall"]["value"]) == (1, pytest.approx((every - 1) / every))
    lead.decide(disputed, "not")
    assert report(lead, check)["result"]["recall"]["value"] == 1


def test_a_checker_who_passes_over_known_alignments_is_pointed_out(begun, lead, ann, ben):
    finished(begun, 2000, ann, ben, keeps=lambda *pair: False)
    assert f"kept only 0 of the {begun.pairs.aligned().count()} known alignments" in lead.page("recall")


def test_screened_out_pairs_are_checked_by_someone_who_did_not_screen_them(begun, lead, ann, ben):
    screening_of(begun, screeners=[annotator_of(ann).pk])
    screened_out = set(pairs_in(screen_all(ann)))
    check = start(begun, 8)
    assert held_tasks(ann) == []
    assert "Let the screeners check too" in lead.page("recall")
    (task,) = held_tasks(ben, 1)
    assert set(pairs_in([task])) & screened_out
    answer(ben, task, [])

    lead.submit("open-recall-check", check.pk)
    assert len(screen_all(ann)) == 7
    assert report(lead, check)["result"]["read_by_screener"] == 7
    assert "read by someone who had screened them: 7" in lead.page("recall")


def test_a_check_goes_to_the_screener_once_the_others_have_left(begun, lead, ann, ben):
    screening_of(begun, screeners=[annotator_of(ann).pk])
    screen_all(ann)
    start(begun, 4)
    held_tasks(ben)
    assert lead.client.delete(lead.url("api-member", ben.member.pk)).status_code == 204
    assert len(held_tasks(ann)) == 4


def test_a_check_rests_on_the_passages_that_are_left(begun, lead, ann, ben):
    check = start(begun, 10)
    aligned = {end for ends in all_gold(begun) for end in ends}
    exclude_segment(member=lead.member, segment=check.tasks.exclude(passage__in=aligned).first().passage)
    screen_all(ann, in_gold)
    judge_all(ann, ben)
    found = report(lead, check)
    assert [found["result"][key] for key in ("passages", "gone", "outdated")] == [9, 1, True]
    assert "before they were read: 1" in " ".join(found["sentences"])
    assert "Rank the pairs first" in lead.submit("recall-check", size=10)


def test_there_is_nothing_to_check_before_an_alignment_is_found(queued, lead):
    assert "No alignment has been found yet" in lead.submit("recall-check", size=10)
    assert not queued.tasks.exists()


@pytest.fixture
@replayed
def links(begun):
    """A version that has all but three of the unverified gold, and four wrong links."""
    judged = set(begun.pairs.values_list("a", "b"))
    right = sorted(all_gold(begun) - judged)[3:]
    first, second = (
        each.segments.values_list("pk", flat=True) for each in begun.documents.order_by("pk")[:2]
    )
    wrong = [ends for ends in product(first, second) if ends not in judged | all_gold(begun)][:4]
    make_version(begun, dict.fromkeys(right + wrong, 0.9))
    return right, wrong


def test_recall_and_f1_of_the_automatic_links_are_those_against_the_gold(links, begun, lead, ann, ben):
    (right, wrong), every = links, len(all_gold(begun))
    check = finished(begun, 2000, ann, ben)
    found = report(lead, check)["result"]["with_links"]
    assert check.version.frozen_at
    assert (found["links"], found["f1"]) == (len(right) + len(wrong), None)
    assert found["recall"]["value"] == pytest.approx((every - 3) / every)
    assert "Check the precision" in lead.page("recall")


def test_f1_combines_the_same_versions_precision(links, begun, lead, ann, ben):
    (_right, wrong), every = links, len(all_gold(begun))
    lead.call("api-precision-checks", size=1000)
    run_ready_jobs()
    check = finished(begun, 2000, ann, ben)
    found = report(lead, check)
    true = every - 3
    assert found["result"]["with_links"]["f1"]["value"] == pytest.approx(
        2 * true / (true + len(wrong) + every)
    )
    assert any(each.startswith("Their F1 is") for each in found["sentences"])


def test_whoever_opens_the_predictions_is_not_asked_to_check_them(links, begun, lead, ann, cat):
    start(begun, 5)
    task = held_tasks(ann, 1)[0]
    open_predictions(ann.member, confirmed=True)
    assert held_tasks(ann) == []
    body = {"task": task["id"], "kept": [], "uuid": "5b0c3a0e-7c0f-4a53-9d3c-0d7f4f2f6b11", "sequence": 1}
    assert ann.call("api-answers", **body).json()["error"]["code"] == "predictions_opened"
    assert len(held_tasks(cat)) == 5


def test_a_finished_check_moves_with_its_project(begun, lead, ann, ben):
    before = report(lead, finished(begun, 10, ann, ben))
    content = take(lead, confirm="yes")
    bring_in(lead, content)
    assert report(lead, lead.project.recall_checks.get()) == before

    tables = tables_of(content)
    tables["annotation.RecallCheck"][0]["design"] = {"unshown": "many"}
    assert "annotation.RecallCheck" in bring_in(lead, file_of({k: v for k, v in tables.items() if v}))
    assert (lead.project, CheckedPassage.objects.count()) == (None, 20)
