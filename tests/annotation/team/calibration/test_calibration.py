import json
from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.candidates.ranking.filling import withdraw_unbegun
from annotation.models import Pair
from corpora.projects import remove_member
from tests.support.people import Person, rows_of
from tests.support.replay import replayed


@pytest.fixture
@replayed
def started(queued, lead, ann, ben, cat):
    """A round of four pairs, begun while Ann held two others."""
    ann.batch(2)
    return lead.call("api-rounds", size=4).json()["id"]


def pairs_in(round_id):
    return list(Pair.objects.filter(calibration=round_id).order_by("position").values_list("pk", flat=True))


def test_everyone_gets_the_same_pairs_first_and_the_report_stands_apart(started, queued, lead, ann, ben, cat):
    pairs = pairs_in(started)
    withdraw_unbegun(project=queued)
    assert ann.judge(["similar", "similar", "not", "not", "similar", "not"])[:4] == pairs
    assert ben.judge(["similar", "not", "not", "not"]) == pairs
    assert lead.get("api-results", show="all").json()["count"] == 0
    assert cat.judge(["similar", "not"]) == pairs[:2]
    assert cat.get("api-round", started).json()["differences"] == []
    assert "Judge your 2 pairs first" in cat.page("calibration-round", started)
    cat.judge(["not", "not", "similar", "not"])

    report = lead.get("api-round", started).json()
    assert report["closed_at"]
    assert [pair["id"] for pair in report["differences"]] == [pairs[1]]
    assert [(each["positive"], each["alone"]) for each in report["leanings"]] == [(2, 1), (1, 0), (1, 0)]
    # Ann and Ben agree on 3 of 4, where chance gives (2·1 + 2·3) / 16.
    assert report["agreement"]["pairwise"][0]["kappa"] == pytest.approx((0.75 - 0.5) / (1 - 0.5))
    assert (lead.agreement()["items"], lead.agreement()["kappa"]) == (2, 1)
    assert "4 calibration pairs are reported apart" in lead.page("agreement")
    assert set(Pair.objects.values_list("origin", flat=True)) == {"ranked"}
    archive = lead.archive()
    sheet = json.loads(archive["datasheet.json"])
    assert (sheet["agreement"]["items"], sheet["calibration"][0]["agreement"]["items"]) == (2, 4)
    assert sum(row["status"] == "calibration" for row in rows_of(archive["votes.tsv"])) == 12
    assert len(rows_of(archive["alignments.tsv"])) == 2


def test_the_overview_points_to_a_round_until_a_day_after_it_has_closed(started, queued, lead, ann):
    for person in (lead, ann):
        assert "Also: A calibration round is under way" in person.page("project")
    lead.call("api-close-round", started)
    assert "Also: The calibration round is over." in ann.page("project")
    queued.calibration_rounds.update(closed_at=timezone.now() - timedelta(hours=25))
    assert "calibration round" not in ann.page("project")


def test_neither_a_newcomer_nor_someone_who_left_holds_it_up(started, queued, lead, ann, ben, cat):
    pairs = pairs_in(started)
    batch = Person("dan", queued, "annotator").reserve()
    assert not set(batch["held"]) & set(pairs)
    assert batch["progress"]["left"] == 26
    cat.vote(cat.batch(4)[0], "not")
    for person in (ann, ben):
        assert person.judge(["not"] * 4) == pairs
    remove_member(member=cat.member)
    report = lead.get("api-round", started).json()
    assert (bool(report["closed_at"]), report["complete"]) == (True, 4)
    assert [each["votes"] for each in report["leanings"]] == [4, 4, 1]


def test_a_lead_closes_it_and_no_lone_vote_comes_to_light(started, lead, ann, ben, cat):
    pairs = pairs_in(started)
    ann.judge(["similar", "similar"])
    ben.judge(["not"])
    cat.batch(4)
    assert lead.call("api-rounds", size=1).json()["error"]["code"] == "round_open"
    lead.submit("close-round", started)
    assert pairs_in(started) == pairs[:2]
    assert [pair["id"] for pair in lead.get("api-results", show="all").json()["results"]] == pairs[:1]
    slots = Pair.objects.filter(pk__in=pairs).order_by("position").values_list("votes_needed", "free_slots")
    assert list(slots) == [(2, 0), (2, 1), (2, 2), (2, 2)]
    assert [cat.vote(pair, "not")["surplus"] for pair in pairs[:2]] == [True, False]


def test_a_round_needs_people_and_pairs(queued, lead, ann):
    assert lead.call("api-rounds").json()["error"]["code"] == "too_few_people"
    Person("ben", queued, "annotator")
    assert "only 30 pairs" in lead.submit("start-round", size=31)
    assert lead.call("api-rounds").json()["pairs"] == 30


def test_a_pair_put_off_comes_back_at_the_end_of_its_round(started, ann):
    first, *others = pairs_in(started)
    ann.batch(2)
    ann.call("api-put-off", pair=first)
    assert [ann.judge(["not"])[0] for _ in range(4)] == [*others, first]
    assert ann.get("api-round", started).json()["left"] == 0
