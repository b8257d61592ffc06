import pytest

from annotation.models import Pair, Verdict
from tests.support.people import rows_of
from tests.support.replay import replayed


@pytest.fixture
@replayed
def judged(queued, ann, ben):
    """Aligned, rejected, disputed, unsure and waiting, in that order."""
    pairs = ann.judge(["similar", "not", "similar", "unsure", "similar"])
    ben.judge(["similar", "not", "not", "unsure"])
    return pairs


def outcome(pair):
    return Pair.objects.values_list("outcome", "settled_by").get(pk=pair)


def test_votes_settle_a_pair_only_when_unanimous_and_sure(judged, lead):
    assert [outcome(pair)[0] for pair in judged] == ["similar", "not", "disputed", "disputed", ""]
    disputes = lead.get("api-results", order="queue").json()
    assert [pair["id"] for pair in disputes["results"]] == judged[2:4]
    assert [(vote["annotator"], vote["label"]) for vote in disputes["results"][0]["votes"]] == [
        ("ann", "similar"),
        ("ben", "not"),
    ]


def test_adjudicating_every_dispute_leaves_agreement_as_it_was(judged, lead):
    before = lead.agreement()
    for pair in judged[2:4]:
        assert lead.decide(pair, "similar").status_code == 201
    assert lead.get("api-results").json()["count"] == 0
    assert lead.agreement() == before


def test_a_verdict_can_overrule_unanimous_votes_and_be_taken_back(judged, lead):
    lead.decide(judged[0], "not")
    lead.decide(judged[0], "not")
    assert outcome(judged[0]) == ("not", "adjudicated")
    lead.decide(judged[0], None)
    assert outcome(judged[0]) == ("similar", "votes")
    assert Verdict.objects.count() == 2


def test_a_joint_verdict_records_who_and_why(judged, lead, ben):
    ben.decide(judged[2], "similar", "joint", "same figure")
    (row,) = rows_of(lead.archive()["verdicts.tsv"])
    assert (row["kind"], row["entered_by"], row["decided_with"], row["reason"]) == (
        "joint",
        "ben",
        "ann",
        "same figure",
    )


def test_annotators_decide_only_together_on_their_own_pairs_and_under_the_lead(judged, lead, ben, cat):
    assert ben.decide(judged[2], "not").status_code == 403
    assert cat.decide(judged[2], "not", "joint").status_code == 403
    assert cat.get("api-results").json()["results"] == []
    lead.decide(judged[2], "similar")
    assert ben.decide(judged[2], "not", "joint").json()["error"]["code"] == "decided_by_lead"


def test_an_open_pair_and_unsure_get_no_verdict(judged, lead):
    assert lead.decide(judged[4], "not").json()["error"]["code"] == "not_complete"
    assert lead.decide(judged[2], "unsure").status_code == 400
