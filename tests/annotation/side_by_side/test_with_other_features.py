"""Side by side, where it meets imports, setting aside and a change of rule."""

import json
from importlib import import_module

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Pair
from corpora.models import Segment
from jobs.running import run_ready_jobs
from tests.support.judged import annotator_of
from tests.support.people import Person
from tests.support.rewrites import STORM_LINKS


def import_first_link(two, lead, kind, columns, cells, settle):
    a, b = (Segment.objects.get(pk=pk).name for pk in (two.first[0], two.second[0]))
    file = SimpleUploadedFile("earlier.csv", f"a,b,{columns}\n{a},{b},{cells}\n".encode())
    body = {"kind": kind, "file": file, "preview": "false", "options": json.dumps({"settle": settle})}
    lead.client.post(lead.url("api-imports"), body)
    run_ready_jobs()
    return Pair.objects.get().pk


def outcomes(two):
    return {two.places(pair.a_id, pair.b_id): pair.outcome for pair in Pair.objects.all()}


def test_hidden_gold_makes_no_vote_final(two, lead, ann):
    ann.vote(import_first_link(two, lead, "gold", "label", "yes", "afresh"), "not")
    assert [vote["final"] for vote in two.work(ann)["votes"]] == [False]
    assert two.submit(ann, change_votes=True)["state"] == "finished"


def test_a_surplus_link_leaves_imported_votes_as_they_are(two, lead, ann):
    import_first_link(two, lead, "votes", "Eve,Joe", "yes,yes", "as-they-are")
    two.submit(ann)
    assert Pair.objects.values_list("outcome", "settled_by").get() == ("similar", "imported")


def test_the_upgrade_restores_an_outcome_that_a_surplus_link_had_spoilt(two, lead):
    import_first_link(two, lead, "votes", "Eve,Joe", "yes,yes", "as-they-are")
    Pair.objects.update(outcome="disputed", settled_by="")
    import_module("annotation.migrations.0012_restore_imported_outcomes").restore(apps, None)
    assert Pair.objects.values_list("outcome", "settled_by").get() == ("similar", "imported")


def test_a_lone_submissions_links_count_once_one_vote_is_enough(two, lead, ann):
    two.submit(ann)
    lead.call("api-votes-needed", votes=1)
    assert outcomes(two) == STORM_LINKS


def test_a_third_submissions_links_count_once_another_is_set_aside(two, lead, ann, ben, cat):
    two.submit(ann), two.submit(ben), two.submit(cat, STORM_LINKS | {(3, 3): "similar"})
    assert lead.call("api-set-aside", annotator_of(ben).pk, votes=3, reason="A trial").status_code == 201
    assert outcomes(two) == STORM_LINKS | {(3, 3): "disputed"}


def test_a_submission_set_aside_says_so_and_keeps_nobody_away(two, lead, ann, ben, cat):
    two.submit(ann), two.submit(ben)
    assert lead.call("api-set-aside", annotator_of(ben).pk, votes=3, reason="A trial").status_code == 201
    assert cat.get("next-comparison").url == cat.url("compare", *two.documents)
    told = ["set your submission aside" in person.page("compare", *two.documents) for person in (ann, ben)]
    assert told == [False, True]


def test_the_datasheet_tells_links_from_other_pairs_added_by_hand(two, lead, ann, ben):
    two.submit(ann), two.submit(ben)
    assert b"Of those added by hand, 3 came from links made side by side." in lead.archive()["DATASHEET.md"]


def test_whoever_saw_two_documents_in_the_results_cannot_replace_a_submission(two, lead, ann, ben, cat):
    two.submit(ann), two.submit(ben), cat.agreement()
    lead.call("api-set-aside", annotator_of(ben).pk, votes=3, reason="A trial")
    assert two.choose(cat, STORM_LINKS).json()["error"]["code"] == "links_seen"
    assert cat.get("next-comparison").url != cat.url("compare", *two.documents)
    assert two.submit(Person("dan", lead.project, "annotator"))["surplus"] is False
