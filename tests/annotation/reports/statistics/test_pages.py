import re
from collections import Counter

import pytest

from annotation.core.slots import apply_submission
from annotation.models import Pair
from tests.support.judged import annotator_of, give, pair_of
from tests.support.people import Person
from tests.support.sample import reports

FIGURES = ["api-trends", "api-habits", "api-ties", "api-contradictions", "api-quick-votes"]
PAGES = [
    "project",
    "trends",
    "annotators",
    "document-map",
    "contradictions",
    "quick-votes",
    "pairs",
    "topics",
]


def in_order(project):
    return list(project.pairs.order_by("-score", "pk").values_list("pk", flat=True))


def vote_on(pair_ids, labels, took=5000):
    """`labels` has a row for each person."""
    for person, row in labels.items():
        for pk, label in zip(pair_ids, row, strict=False):
            give(person, pk, {"s": "similar", "n": "not", "u": "unsure"}[label], took)


def test_every_page_of_an_empty_project_says_what_comes_next(project, lead):
    for name in PAGES[1:]:
        assert 'class="empty"' in lead.page(name), name


def test_trends_have_each_blocks_kappa_by_time_and_by_score(queued, lead, ann, ben):
    lead.select(count=20)
    # The better half, judged first: the table 10 0 / 0 15. The other: 5 5 / 5 10, so (0.6 - 0.52) / 0.48.
    labels = {
        ann: "s" * 10 + "n" * 15 + "s" * 10 + "n" * 15,
        ben: "s" * 10 + "n" * 15 + "sssssnnnnnsssss" + "n" * 10,
    }
    vote_on(in_order(queued), labels)
    found = lead.get("trends").context["trends"]
    assert [block.agreement for block in found.over_time] == pytest.approx([1, 1 / 6])
    low, high = found.by_score["svsm"]
    assert (low.agreement, low.positive, low.positive_agreement) == pytest.approx((1 / 6, 0.6, 0.5))
    assert low.end <= high.start and (high.agreement, high.positive) == (1, 0.4)


def test_habits_set_each_person_beside_the_others_on_the_same_pairs(queued, lead, ann, ben):
    vote_on(in_order(queued), {ann: "ssnusss"}, took=8000)
    vote_on(in_order(queued), {ben: "snnn"}, took=2000)
    one, other = (row[0] for row in lead.get("annotators").context["rows"])
    assert (one.votes, one.seconds, one.positive, one.unsure, one.others_positive) == (4, 8, 0.5, 0.25, 0.25)
    assert (other.seconds, other.positive, other.same_label) == (2, 0.25, 0.5)


def test_the_map_counts_alignments_between_documents_and_links_to_them(queued, lead, ann, ben):
    vote_on(in_order(queued), dict.fromkeys((ann, ben), "ssnssnsnssss"))
    expected = Counter(queued.pairs.aligned().values_list("a__document", "b__document"))
    ties = [row[0] for row in lead.get("document-map").context["rows"]]
    assert {(tie.one, tie.other): tie.alignments for tie in ties if tie.alignments} == expected
    assert sum(tie.judged for tie in ties) == 12
    for (one, other), count in expected.items():
        assert (
            lead.get("api-pairs", document=other, other_document=one, state="aligned").json()["count"]
            == count
        )
    assert lead.get("api-pairs", document=ties[0].one, other_document=ties[0].one).json()["count"] == 0


def test_a_contradiction_is_shown_until_it_is_settled(project, lead, ann, ben):
    lead.upload(reports(4))
    a, b, c, d = (document.segments.earliest("pk") for document in project.documents.order_by("pk"))
    ab, bc, ac, bd, ad, cd = (pair_of(*ends) for ends in ((a, b), (b, c), (a, c), (b, d), (a, d), (c, d)))
    # A and D are only disputed, and C and D have one vote.
    vote_on([ab, bc, ac, bd, ad, cd], {ann: "ssnsnn", ben: "ssnss"})
    assert lead.get("project").context["checks"] == {"contradictions": 1, "quick": 0}
    response = lead.get("contradictions")
    assert [list(passages.values()) for _each, passages in response.context["rows"]] == [[a, b, c]]
    assert [int(pk) for pk in re.findall(r"pair=(\d+)", response.text)] == [ac, ab, bc]
    lead.decide(ac, "not")
    assert "Rejected by a verdict" in lead.page("contradictions")
    lead.decide(ac, "similar")
    assert "No contradictions" in lead.page("contradictions")


def test_a_vote_is_too_quick_by_the_length_of_the_shorter_passage(project, lead, ann, ben):
    lead.upload({"a.txt": f"Short one.\n\n{'m' * 100}\n\n{'l' * 900}", "b.txt": "x" * 1000 + "\n\nOpen."})
    short, medium, long, other, spare = project.segments.order_by("document__name", "start")
    for segment, limit in ((short, 400), (medium, 1000), (long, 2000)):
        give(ann, pair_of(segment, other), "not", limit - 1)
        give(ben, pair_of(segment, other), "not", limit)
    give(ben, pair_of(long, spare), "similar", 1)
    rows = lead.get("quick-votes").context["rows"]
    assert [row["slot"].vote.duration_ms for row in rows] == [399, 999, 1999]
    assert [row["duration_ms"] for row in lead.get("api-quick-votes").json()["results"]] == [399, 999, 1999]


def test_the_table_filters_searches_and_sorts(queued, lead, ann, ben):
    best = in_order(queued)
    vote_on(best, {ann: "ssnn", ben: "snn"})

    def ids(**query):
        return [row["id"] for row in lead.get("api-pairs", **query).json()["results"]]

    assert (ids(state="aligned"), ids(state="disputed"), ids(state="not")) == (
        [best[0]],
        [best[1]],
        [best[2]],
    )
    assert set(ids(state="open")) == set(best[3:])
    assert set(ids(annotator=annotator_of(ann).pk)) == set(best[:3])
    scores = dict(queued.pairs.values_list("pk", "score"))
    assert [scores[pk] for pk in ids(order="lowest")] == sorted(scores.values())
    assert set(ids(min_score=scores[best[9]])) == {pk for pk in best if scores[pk] >= scores[best[9]]}
    with_word = {
        pair.pk
        for pair in queued.pairs.all()
        if re.search(r"\bferr(y|ies)", pair.a.text + " " + pair.b.text, re.I)
    }
    assert set(ids(q="Ferries")) == with_word != set()
    assert lead.get("api-pairs", min_score="high").status_code == 400
    assert "Enter a number" in lead.page("pairs", min_score="high")


@pytest.fixture
def judging_lead(queued, ann):
    """Knows the first two pairs' votes. The third is complete since, and the fourth has Ann's vote."""
    person, best = Person("both", queued, "lead"), in_order(queued)
    vote_on(best[:2], {ann: "sn", person: "sn"})
    person.submit("catch-up")
    vote_on(best[2:], {ann: "ss", person: "s"})
    return person


def test_no_page_makes_a_vote_final(queued, judging_lead, ann):
    for name in [*PAGES, "api-status", "api-pairs", *FIGURES]:
        judging_lead.page(name)
    judging_lead.page("set-aside", annotator_of(ann).pk)
    assert "The labels of 1 newly completed pair" in judging_lead.page("trends")
    assert judging_lead.send_vote(in_order(queued)[2], "not").status_code == 201
    judging_lead.submit("catch-up", next="//elsewhere.example")
    assert judging_lead.send_vote(in_order(queued)[2], "similar").status_code == 409


def test_nothing_shown_to_a_lead_who_judges_depends_on_what_is_hidden(queued, judging_lead, lead):
    queries = [{}, {"origin": "audit"}, {"origin": "ranked"}, {"min_score": 0.5}, {"max_score": 0.5}]
    queries += [{"order": order} for order in ("highest", "lowest", "latest")]
    queries += [{"state": state} for state in ("open", "aligned", "not")] + [{"settled_by": "votes"}]

    def everything(person):
        pages = [person.page(name) for name in [*PAGES[1:], *FIGURES]]
        tables = [person.get("api-pairs", **query).json() for query in queries]
        return [re.sub(r'name="(csrfmiddlewaretoken|once)" value="\w+"', "", page) for page in pages], tables

    before, unblinded = everything(judging_lead), lead.get("api-pairs").json()
    assert sum(row["score"] is not None for row in before[1][0]["results"]) == 2
    for place, pk in enumerate(in_order(queued)[2:]):
        Pair.objects.filter(pk=pk).update(score=place / 28, origin="audit", position=-place, rank=-place)
    unseen = queued.pairs.complete().latest("completed_at")
    Pair.objects.filter(pk=unseen.pk).update(outcome="not", ballot=unseen.ballot.replace("similar", "not"))
    assert everything(judging_lead) == before
    assert lead.get("api-pairs").json() != unblinded


def test_an_open_pair_judged_side_by_side_is_listed_only_to_a_lead_who_does_not_judge(queued, lead, ann):
    both, pair = Person("both", queued, "lead"), queued.pairs.earliest("position")
    comparison = queued.comparisons.create(annotator=annotator_of(ann), a=pair.a.document, b=pair.b.document)
    submission = comparison.finishes.create(last_segment=pair.b_id, stored_links=[[*pair.ends, "similar"]])
    apply_submission(submission, [pair])
    assert [person.get("api-pairs").json()["count"] for person in (lead, both)] == [30, 29]
