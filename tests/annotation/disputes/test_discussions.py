import json
import uuid

import pytest

from annotation.models import Pair
from tests.support.people import rows_of
from tests.support.replay import replayed


@pytest.fixture
@replayed
def pair(queued, ann, ben):
    (disputed,) = ann.judge(["similar"])
    ben.judge(["not"])
    return disputed


def outcome(pair):
    return Pair.objects.values_list("outcome", "settled_by").get(pk=pair)


def test_matching_proposals_make_the_joint_verdict(pair, lead, ann, ben):
    before, key = lead.agreement(), str(uuid.uuid4())
    for _ in range(2):
        ann.post(pair, text="Ben, same figure", uuid=key)
        ann.post(pair, label="similar")
    assert ben.post(pair, label="not").json()["proposals"] == {"ann": "similar", "ben": "not"}
    assert outcome(pair) == ("disputed", "")
    assert lead.post(pair, label="similar").status_code == 403
    agreed = ben.post(pair, label="similar", text="so it is").json()
    assert (outcome(pair), agreed["proposals"]) == (("similar", "joint"), {})
    assert lead.agreement() == before
    assert [row["kind"] for row in rows_of(lead.archive()["discussions.tsv"])] == [
        "comment",
        *["proposal"] * 4,
    ]
    assert b"Ben" not in lead.archive(names="pseudonyms")["discussions.tsv"]

    ben.call("api-undo-verdict", agreed["verdicts"][-1]["id"])
    assert outcome(pair) == ("disputed", "")
    assert ann.get("api-discussion", pair).json()["proposals"] == {"ann": "similar"}
    ann.post(pair, label=None)
    ben.post(pair, label="similar")
    assert outcome(pair) == ("disputed", "")


def test_a_discussion_is_a_result(pair, ann, ben):
    ann.post(pair, text="zebra")
    assert ann.send_vote(pair, "not").status_code == 409
    ben.vote(pair, None)
    for refusal in (ben.get("api-discussion", pair), ann.post(pair, text="more")):
        assert refusal.json()["error"]["code"] == "not_complete"


def test_undo_goes_back_a_verdict_at_a_time_and_never_over_anothers(pair, lead, ann):
    joint = ann.decide(pair, "similar", "joint").json()["id"]
    stale = lead.call("api-verdicts", pair=pair, label="not", kind="adjudicated", seen=0)
    assert stale.json()["error"]["code"] == "verdict_replaced"
    overruling = lead.decide(pair, "not").json()["id"]
    assert ann.get("api-verdicts").json()["results"] == []
    assert [ann.call("api-undo-verdict", each).status_code for each in (joint, overruling)] == [409, 409]
    assert ann.post(pair, label="similar").json()["error"]["code"] == "decided_by_lead"
    assert [lead.call("api-undo-verdict", overruling).status_code for _ in range(2)] == [201, 409]
    assert outcome(pair) == ("similar", "joint")
    assert [each["id"] for each in ann.get("api-verdicts").json()["results"]] == [joint]
    ann.call("api-undo-verdict", joint)
    assert outcome(pair) == ("disputed", "")


def test_filters(queued, lead, ann, ben, cat):
    queued.with_partial = True
    queued.save()
    opposed, degree, unsure = ann.judge(["partial", "similar", "unsure"])
    ben.judge(["not", "partial"])
    cat.vote(unsure, "not", note="Zebra")
    ann.post(degree, text="okapi")

    def found(**filters):
        return [each["id"] for each in lead.get("api-results", **filters).json()["results"]]

    assert [found(kind=kind) for kind in ("opposed", "degree", "unsure")] == [[opposed], [degree], [unsure]]
    assert found(annotator="ben") == sorted([opposed, degree])
    assert found(noted=True) == sorted([degree, unsure])
    assert (found(q="zebra"), found(q="OKAPI"), found(q="zebra okapi")) == ([unsure], [degree], [])
    assert opposed in found(q=Pair.objects.get(pk=opposed).b.text[:60])
    assert (len(found(topic="default")), found(topic="other")) == (3, [])


def test_a_verdict_keeps_each_reason_and_says_how_it_came_about(queued, lead, ann, ben):
    confirmed, by_one = ann.judge(["similar", "similar"])
    ben.judge(["not", "not"])
    ann.post(confirmed, label="similar", text="same figure")
    ann.post(confirmed, label="similar")
    (verdict,) = ben.post(confirmed, label="similar").json()["verdicts"]
    assert (verdict["reason"], verdict["entered_by_one"]) == ("same figure", False)
    assert ann.decide(by_one, "not", "joint", "another day").json()["entered_by_one"] is True
    undo = lead.call("api-undo-verdict", lead.decide(confirmed, "not").json()["id"]).json()
    assert undo | {"id": 0, "time": 0} == verdict | {"id": 0, "time": 0, "undone_by": "lead"}

    archive = lead.archive()
    columns = ("entered_by", "decided_with", "reason", "entered_by_one", "undone_by")
    assert {tuple(row[name] for name in columns) for row in rows_of(archive["verdicts.tsv"])} == {
        ("ben", "ann", "same figure", "0", ""),
        ("lead", "", "", "", ""),
        ("ben", "ann", "same figure", "0", "lead"),
        ("ann", "ben", "another day", "1", ""),
    }
    assert json.loads(archive["datasheet.json"])["joint_verdicts"] == {
        "confirmed_by_each": 1,
        "entered_by_one": 1,
    }


def test_a_proposal_against_unanimous_votes_waits_for_the_other(queued, ann, ben):
    (agreed,) = ann.judge(["similar"])
    ben.judge(["similar"])

    def to_confirm(person):
        return [each["id"] for each in person.get("api-results", show="proposed").json()["results"]]

    ann.post(agreed, label="not", text="other day")
    assert (outcome(agreed), to_confirm(ann), to_confirm(ben)) == (("similar", "votes"), [], [agreed])
    (verdict,) = ben.post(agreed, label="not", text="other town").json()["verdicts"]
    assert (verdict["reason"], to_confirm(ben)) == ("other day; other town", [])
    ben.call("api-undo-verdict", verdict["id"])
    assert to_confirm(ben) == [agreed]
