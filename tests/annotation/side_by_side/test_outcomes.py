"""Agreement and exports after two documents are submitted."""

import pytest

from annotation.models import Pair
from corpora.models import Document, Segment
from tests.support.people import rows_of
from tests.support.rewrites import STORM_LINKS

MORE = STORM_LINKS | {(3, 3): "similar"}


def changes(lead):
    return [(row["id"], row["change"]) for row in rows_of(lead.download("unpartnered"))]


def examined(lead):
    return {row["document"]: int(row["examined"]) for row in rows_of(lead.download("coverage"))}


def test_kappa_covers_every_pair_between_submitted_documents_once(two, lead, ann, ben):
    two.submit(ann, MORE)
    assert lead.agreement()["items"] == 0
    two.submit(ben)
    # Of 16 pairs both linked 3, and Ann one more.
    expected = (4 * 3 + 12 * 13) / 16**2
    for _ in range(2):
        measured = lead.agreement()
        assert (measured["items"], measured["kappa"]) == (
            16,
            pytest.approx((15 / 16 - expected) / (1 - expected)),
        )
        two.propose(lead, 1, 1)
    assert "This covers all 16 pairs between documents" in lead.page("agreement")


def test_deleted_and_added_are_named_only_once_the_disputes_are_settled(two, lead, ann, ben):
    two.submit(ann, MORE)
    assert (changes(lead), set(examined(lead).values())) == ([], {0})
    two.submit(ben)
    assert (changes(lead), examined(lead)["storm-original"]) == ([], 3)
    dispute = Pair.objects.disputed().get().pk
    lead.decide(dispute, "not")
    deleted = [("storm-original-1", "deleted"), ("storm-original-3", "deleted")]
    assert changes(lead) == [*deleted, ("storm-rewrite-3", "added")]
    assert examined(lead) == {
        "storm-original": 4,
        "storm-rewrite": 4,
        "library-original": 0,
        "library-rewrite": 0,
    }
    archive = lead.archive()
    assert archive["unpartnered.tsv"] == lead.download("unpartnered")
    assert "1 added and 2 deleted" in archive["DATASHEET.md"].decode()
    lead.decide(dispute, "similar")
    assert changes(lead) == deleted[:1]


def test_a_pair_held_in_the_queue_keeps_the_documents_unsettled(two, lead, ann, ben, cat):
    two.propose(lead, 1, 1)
    (pair,) = cat.batch()
    two.submit(ann), two.submit(ben)
    assert changes(lead) == []
    cat.vote(pair, "not")
    assert len(changes(lead)) == 3


def test_without_sides_nothing_is_called_deleted_and_withheld_text_stays_out(two, lead, ann, ben):
    two.submit(ann), two.submit(ben)
    Document.objects.update(side="", restricted=True)
    assert {(row["change"], row["text"]) for row in rows_of(lead.download("unpartnered"))} == {
        ("unmatched", "")
    }


def test_a_segment_cut_since_leaves_the_documents_unsettled(two, project, lead, ann, ben):
    two.submit(ann), two.submit(ben)
    Segment.objects.create(
        project=project, document_id=two.documents[1], name="new", start=0, end=1, content_words=0, text="A"
    )
    assert (changes(lead), lead.agreement()["items"]) == ([], 16)


def test_a_pair_of_a_segment_cut_since_takes_no_agreed_negative_away(two, project, lead, ann, ben):
    two.submit(ann), two.submit(ben)
    new = Segment.objects.create(
        project=project, document_id=two.documents[1], name="new", start=0, end=1, content_words=0, text="A"
    )
    assert lead.call("api-proposed-pairs", a=two.first[0], b=new.pk).status_code == 204
    assert lead.agreement()["items"] == 16
    ann.judge(["not"]), ben.judge(["not"])
    assert lead.agreement()["items"] == 17
