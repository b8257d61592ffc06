"""A submission against the queue's slots, blindness and finality."""

import random
from collections import Counter
from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from annotation.judging.history import own_votes
from annotation.models import Annotator, Assignment, Comparison, Finish, Pair, Vote
from corpora.models import Project, Segment
from tests.support.people import Person
from tests.support.rewrites import STORM_LINKS, Two
from tests.support.routes import undone

MORE = STORM_LINKS | {(3, 3): "similar"}


def code_of(response):
    return response.json()["error"]["code"]


def counted(two):
    """By a pair's places, each counted vote's label by its author."""
    votes = {}
    for a, b, name, label in Assignment.objects.voted().values_list(
        "pair__a", "pair__b", "annotator__name", "vote__label"
    ):
        if a in two.first:
            votes.setdefault(two.places(a, b), {})[name] = label
    return votes


def queue_pair(two, lead, a, b):
    assert two.propose(lead, a, b).status_code == 204
    return Pair.objects.get(a=two.first[a], b=two.second[b]).pk


def test_a_draft_is_saved_once_and_is_its_authors_alone(two, ann, ben):
    assert two.choose(ann, STORM_LINKS).json() == two.choose(ann, STORM_LINKS).json()
    assert two.links(ann) == STORM_LINKS
    assert (two.work(ben)["links"], two.work(ben)["decided"]) == ([], [])
    assert (Comparison.objects.count(), Pair.objects.count(), Vote.objects.count()) == (1, 0, 0)


def test_choices_that_are_no_links_are_refused_whole(two, ann):
    good = {"segment": two.second[0], "partners": [{"segment": two.first[0]}]}
    for partner in (
        {"segment": two.second[2]},
        {"segment": Two("library").first[0]},
        *({"segment": two.first[0], "label": label} for label in ("partial", "not", "")),
    ):
        assert (
            two.call(
                ann, "choices", choices=[good, {"segment": two.second[1], "partners": [partner]}]
            ).status_code
            == 400
        )
    assert code_of(two.call(ann, "choices", choices=[good], user=ann.user.pk + 1)) == "other_user"
    assert two.links(ann) == {}
    assert ann.get("api-comparison", two.documents[0], Two("library").documents[1]).status_code == 404


def test_submitting_takes_a_decision_on_every_passage_of_one_side_and_the_draft_last_seen(two, ann):
    assert code_of(two.call(ann, "finish", revision=0)) == "undecided"
    two.call(
        ann, "choices", choices=[{"segment": pk, "partners": []} for pk in two.first[1:] + two.second[1:]]
    )
    assert "1 passage has no decision" in two.call(ann, "finish", revision=1).text
    two.call(ann, "choices", choices=[{"segment": two.first[0], "partners": []}])
    assert code_of(two.call(ann, "finish", revision=1)) == "stale"
    assert [two.call(ann, "finish", revision=2).json()["state"] for _ in range(2)] == ["finished"] * 2
    assert Finish.objects.count() == 1
    assert code_of(two.choose(ann, MORE)) == "finished"


def test_two_submissions_give_each_linked_pair_both_votes(two, lead, ann, ben):
    two.submit(ann, MORE)
    assert (Pair.objects.count(), ben.batch()) == (0, [])
    two.submit(ben)
    both = {"ann": "similar", "ben": "similar"}
    assert counted(two) == dict.fromkeys(STORM_LINKS, both) | {(3, 3): {"ann": "similar", "ben": "not"}}
    assert set(Vote.objects.values_list("guidelines_version", flat=True)) == {1}
    (dispute,) = lead.get("api-results").json()["results"]
    assert dispute["b"]["text"] == "Do you need help? Call us!"


@pytest.mark.parametrize("role", ["annotator", "lead"])
def test_what_one_can_fetch_short_of_results_is_the_same_whatever_the_other_linked(
    two, project, lead, ann, role
):
    other = Person("other", project, role)
    Annotator.objects.of(other.member)
    lead.rank()
    queue_pair(two, lead, 1, 1)

    def fetched():
        overview = other.get("project").context
        return [
            [overview[name] for name in ("pairs", "complete", "outcomes", "own", "steps")],
            other.client.get("/").context["rows"],
            [other.get("api-status").json().get(name) for name in ("pairs", "complete")],
            two.work(other),
            other.get("api-votes").json(),
            own_votes(Annotator.objects.of(other.member)).count(),
            other.reserve(),
            two.call(other, "suggestions", segment=two.second[3]).json(),
            [hit["segment"] for hit in other.get("passage", two.second[0]).context["hits"]],
            [row["finishers"] for row in other.get("comparisons").context["rows"]],
        ]

    def world(links):
        with undone():
            two.submit(ann, links)
            before = fetched()
            two.submit(other, {(0, 0): "similar"})
            return before, fetched()

    assert world({}) == world(MORE)


def test_the_list_of_projects_counts_links_for_those_who_may_know_of_them(two, project, ann, ben):
    def listed(person):
        ((_project, progress, _side_by_side),) = person.client.get("/").context["rows"]
        return progress and (progress["complete"], progress["pairs"])

    watcher = Person("watcher", project, "lead", annotates=False)
    two.submit(ann, MORE), two.submit(ben), ann.agreement()
    assert [listed(person) for person in (ann, ben, watcher)] == [(4, 4), None, (4, 4)]


def test_submitting_fills_the_queues_slots_and_later_pairs_take_the_judgment(two, lead, ann, ben):
    held, waiting = queue_pair(two, lead, 0, 0), queue_pair(two, lead, 1, 0)
    assert ann.batch(1) == [held]
    two.submit(ann)
    assert counted(two) == {(0, 0): {"ann": "similar"}, (1, 0): {"ann": "not"}}
    lead.rank(scope="cross-side")
    lead.select(count=100)
    library = set(Pair.objects.filter(topic__name="library").values_list("pk", flat=True))
    assert library and set(ann.batch()) == library
    assert counted(two)[2, 1] == {"ann": "similar"}
    assert {held, waiting} < set(ben.batch())
    assert code_of(ann.send_vote(held, None)) == "judged_side_by_side"


def test_a_slot_that_comes_free_goes_to_the_one_who_submitted(two, lead, ann, ben, cat):
    pair = queue_pair(two, lead, 0, 0)
    ben.judge(["similar"])
    assert cat.batch() == [pair]
    two.submit(ann)
    assert Vote.objects.get(author__name="ann").standing == "surplus"
    Assignment.objects.reserved().update(expires_at=timezone.now() - timedelta(seconds=1))
    assert ben.batch() == []
    assert counted(two) == {(0, 0): {"ann": "similar", "ben": "similar"}}


def test_a_vote_in_the_queue_is_shown_and_changes_only_on_request(two, lead, ann):
    ann.vote(queue_pair(two, lead, 0, 0), "not", note="zebra")
    ann.vote(queue_pair(two, lead, 1, 1), "unsure")
    assert [(vote["label"], vote["final"]) for vote in two.work(ann)["votes"]] == [
        ("not", False),
        ("unsure", False),
    ]
    assert code_of(two.try_to_submit(ann, STORM_LINKS)) == "contradicts_votes"
    two.submit(ann, change_votes=True)
    assert counted(two) == {(0, 0): {"ann": "similar"}, (1, 1): {"ann": "unsure"}}
    assert Vote.objects.filter(note="zebra").exists()


def test_a_revision_from_a_page_older_than_the_submission_is_told_that_it_came_late(two, lead, ann):
    pair = queue_pair(two, lead, 0, 0)
    ann.vote(pair, "not")
    two.submit(ann, change_votes=True)
    assert "that vote stands" in ann.submit("revise-vote", pair, label="unsure", uuid=uuid4(), sequence=0)
    assert counted(two) == {(0, 0): {"ann": "similar"}}


def test_a_final_vote_in_the_queue_holds(two, lead, ann, ben):
    pair = queue_pair(two, lead, 0, 0)
    ann.vote(pair, "not"), ben.vote(pair, "similar"), ann.agreement()
    assert code_of(two.try_to_submit(ann, STORM_LINKS, change_votes=True)) == "vote_is_final"
    assert two.submit(ann, {(2, 1): "similar"})["state"] == "finished"


def test_a_reopened_submission_counts_until_the_next(two, ann, ben):
    two.submit(ann, MORE), two.submit(ben)
    assert two.call(ben, "reopen").json()["state"] == "reopened"
    two.choose(ben, {})
    assert (counted(two)[0, 0]["ben"], ben.batch()) == ("similar", [])
    two.submit(ben, {(3, 3): "similar", (1, 0): "similar"})
    outcomes = {two.places(pair.a_id, pair.b_id): pair.outcome for pair in Pair.objects.all()}
    assert outcomes == dict.fromkeys([*STORM_LINKS, (1, 0)], "disputed") | {(3, 3): "similar"}
    assert Finish.objects.count() == 3


@pytest.mark.parametrize("links", [{}, MORE])
def test_results_make_a_submission_final_once_they_cover_it(two, ann, ben, links):
    two.submit(ann, links), ann.agreement()
    assert two.work(ann)["state"] == "finished"
    two.submit(ben, {}), two.call(ann, "reopen"), two.choose(ann, STORM_LINKS)
    ann.get("api-links", *two.documents)
    assert code_of(two.try_to_submit(ann, STORM_LINKS)) == "finish_is_final"
    assert (two.work(ann)["state"], two.links(ann)) == ("final", links)
    assert two.call(ben, "reopen").status_code == 200


def test_changes_that_results_overtake_are_told_of_and_hold_nobody_up(two, ann, ben):
    def own_state():
        return ann.get("api-comparisons").json()["results"][0]["own"]

    two.submit(ann), two.submit(ben), two.call(ann, "reopen")
    assert "Your changes" not in ann.page("comparisons")
    two.choose(ann, {(2, 1): "similar", (2, 2): "similar", (3, 3): "similar"})
    assert "are not submitted" in ann.page("comparisons")
    here = ann.get("next-comparison").url
    assert (here, own_state()) == (ann.url("compare", *two.documents), "reopened")

    assert "became final before you submitted again" in ann.page("agreement")
    assert "Your changes" not in ben.page("agreement")
    assert (ann.get("next-comparison").url, own_state()) == (
        ann.url("compare", *Two("library").documents),
        "finished",
    )
    ann.page("compare", *two.documents)
    assert "Your changes" not in ann.page("agreement")
    late = {two.places(each["a"], each["b"]): each["label"] for each in two.work(ann)["unsubmitted"]}
    assert (late, two.links(ann)) == ({(0, 0): "not", (3, 3): "similar"}, STORM_LINKS)


def test_a_verdict_makes_both_submissions_final(two, lead, ann, ben):
    two.submit(ann, MORE), two.submit(ben)
    lead.decide(Pair.objects.disputed().get().pk, "not")
    assert [code_of(two.call(person, "reopen")) for person in (ann, ben)] == ["finish_is_final"] * 2


def test_a_third_submission_is_surplus(two, lead, ann, ben, cat):
    two.submit(ann), two.submit(ben)
    before = lead.agreement()
    assert two.work(cat)["surplus"] and not two.work(ben)["surplus"]
    two.submit(cat, MORE)
    assert lead.agreement() == before
    assert Counter(Vote.objects.filter(author__name="cat").values_list("standing", flat=True)) == {
        "surplus": 3
    }


def test_a_segment_cut_later_was_not_judged(two, project, lead, ann):
    two.submit(ann)
    new = Segment.objects.create(
        project=project, document_id=two.documents[1], name="new", start=0, end=1, content_words=0, text="A"
    )
    assert ann.call("api-proposed-pairs", a=two.first[0], b=new.pk).status_code == 204
    assert len(ann.batch()) == 1


def test_people_are_sent_where_they_are_needed(two, ann, ben, cat):
    def next_for(person):
        return person.get("next-comparison").url

    storm, library = (ann.url("compare", *each.documents) for each in (two, Two("library")))
    Two("library").submit(ann, {})
    assert (next_for(ann), next_for(ben)) == (storm, library)
    assert "1 to compare" in ben.page("project") and "to compare" not in ann.page("project")
    Two("library").choose(ben, {})
    assert (next_for(ben), next_for(cat)) == (library, storm)
    two.submit(cat)
    # Ben may never come back.
    assert next_for(cat) == library
    two.submit(ann)
    assert next_for(ann) == ann.url("comparisons")


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_queue_and_view_gives_each_pair_two_votes_of_different_people(
    two, lead, ann, ben, cat, seed
):
    chance, people = random.Random(seed), [ann, ben, cat]
    moves = [
        (move, person) for person in people for move in ("propose", "propose", "reserve", "vote", "submit")
    ]
    for move, person in chance.sample(moves, len(moves)):
        if move == "propose":
            two.propose(lead, chance.randrange(4), chance.randrange(4))
        elif move == "submit":
            two.submit(person, dict(chance.sample(sorted(MORE.items()), 2)), change_votes=True)
            assert person.batch() == []
        else:
            for pair in person.batch(2)[: move == "vote"]:
                person.vote(pair, chance.choice(["similar", "not"]))
    assert not Pair.objects.open().exists()
    assert {len(votes) for votes in counted(two).values()} == {2}
    for pair in Pair.objects.all():
        labels = set(counted(two)[two.places(pair.a_id, pair.b_id)].values())
        assert pair.outcome == (labels.pop() if len(labels) == 1 else "disputed")


def test_deleting_a_document_states_that_submitted_work_goes(two, project, lead, ann, ben):
    two.submit(ann)
    lead.submit("delete-document", two.documents[0], judgments=0)
    assert Comparison.objects.exists()
    assert "comparisons: 1" in lead.client.delete(lead.url("api-document", two.documents[0])).text
    two.submit(ben)
    lead.submit("delete-project", judgments=8)
    assert not (Project.objects.exists() or Finish.objects.exists())
