"""Suggestions, nearest passages, search and proposals."""

import numpy as np
import pytest

from aligner.topics import Topic
from annotation.models import Pair
from annotation.side_by_side import document_pairs, nearest
from annotation.side_by_side.suggester import Suggester
from tests.support.rewrites import STORM_LINKS, TEXTS, Two


def hits(person, *arguments, **query):
    return [hit["segment"].name for hit in person.get(*arguments, **query).context["hits"]]


def test_the_true_partner_is_suggested_first_and_an_added_passage_has_none_ticked(two, ann):
    found = [two.call(ann, "suggestions", segment=pk).json()["suggestions"] for pk in two.second]
    ticked = {
        two.places(each["partner"], pk)
        for pk, row in zip(two.second, found, strict=True)
        for each in row
        if each["ticked"]
    }
    assert ticked == set(STORM_LINKS)
    assert {TEXTS["storm"][0][0][start:end] for start, end in found[0][0]["shared"]} >= {"storm", "Corvane"}
    assert two.call(ann, "suggestions", segment=Two("library").first[0]).status_code == 400


@pytest.mark.parametrize("most_pairs", [100_000, 10])
def test_own_links_tell_twin_passages_apart(monkeypatch, most_pairs):
    monkeypatch.setattr("annotation.side_by_side.suggester._MOST_PAIRS", most_pairs)
    first = [
        text
        for name in ("Ada", "Bea", "Cy", "Di")
        for text in (f"{name} came in.", "The crowd cheered loudly.")
    ]
    documents = np.repeat([0, 1], [8, 2])
    suggester = Suggester(
        Topic("", "en", [*first, "Someone arrived.", "The crowd cheered."], documents, documents)
    )
    after_bea, after_di = (
        [each.partner for each in suggester.suggest(9, [(before, 8)], [8])] for before in (2, 6)
    )
    assert after_bea.index(3) < after_bea.index(7)
    assert after_di.index(7) < after_di.index(3)


def test_documents_past_the_limit_are_refused_and_never_offered(two, ann, monkeypatch):
    monkeypatch.setattr(document_pairs, "MAX_SEGMENTS", 3)
    assert "more than 3 segments" in ann.get("api-comparison", *two.documents).json()["error"]["message"]
    assert ann.get("next-comparison").url == ann.url("compare", *Two("library").documents)


@pytest.mark.parametrize("most", [1000, 2])
def test_the_nearest_are_on_the_other_side_of_the_topic(two, ann, monkeypatch, most):
    monkeypatch.setattr(nearest, "_MOST_COMPARED", most)
    monkeypatch.setattr(nearest, "_SHORTLIST", most)
    found = hits(ann, "passage", two.first[2])
    assert found[:2] == ["storm-rewrite-1", "storm-rewrite-2"]
    assert all(name.startswith("storm-rewrite") for name in found)


def test_search_finds_inflections_and_keeps_text_as_text(two, ann):
    assert hits(ann, "search", q="volunteer serving") == ["storm-original-2", "storm-rewrite-2"]
    assert "<mark>Volunteers</mark>" in ann.page("search", q="volunteer")
    assert "<b>" not in ann.page("search", q="<b>soup")
    assert "at least one word" in ann.page("search", q="?!")
    assert hits(ann, "passage", two.first[0], q="library") == []


def test_a_proposed_pair_comes_first_and_gets_two_votes(two, lead, ann, ben):
    lead.rank(scope="cross-side")
    lead.select(count=3)
    assert "You proposed this pair" in ann.submit("passage", two.second[0], partner=two.first[0])
    assert "You proposed" not in ben.page("passage", two.second[0])
    Pair.objects.all().delete()
    lead.select(count=3)
    two.propose(ann, 3, 3)
    assert (
        ann.judge(["similar"]) == ben.judge(["similar"]) == [Pair.objects.aligned().get(origin="manual").pk]
    )


def test_the_reply_to_a_proposal_is_always_the_same(two, ann, ben, cat):
    replies = [two.propose(cat, 0, 0)]
    for person in (ann, ben):
        person.judge(["similar"])
        replies.append(two.propose(cat, 0, 0))
    assert {(reply.status_code, reply.content) for reply in replies} == {(204, b"")}
    assert Pair.objects.count() == 1


def test_proposals_that_make_no_sense_say_why(two, ann):
    for b, cause in (
        (two.first[0], "two different"),
        (Two("library").first[0], "topics"),
        (10**9, "no such"),
    ):
        assert cause in ann.call("api-proposed-pairs", a=two.first[0], b=b).json()["error"]["message"]
    two.submit(ann)
    assert "Reopen them" in two.propose(ann, 3, 3).text
    assert not Pair.objects.exists()
