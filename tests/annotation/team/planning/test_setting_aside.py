import json
from collections import Counter
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from annotation.candidates.pace import pace_of
from annotation.models import Pair, Verdict, Vote
from annotation.team.calibration.rounds import start_round
from tests.support.judged import annotator_of, assert_slots_add_up, give, pair_of
from tests.support.people import Person, rows_of
from tests.support.replay import replayed
from tests.support.sample import reports


@pytest.fixture
@replayed
def pairs(queued, lead, ann, ben):
    """Ben said "not" to all: agreed, disputed and decided pairs, and one that waits for its second vote."""
    ids = list(queued.pairs.order_by("position").values_list("pk", flat=True)[:4])
    for pk, label in zip(ids, ["not", "similar", "similar"], strict=False):
        give(ann, pk, label, 6000)
    for pk, took in zip(ids, [5000, 150, 150, 150], strict=True):
        give(ben, pk, "not", took)
    lead.decide(ids[2], "similar")
    return ids


def review(lead, person, **query):
    return lead.get("api-set-aside", annotator_of(person).pk, **query).json()


def set_aside(lead, person, votes, **more):
    body = {"votes": votes, "reason": "ben pressed one key <throughout>"} | more
    return lead.call("api-set-aside", annotator_of(person).pk, **body)


def restore(lead):
    return lead.call("api-restore-votes", lead.get("api-set-asides").json()["results"][-1]["id"]).json()


def states(pairs):
    return [Pair.objects.values_list("outcome", "settled_by", "ballot").get(pk=pk) for pk in pairs]


def test_the_votes_are_kept_asked_again_left_out_of_kappa_and_disclosed(pairs, queued, lead, ann, ben, cat):
    agreed, disputed, decided, waiting = pairs
    expected = {"votes": 4, "open": 1, "reopened": 2, "decided": 1, "nobody_to_ask": 0, "finishes": 0}
    assert review(lead, ben) == expected | {"verdicts": 0}
    assert set_aside(lead, ben, 4).status_code == 201
    assert_slots_add_up(queued)
    assert Vote.objects.count() == 7
    assert dict(queued.pairs.complete().values_list("pk", "outcome")) == {decided: "similar"}
    assert set(cat.batch(3)) == {agreed, disputed, waiting}
    assert set(ben.batch()).isdisjoint(pairs)
    assert ben.vote(waiting, "similar")["surplus"] is True
    cat.vote(agreed, "not")
    cat.vote(disputed, "similar")
    measured = lead.agreement()
    assert (measured["annotators"], measured["items"], measured["kappa"]) == (["ann", "cat"], 2, 1)

    archive = lead.archive(names="pseudonyms", pairs="judged")
    assert Counter(row["status"] for row in rows_of(archive["votes.tsv"])) == {"counted": 5, "set-aside": 3}
    (record,) = json.loads(archive["datasheet.json"])["set_aside"]
    assert (record["votes"], record["judged_again"], record["kept_their_verdict"]) == (4, 2, 1)
    sheet = archive["DATASHEET.md"].decode()
    assert "set aside 4 votes by annotator" in sheet and "pressed one key" in sheet
    assert "ben " not in sheet and "<throughout>" not in sheet


def test_whoever_has_seen_a_pairs_votes_is_not_asked(pairs, lead, ben, cat):
    cat.agreement()
    assert review(lead, ben)["nobody_to_ask"] == 2
    set_aside(lead, ben, 4)
    assert set(cat.batch()) & set(pairs) == {pairs[3]}
    newcomer = Person("dan", lead.project, "annotator")
    newcomer.page("project")
    assert set(newcomer.batch()) >= set(pairs[:2])


def test_only_the_too_quick_can_be_set_aside(pairs, queued, lead, ben):
    assert review(lead, ben, only_quick=True)["votes"] == 3
    assert set_aside(lead, ben, 3, only_quick=True).status_code == 201
    assert set(queued.pairs.complete().values_list("pk", flat=True)) == {pairs[0], pairs[2]}
    assert_slots_add_up(queued)


def test_nothing_is_set_aside_without_a_reason_or_beyond_what_was_reviewed(pairs, queued, lead, ben, cat):
    assert set_aside(lead, ben, 4, reason=" ").status_code == 400
    assert set_aside(lead, ben, 3).json()["error"]["code"] == "votes_changed"
    assert set_aside(lead, cat, 0).json()["error"]["code"] == "no_votes"
    assert queued.pairs.complete().count() == 3


def test_the_review_lists_no_vote_on_an_open_pair(pairs, lead, ben):
    rows = lead.get("set-aside", annotator_of(ben).pk).context["rows"]
    assert [row["pair"].pk for row in rows] == [pairs[1], pairs[2], pairs[0]]


def test_a_calibration_pair_with_votes_to_spare_is_settled_by_the_rest(queued, lead, ann, ben, cat):
    pair = start_round(project=queued, size=1).pairs.get().pk
    for person, label in ((ann, "similar"), (ben, "not"), (cat, "similar")):
        give(person, pair, label)
    assert (review(lead, ben)["decided"], review(lead, ben)["nobody_to_ask"]) == (1, 0)
    set_aside(lead, ben, 1)
    assert queued.pairs.aligned().get().pk == pair
    restore(lead)
    assert queued.pairs.disputed().get().pk == pair
    assert_slots_add_up(queued)


def test_a_side_by_side_submission_casts_no_more_votes_once_it_is_set_aside(project, lead, ben):
    lead.upload(reports(2))
    one, other = project.documents.order_by("pk")
    comparison = project.comparisons.create(annotator=annotator_of(ben), a=one, b=other)
    comparison.finish = comparison.finishes.create(last_segment=project.segments.latest("pk").pk)
    comparison.finished_at = timezone.now()
    comparison.save()
    pair_of(one.segments.earliest("pk"), other.segments.earliest("pk"))
    assert (review(lead, ben)["votes"], review(lead, ben)["finishes"]) == (1, 1)
    set_aside(lead, ben, 1)
    pair_of(one.segments.latest("pk"), other.segments.latest("pk"))
    assert (Vote.objects.count(), [pair.free_slots for pair in project.pairs.all()]) == (1, [2, 2])
    restore(lead)
    assert (Vote.objects.count(), [pair.free_slots for pair in project.pairs.all()]) == (2, [1, 1])


def test_a_pair_that_rested_on_its_verdict_is_asked_again_without_it(pairs, queued, lead, ben, cat):
    decided = pairs[2]
    set_aside(lead, ben, 4)
    (verdict,) = lead.get("api-verdicts").json()["results"]
    lead.call("api-undo-verdict", verdict["id"])
    assert states([decided]) == [("", "", "")]
    assert decided in cat.batch(4)
    cat.vote(decided, "not")
    # The verdict was gone before she was asked, so it makes nothing of hers final.
    cat.vote(decided, "similar")
    assert states([decided])[0][:2] == ("similar", "votes")
    assert_slots_add_up(queued)


def test_verdicts_entered_alone_go_with_the_votes_and_come_back_with_them(pairs, queued, lead, ann, ben):
    agreed, disputed, decided, _waiting = pairs
    ben.decide(agreed, "similar", "joint", "mine")
    ann.post(disputed, label="not")
    ben.post(disputed, label="not")
    lead.decide(decided, None)
    ben.decide(decided, "not", "joint")
    overruling = lead.decide(decided, "similar").json()["id"]
    before = states(pairs)
    assert [review(lead, ben)[name] for name in ("verdicts", "decided", "reopened")] == [2, 2, 1]
    set_aside(lead, ben, 4)
    assert [state[1] for state in states(pairs)] == ["", "joint", "adjudicated", ""]
    archive = lead.archive()
    assert b"undid 2 joint verdicts" in archive["DATASHEET.md"]
    assert [row["decided_with"] for row in rows_of(archive["verdicts.tsv"]) if row["kind"] == "joint"] == [
        "ann"
    ] * 2
    assert restore(lead)["restored_as_surplus"] == 0
    assert states(pairs) == before

    set_aside(lead, ben, 4)
    # His verdict does not come to light under the lead's.
    assert lead.call("api-undo-verdict", overruling).json()["label"] is None
    assert states([decided]) == [("", "", "")]
    restore(lead)
    (last, *_earlier) = reversed(lead.get("api-discussion", decided).json()["verdicts"])
    assert (last["author"], last["label"], states([decided])[0][1]) == ("ben", "not", "joint")
    assert_slots_add_up(queued)


def test_a_restored_vote_takes_a_slot_that_no_vote_has_filled_or_is_surplus(
    pairs, queued, lead, ann, ben, cat
):
    agreed, disputed, _decided, waiting = pairs
    ann.agreement()
    set_aside(lead, ben, 4)
    kept = list(Vote.objects.order_by("pk").values())
    assert disputed in cat.batch(3)
    cat.vote(agreed, "not")
    assert restore(lead) == restore(lead)
    assert (restore(lead)["votes"], restore(lead)["restored_as_surplus"]) == (4, 1)
    assert list(Vote.objects.order_by("pk").values())[: len(kept)] == kept
    assert_slots_add_up(queued)
    assert states([disputed])[0][0] == "disputed"
    assert cat.vote(disputed, "similar")["surplus"] is True
    assert ann.send_vote(disputed, "not").json()["error"]["code"] == "vote_is_final"
    assert {row["pair"]["id"]: row["state"] for row in ben.get("api-history").json()["results"]} == (
        dict.fromkeys(pairs, "final") | {agreed: "surplus"}
    )
    assert cat.vote(waiting, "not")["surplus"] is False
    archive = lead.archive()
    of_ben = Counter(row["status"] for row in rows_of(archive["votes.tsv"]) if row["annotator"] == "ben")
    assert of_ben == {"counted": 3, "superseded": 1, "surplus": 1}
    assert b"A lead restored them" in archive["DATASHEET.md"]


def test_a_restored_vote_takes_no_other_participants_place_in_a_round(queued, lead, ann, ben, cat):
    pair = start_round(project=queued, size=1).pairs.get().pk
    give(ann, pair, "not")
    give(ben, pair, "not")
    set_aside(lead, ben, 1)
    assert cat.batch(1) == [pair]
    restore(lead)
    assert cat.vote(pair, "similar")["surplus"] is False
    assert len(states([pair])[0][2].split()) == 3


def test_votes_set_aside_leave_the_pace(queued, lead, ann, ben):
    for pk in queued.pairs.values_list("pk", flat=True)[:30]:
        give(ann, pk, "not", 8000)
        give(ben, pk, "not", 200)
    set_aside(lead, ben, 30)
    assert pace_of(queued)["seconds_per_vote"] == 8


def test_an_upgrade_mends_what_the_first_release_stored(pairs, queued, lead, ann, ben):
    agreed, disputed, decided, _waiting = pairs
    ann.decide(agreed, "not", "joint")
    for person in (ann, ben):
        person.post(disputed, label="not")
    set_aside(lead, ben, 4)
    Verdict._base_manager.update(confirmed=False)
    queued.pairs.complete().update(votes_needed=1)
    mending = import_module("annotation.migrations.0016_mend_verdicts")
    for operation in mending.Migration.operations:
        operation.code(apps, None)
    assert [verdict.pair_id for verdict in Verdict.objects.filter(confirmed=True)] == [disputed]
    assert dict(queued.pairs.complete().values_list("pk", "votes_needed")) == {
        agreed: 2,
        disputed: 2,
        decided: 2,
    }
