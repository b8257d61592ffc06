from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import Answer, ReviewedGroup, TaskSlot
from tests.support.automatic import make_version
from tests.support.judged import annotator_of
from tests.support.people import Person
from tests.support.reviewing import (
    LINKS,
    USUAL,
    align,
    answer,
    answer_all,
    begin,
    code_of,
    decide,
    edit,
    ends,
    fetch,
    figures,
    group_of,
    progress,
    results,
    send,
    start,
    upload,
)


def pair_at(project, *link):
    a, b = sorted(each.pk for each in ends(project, *link))
    return project.pairs.filter(a=a, b=b).first()


def sources(person):
    return [each["a"]["text"][:9] for each in fetch(person)["groups"]]


def test_a_group_comes_whole_with_its_context_and_proposals(reviewed, ann):
    group = group_of(ann, "tempest")
    assert (group["type"], group["made_by"]) == ("1:n", "verified")
    assert group["b"]["text"] == "The storm 🌊 broke the sea wall. The harbour was closed."
    assert (group["b"]["starts"], group["b"]["before"]) == ([0, 32], [])
    assert group["b"]["after"] == ["The mayor promised money.", "Nobody was hurt."]
    assert {"label": "", **group["proposals"][1]} == edit(group, "", "demolished", "broke")


def test_each_group_gets_its_reviewers_and_nobody_sees_an_open_answer(reviewed, lead, ann, ben, cat):
    groups = fetch(ann)["groups"]
    answer(ann, groups[0], note="planted")
    assert len(fetch(ben)["held"]) == 5
    assert fetch(cat)["empty"]["code"] == "held_by_others"
    for name in ("api-review-results", "api-review-figures", "api-review-answers", "api-screening-notes"):
        assert b"planted" not in ben.get(name).content + lead.get(name).content
    TaskSlot.objects.filter(annotator__name="ben").update(expires_at=timezone.now() - timedelta(seconds=1))
    assert len(answer_all(cat)) == 5
    assert [each["note"] for each in results(ann)[0]["answers"]] == ["planted", ""]
    assert results(ben) == []


def test_a_save_is_idempotent_and_the_latest_counts(reviewed, ann):
    group = group_of(ann, "blaze")
    twice = edit(group, "swap", "blaze", "fire")
    first = send(ann, group, USUAL | {"edits": [twice, twice]}, sequence=7).json()
    assert first["values"]["edits"] == [twice]
    assert send(ann, group, first["values"], sequence=7, uuid=first["uuid"]).status_code == 200
    assert code_of(send(ann, group, USUAL, sequence=7, uuid=first["uuid"])) == "uuid_in_use"
    assert send(ann, group, None, sequence=6).status_code == 201
    assert [each["values"] for each in ann.get("api-review-answers").json()["results"]] == [first["values"]]
    assert send(ann, group, USUAL | {"meaning": 9}, sequence=8).status_code == 400
    assert fetch(ann)["progress"] == {"done": 1, "left": 4}


def test_an_answer_is_final_only_once_the_others_could_be_known(reviewed, ann, ben):
    group = group_of(ann, "blaze")
    answer(ann, group)
    answer(ben, group_of(ben, "blaze"))
    ann.agreement()
    answer(ann, group, meaning=2)
    figures(ann)
    assert code_of(send(ann, group, None)) == "answer_is_final"
    assert send(ben, group, None).status_code == 201
    assert code_of(send(ann, group, None)) == "answer_is_final"


def test_whoever_has_seen_the_answers_is_not_asked_when_the_group_opens_again(reviewed, ann, ben, cat):
    group = group_of(ann, "blaze")
    answer(ann, group)
    answer(ben, group_of(ben, "blaze"))
    figures(cat)
    send(ben, group, None)
    TaskSlot.objects.update(expires_at=timezone.now())
    assert "A blaze c" not in sources(cat)
    assert "A blaze c" in sources(ben)


def test_reviewing_makes_the_votes_on_complete_pairs_final(reviewed, ann):
    fetch(ann)
    assert code_of(ann.send_vote(pair_at(reviewed, *LINKS[0]).pk, "not")) == "vote_is_final"


def test_the_review_and_the_screening_keep_apart(reviewed, ann):
    group = group_of(ann, "blaze")
    answer(ann, group)
    assert ann.call("api-screen").json()["progress"]["done"]["passages"] == 0
    assert ann.get("api-answers").json()["count"] == 0
    body = {"task": group["id"], "uuid": "0" * 32, "sequence": 10**9, "kept": []}
    assert ann.call("api-answers", **body).status_code == 400


def test_differences_are_disputes_and_ratings_are_averaged(reviewed, lead, ann, ben, cat):
    group = group_of(ann, "blaze")
    swap = edit(group, "swap", "blaze", "fire")
    answer(ann, group, edits=[swap], meaning=2)
    answer(ben, group_of(ben, "blaze"), edits=[swap | {"label": "other"}], tone="formal", meaning=5)
    (found,) = results(lead, show="disputed")
    assert (found["differing"], found["settled"]) == (["edits", "tone"], {"faults": [], "meaning": 3.5})
    before = figures(lead)["questions"]["tone"]["labels"]
    assert "“Edits”: It needs an answer" in decide(lead, group, tone="plain").text
    assert "averaged" in decide(lead, group, tone="plain", edits=[], meaning=3).text
    assert decide(ann, group, tone="plain", edits=[]).status_code == 403
    assert code_of(decide(cat, group, "joint", tone="plain", edits=[])) == "not_complete"
    joint = decide(ann, group, "joint", tone="plain", edits=[]).json()
    assert code_of(send(ben, group, None)) == "answer_is_final"
    ruling = decide(lead, group, tone="formal", edits=[swap]).json()
    assert decide(lead, group, tone="formal", edits=[swap]).json() == ruling
    assert code_of(decide(ben, group, "joint", tone="plain", edits=[])) == "decided_by_lead"
    assert code_of(ann.call("api-undo-group-verdict", joint["id"])) == "verdict_replaced"
    assert results(lead, show="decided")[0]["settled"] == {
        "edits": [swap],
        "tone": "formal",
        "faults": [],
        "meaning": 3.5,
    }
    assert figures(lead)["questions"]["tone"]["labels"] == before
    lead.call("api-undo-group-verdict", ruling["id"])
    assert results(lead)[0]["settled"]["tone"] == "plain"
    ann.call("api-undo-group-verdict", joint["id"])
    assert figures(lead)["disputed"] == 1


def test_a_group_whose_links_change_keeps_its_answers_and_is_asked_again(reviewed, lead, ann, ben):
    answer_all(ann), answer_all(ben)
    verdict = lead.decide(pair_at(reviewed, "storm", 0, 1).pk, "not").json()
    assert (progress(lead)["outdated"], figures(lead)["groups"]) == (1, 4)
    (again,) = fetch(ann)["groups"]
    assert again["b"]["text"] == "The storm 🌊 broke the sea wall."
    lead.call("api-undo-verdict", verdict["id"])
    assert (progress(lead)["outdated"], figures(lead)["groups"], fetch(ben)["held"]) == (0, 5, [])
    # It was on its way.
    answer(ann, again)
    assert (progress(lead)["outdated"], Answer.objects.count()) == (1, 11)


def test_new_and_resegmented_groups_are_followed(aligned, lead, ann, ben):
    begin(lead, reviewers=1)
    answer_all(ann)
    align([ann, ben], [("fire", 1, 0)])
    assert [each["type"] for each in fetch(ann)["groups"]] == ["n:m"]
    lead.call("api-recut", ends(aligned, "storm", 0, 1)[1].pk, action="exclude")
    assert sorted(each["type"] for each in fetch(ann)["groups"]) == ["1:1", "n:m"]
    assert progress(lead)["outdated"] == 3


def test_a_wrong_group_disputes_its_links_until_they_are_decided(reviewed, lead, ann, ben):
    group = group_of(ann, "tempest")
    links = [pair_at(reviewed, "storm", 0, place).pk for place in (0, 1)]
    lead.decide(links[0], "similar")
    kappa = lead.agreement()
    send(ann, group, None, wrong=True, note="Two things.")
    disputed = lead.get("api-results", show="disputed").json()["results"]
    assert {each["id"] for each in disputed} == set(links)
    assert disputed[0]["objections"] == [{"annotator": "ann", "note": "Two things."}]
    assert (lead.agreement(), progress(lead)["in_question"]) == (kappa, 2)
    assert code_of(ann.decide(links[0], "not", "joint")) == "decided_by_lead"
    lead.decide(links[0], "similar")
    assert "The tempe" not in sources(ben)
    verdict = lead.decide(links[1], "similar").json()
    assert group_of(ann, "tempest")["id"] == group_of(ben, "tempest")["id"] == group["id"]
    lead.call("api-undo-verdict", verdict["id"])
    assert reviewed.pairs.disputed().get().pk == links[1]


@pytest.mark.parametrize("way", ["undo", "answer", "set aside"])
def test_an_objection_goes_with_its_answer(reviewed, lead, ann, ben, way):
    group = group_of(ann, "blaze")
    send(ann, group, None, wrong=True)
    assert "A blaze c" not in sources(ben)
    if way == "set aside":
        lead.call("api-review-aside", annotator_of(ann).pk)
    else:
        send(ann, group, USUAL if way == "answer" else None)
    assert pair_at(reviewed, "fire", 0, 0).settled_by == "votes"
    assert "A blaze c" in sources(ben)


def test_automatic_groups_need_the_warning_and_a_wrong_one_is_queued(project, lead, ann, ben):
    upload(lead)
    align([ann, ben], LINKS[:1])
    make_version(project, {tuple(each.pk for each in ends(project, *link)): 0.9 for link in LINKS[1:5]})
    assert begin(lead, groups="automatic")["groups"] == 4
    assert fetch(ann)["empty"]["code"] == "predictions_unopened"
    assert {each["made_by"] for each in fetch(ann, confirm=True)["groups"]} == {"automatic"}
    assert annotator_of(ann).opened_predictions.count() == 2
    send(ann, group_of(ann, "tempest"), None, wrong=True)
    assert [pair_at(project, *link).outcome for link in LINKS[:2]] == ["disputed", ""]
    blaze = group_of(ann, "blaze")
    send(ann, blaze, None, wrong=True)
    assert sorted(each["a"]["text"][:5] for each in fetch(ben, confirm=True)["groups"]) == ["Nobod", "The m"]
    for person in (ann, ben):
        person.vote(pair_at(project, "fire", 0, 0).pk, "similar")
    assert group_of(ann, "blaze") | {"sequence": 0} == blaze | {"made_by": "verified"}
    answer(ann, group_of(ann, "mayor"))
    make_version(project, {tuple(each.pk for each in ends(project, *LINKS[5])): 0.9})
    assert "The mayor" not in sources(ben)
    assert progress(lead)["outdated"] == 1


def test_a_sample_is_random_grows_and_shrinks(aligned, lead, ann):
    def sampled():
        return set(ReviewedGroup.objects.filter(in_sample=True).values_list("task__passage", flat=True))

    begin(lead, sample=2)
    first = sampled()
    assert (start(lead, sample=4)["groups"], first < sampled()) == (4, True)
    assert (start(lead, sample=2)["groups"], sampled()) == (2, first)
    seen = set()
    while len(seen) < 5:
        start(lead)
        start(lead, sample=3)
        seen |= sampled()
    assert (len(fetch(ann)["held"]), aligned.review.chosen_from) == (3, 5)


def test_a_sampled_group_that_changes_stays_in_the_sample(aligned, lead, ann, ben):
    begin(lead, sample=5)
    lead.decide(pair_at(aligned, "storm", 0, 1).pk, "not")
    align([ann, ben], [("storm", 1, 1)])
    assert progress(lead)["groups"] == ReviewedGroup.objects.up_to_date().filter(in_sample=True).count() == 5


def test_more_reviewers_reopen_only_what_someone_can_still_be_asked(aligned, lead, ann, ben):
    begin(lead, reviewers=1)
    answer(ann, group_of(ann, "blaze"))
    figures(ben)
    answer(ann, group_of(ann, "cause"))
    assert start(lead, reviewers=2)["complete"] == 1
    assert len(fetch(ben)["held"]) == 4
    assert start(lead, reviewers=1)["complete"] == 2


def test_someone_who_leaves_frees_their_groups_and_keeps_their_answers(reviewed, lead, ann, ben, cat):
    answer(ann, group_of(ann, "blaze"))
    answer_all(ben)
    lead.client.delete(lead.url("api-member", ann.member.pk))
    assert len(answer_all(cat)) == 4
    assert figures(lead)["groups"] == 5
    assert lead.call("api-review-aside", annotator_of(cat).pk).json() == {"answers": 4}
    assert (progress(lead)["complete"], progress(lead)["is_stuck"]) == (1, True)
    assert "Let them count again" in lead.page("review")
    lead.submit("review-aside", annotator_of(cat).pk, undo="true")
    assert figures(lead)["groups"] == 5


def test_topics_stopping_and_archiving_hold_in_the_review(reviewed, lead, ann, ben):
    fire = reviewed.topics.get(name="fire").pk
    lead.call("api-topic-plan", give=[{"topic": fire, "annotators": [annotator_of(ben).pk]}])
    groups = fetch(ann)["groups"]
    assert len(groups) == 3
    lead.submit("stop-review")
    assert fetch(ann)["empty"]["code"] == "stopped"
    answer(ann, groups[0])
    lead.submit("review", groups="verified", reviewers=2)
    lead.client.patch(lead.url("api-project"), {"archived": True}, content_type="application/json")
    assert (fetch(ben)["empty"]["code"], code_of(send(ann, groups[1], USUAL))) == ("archived", "archived")


def test_the_overview_leads_through_the_review(reviewed, lead, ann, ben):
    assert "Review groups" in ann.page("project")
    answer_all(ann), answer_all(ben, tone="formal")
    assert "See what was found" in ann.page("project")
    assert "Settle the groups" in lead.page("project")
    assert "5 groups are disputed" in ann.page("review-figures")
    assert "Settle the groups" in ann.page("project")


def test_a_project_file_shows_open_answers_so_its_taker_is_not_asked_them(reviewed, ann):
    both = Person("both", reviewed, "lead")
    answer(ann, group_of(ann, "blaze"))
    assert both.call("api-project-file", confirmed=True).status_code == 200
    assert "A blaze c" not in sources(both)


def test_a_sample_drawn_midway_is_told_apart_from_what_was_begun(reviewed, lead, ann, ben):
    for person in (ann, ben):
        answer_all(person)
    found = start(lead, sample=2)
    assert [found[name] for name in ("groups", "complete", "in_sample", "complete_in_sample")] == [5, 5, 2, 2]
    assert "Complete in the sample: 2 of 2." in lead.page("review")
    assert "From the random sample: 2. The others" in lead.page("review-figures")


def test_copies_are_left_out_whoever_linked_them(project, lead, ann, ben):
    upload(
        lead,
        {
            "old/a.txt": ["We all need energy.", "It is costly."],
            "new/a.txt": ["We all need energy.", "It costs much."],
        },
    )
    align([ann, ben], [("a", 0, 0), ("a", 1, 1)])
    begin(lead)
    assert [each["a"]["text"] for each in fetch(ann)["groups"]] == ["It is costly."]
