import json
from itertools import cycle, product

import pytest
from scipy.stats import hypergeom

from annotation.candidates.automatic.versions import choose_threshold
from annotation.core.predictions import open_predictions
from annotation.models import Origin, Pair
from annotation.reports.automatic.stages import Stage, stage_of
from annotation.reports.precision.findings import sampled_links
from annotation.team.resegmenting.changes import exclude_segment
from jobs.running import run_ready_jobs
from tests.support.automatic import make_version
from tests.support.judged import annotator_of
from tests.support.own_models import model_of, stored
from tests.support.people import Person, rows_of
from tests.support.replay import replayed
from tests.support.transfer import bring_in, take

WORDS = ["apples", "bridges", "candles", "drums", "eagles", "forests", "gardens"]


@pytest.fixture
@replayed
def links(project, lead):
    """Two topics with 42 pairs each, half of them automatic links. The queue is empty."""
    files = {
        f"{topic}/{topic}-{name}.txt": "\n\n".join(
            f"On {word} in {topic}, by {name}." for word in WORDS[:count]
        )
        for topic in ("north", "south")
        for name, count in (("one", 6), ("two", 7))
    }
    lead.upload(files)
    chances = {}
    for topic in project.topics.all():
        ends = (each.segments.values_list("pk", flat=True) for each in topic.documents.order_by("pk"))
        chances |= dict(zip(product(*ends), cycle([0.9, 0.2])))
    make_version(project, chances)
    assert len(chances) == 84
    return {ends for ends, chance in chances.items() if chance == 0.9}


def start(lead, size=12):
    response = lead.call("api-precision-checks", size=size)
    assert response.status_code == 202, response.text
    run_ready_jobs()
    return lead.project.precision_checks.get(pk=response.json()["id"])


def report(lead, check):
    return lead.get("api-precision-check", check.pk).json()["report"]


def judge(person, other_labels=None):
    person.vote_on_many({pair: (other_labels or {}).get(pair, "similar") for pair in person.batch()})


def ids(check):
    return sorted(sampled_links(check).values_list("pk", flat=True))


def datasheet(archive):
    return json.loads(archive["datasheet.json"])["precision"]


def test_a_check_states_its_cost_and_then_the_precision(links, project, lead, ann, ben):
    (cost,) = lead.get("api-precision-check-costs", size=12).json()["results"]
    assert (cost["size"], cost["added_pairs"], cost["seconds"]) == (12, 3, 15 * 21)
    assert "Check 42 links" in lead.page("precision")
    check = start(lead)
    queued = set(project.pairs.values_list("a", "b"))
    assert (len(queued & links), len(queued - links), check.version.frozen_at is None) == (12, 3, False)

    wrong, unsure, *_right = ids(check)
    judge(ann, {wrong: "not", unsure: "unsure"})
    assert report(lead, check) == {"waiting": 12, "is_current": True, "precision": None}
    assert "0 of its 12 links" in lead.page("precision")
    judge(ben, {wrong: "not"})

    found = report(lead, check)["precision"]
    plausible = [
        true
        for true in range(43)
        if min(hypergeom.cdf(10, 42, true, 12), hypergeom.sf(9, 42, true, 12)) > 0.025
    ]
    assert (found["links"], found["right"], found["disputed"]) == (42, 10, 1)
    assert found["interval"] == pytest.approx([plausible[0] / 42, plausible[-1] / 42])
    assert "12 of the 42 automatic links (version 1), judged blind, 10 were right" in found["sentence"]
    assert "1 disputed link counts as wrong" in lead.page("precision")
    assert "a measured precision of 83.3%" in lead.page("export")
    for pairs in ("judged", "aligned"):
        archive = lead.archive(pairs=pairs)
        marks = sorted(row["counted_as"] for row in rows_of(archive["precision_checks.tsv"]))
        assert marks == ["disputed", *["right"] * 10, "wrong"]
        assert found["sentence"] in archive["DATASHEET.md"].decode()

    lead.decide(unsure, "similar")
    assert report(lead, check)["precision"]["right"] == 11
    assert lead.call("api-abandon-check", check.pk).json()["error"]["code"] == "not_under_way"


def test_a_verdict_by_someone_who_saw_the_predictions_cannot_raise_it(links, lead, ann, ben):
    check = start(lead)
    disputed, overruled, *_right = ids(check)
    judge(ann, {disputed: "not"})
    judge(ben)
    open_predictions(lead.member, confirmed=True)
    lead.decide(disputed, "similar")
    lead.decide(overruled, "not")
    found = report(lead, check)["precision"]
    assert (found["right"], found["not_blind"]) == (10, 1)


def test_opening_predictions_bars_from_the_check_until_it_is_abandoned(links, project, lead, ann, ben):
    check = start(lead, 42)
    north, south = project.topics.order_by("name")
    voted = ann.judge(["similar"] * 30)
    held = ben.batch(30)
    open_predictions(ben.member, [north.pk], confirmed=True)
    assert set(Pair.objects.filter(pk__in=ben.batch()).values_list("topic", flat=True)) == {south.pk}
    late = Pair.objects.filter(pk__in=held, topic=north).first()
    ben.vote(late.pk, "similar")
    assert not late.assignments.filter(annotator=annotator_of(ben)).exists()
    assert "21 links wait for someone" in lead.page("precision")
    assert lead.call("api-precision-checks").json()["error"]["code"] == "check_under_way"

    assert "1 check was abandoned" in lead.submit("abandon-check", check.pk)
    assert set(voted) <= set(ben.batch())
    assert not project.pairs.unbegun().exists()
    assert datasheet(lead.archive()) == {
        "measured": None,
        "finished_checks": [],
        "abandoned_checks": 1,
        "unfinished_checks": 0,
    }


def test_topics_that_too_few_can_judge_blind_are_left_out_and_named(links, project, lead, ann, ben):
    north, south = project.topics.order_by("name")
    open_predictions(ann.member, [north.pk], confirmed=True)
    check = start(lead)
    assert set(project.pairs.values_list("topic", flat=True)) == {south.pk}
    judge(ann)
    judge(ben)
    assert "says nothing of 21 more links" in report(lead, check)["precision"]["sentence"]

    open_predictions(ann.member, confirmed=True)
    assert "Invite someone new" in lead.page("precision")
    assert "Invite someone new" in lead.submit("precision", size=5)
    newcomer = Person("cem", project, "annotator")
    assert start(lead, 40).size == 30
    assert (len(ann.batch()), len(newcomer.batch())) == (0, 37)


def test_a_check_speaks_only_of_its_own_version_and_links(links, project, lead, ann, ben):
    check = start(lead)
    judge(ann)
    judge(ben)
    segment = sampled_links(check).first().a
    exclude_segment(member=lead.member, segment=segment)
    lost = Pair.with_retired.filter(checks__is_link=True, a=segment).count()
    found = report(lead, check)["precision"]
    assert (found["sampled"], found["right"], found["gone"], found["outdated"]) == (12, 12 - lost, lost, True)

    choose_threshold(project=project, threshold=0.1)
    assert lead.call("api-precision-checks", version=1).json()["error"]["code"] == "version_replaced"
    archive = lead.archive()
    assert datasheet(archive)["measured"] is None
    assert "Another check, of 12 links of version 1" in archive["DATASHEET.md"].decode()
    assert "Check version 2" in lead.page("precision")


def test_its_pairs_outlast_a_ranking_and_are_not_told_from_the_others(links, project, lead, ann):
    lead.rank()
    lead.select(count=30)
    check = start(lead, 8)
    lead.rank()
    lead.select(count=5)
    assert (len(ids(check)), check.drawn.count()) == (8, 8)
    assert project.pairs.filter(origin=Origin.CHECK).exists()
    assert "check" not in json.dumps(ann.reserve()["pairs"])


def test_its_own_pairs_are_no_reason_to_align_again(links, project, lead, ann, ben):
    start(lead)
    judge(ann)
    judge(ben)
    assert "has not learnt" not in lead.page("automatic")
    sheet = lead.archive(automatic="all")["DATASHEET.md"].decode()
    assert "It added 42 automatic links" in sheet
    assert "leave 30 of them" in sheet
    choose_threshold(project=project, threshold=0.8)
    assert stage_of(lead.member) == Stage.UNCHECKED


def test_a_check_under_way_and_an_own_model_move_with_the_project(links, project, lead, ann, ben):
    names = dict(project.segments.values_list("pk", "name"))
    model = model_of(lead, "a,b,score\n" + "".join(f"{names[a]},{names[b]},{a + b}\n" for a, b in links))
    start(lead)
    judge(ann)
    boss = Person("boss", admin=True)
    bring_in(boss, take(lead))
    moved = boss.project
    assert stored(moved.own_models.get().pk) == stored(model)
    judge(Person("newcomer", moved, "annotator"))
    found = report(boss, moved.precision_checks.get())["precision"]
    assert (found["links"], found["right"], found["outdated"]) == (42, 12, False)
