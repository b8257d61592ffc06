"""The rules of the screen, through its API."""

import uuid
from datetime import timedelta
from itertools import combinations

import pytest
import time_machine
from django.utils import timezone

from annotation.candidates.screened import screened_pairs
from annotation.models import Annotator, Answer, Vote
from annotation.screening.phases import name_screeners, set_screening_aside, stop_screening
from common.errors import InputError
from tests.support.replay import replayed
from tests.support.screening import answer, held_tasks, pairs_in, screen_all, screening_of, send_answer

TEXTS = {
    "first.txt": "The storm closed the harbour.\n\nFerries stayed in port.\n\nBakers sold more bread.",
    "second.txt": "A storm shut the harbour on Monday.\n\nNo ferries sailed.",
    "third.txt": "Wind damaged the harbour wall.\n\nSchools opened late.",
}


@pytest.fixture
@replayed
def texts(project, lead):
    lead.upload(TEXTS)
    return project


def cross_document_pairs(project):
    segments = project.segments.filter(retired=False).order_by("pk")
    return [(a.pk, b.pk) for a, b in combinations(segments, 2) if a.document_id != b.document_id]


def segments_of(task):
    return [each["segment"] for each in task["candidates"]]


def queue_of(project):
    return sorted(project.pairs.values_list("a", "b"))


def test_all_pairs_are_shown_once_among_the_screeners_also_those_that_score_nothing(texts, lead, ann, ben):
    lead.rank("cosine")
    screening_of(texts)
    first = held_tasks(ann, 2)
    shown = pairs_in(screen_all(ben)) + pairs_in(first)
    assert texts.rankings.current().candidates < 16
    assert sorted(shown) == cross_document_pairs(texts)


def test_a_second_screening_takes_only_what_the_first_left(texts, lead, ann):
    lead.rank("cosine")
    screening_of(texts, best=2, order="best-first")
    best = screen_all(ann)
    lead.select(count=2)
    assert sorted(pairs_in(best)) == queue_of(texts)
    screening_of(texts)
    assert sorted(pairs_in(best + screen_all(ann))) == cross_document_pairs(texts)
    with pytest.raises(AssertionError, match="screened already"):
        screening_of(texts)


def test_kept_pairs_flow_into_the_queue_and_are_no_votes(texts, lead, ann, ben):
    screening_of(texts)
    task = held_tasks(ann)[0]
    answer(ann, task, segments_of(task)[:2])
    assert queue_of(texts) == sorted(pairs_in([task])[:2])
    assert not Vote.objects.exists()
    assert len(ben.batch()) == len(ann.batch()) == 2
    assert "ann" not in str(ben.reserve())
    screened = screened_pairs(texts)
    assert (len(screened), screened["kept"].sum()) == (len(task["candidates"]), 2)
    assert lead.agreement()["items"] == 0


def test_an_undo_takes_back_the_pairs_that_nobody_was_shown(texts, ann, ben):
    screening_of(texts)
    task = held_tasks(ann)[0]
    answer(ann, task, segments_of(task)[:3])
    shown = ben.batch(1)
    answer(ann, task, None)
    assert list(texts.pairs.values_list("pk", flat=True)) == shown
    assert not len(screened_pairs(texts))
    assert held_tasks(ann)[0]["id"] == task["id"]
    assert Answer.objects.count() == 2


def test_a_kept_pair_that_was_ranked_stays_when_the_rest_is_taken_out_and_after_an_undo(texts, lead, ann):
    lead.rank()
    lead.select(count=100)
    ranked = queue_of(texts)
    screening_of(texts)
    task = next(each for each in held_tasks(ann) if pairs_in([each])[0] in ranked)
    answer(ann, task, segments_of(task)[:1])
    lead.submit("withdraw")
    assert queue_of(texts) == pairs_in([task])[:1]
    answer(ann, task, None)
    assert queue_of(texts) == pairs_in([task])[:1]


def test_a_save_is_idempotent_and_the_highest_sequence_counts(texts, ann):
    screening_of(texts)
    task, same = held_tasks(ann)[0], {"uuid": str(uuid.uuid4()), "sequence": 9}
    one, other = segments_of(task)[:2]
    assert [send_answer(ann, task, [one], **same).status_code for _ in range(2)] == [201, 200]
    assert send_answer(ann, task, [other], **same).json()["error"]["code"] == "uuid_in_use"
    answer(ann, task, [other], sequence=3)
    assert queue_of(texts) == pairs_in([task])[:1]


def test_only_a_given_task_and_its_own_candidates_are_taken(texts, ann, ben):
    screening_of(texts)
    task = held_tasks(ann, 1)[0]
    assert send_answer(ben, task, []).status_code == 400
    assert send_answer(ann, task, [task["passage"]["segment"]]).status_code == 400
    assert not Answer.objects.exists()


def test_a_reservation_expires_and_a_late_answer_still_counts(texts, ann, ben):
    screening_of(texts)
    task = held_tasks(ann)[0]
    assert ben.call("api-screen").json()["empty"]["code"] == "held_by_others"
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        assert task["id"] in [each["id"] for each in screen_all(ben)]
        answer(ann, task, segments_of(task)[:1])
    assert queue_of(texts) == pairs_in([task])[:1]


def test_someone_who_leaves_gives_up_their_passages_at_once(texts, lead, ann, ben):
    screening_of(texts)
    held = held_tasks(ann)
    assert lead.client.delete(lead.url("api-member", ann.member.pk)).status_code == 204
    assert held_tasks(ben) == held


def test_the_overlap_goes_to_two_people_and_one_keep_is_enough(texts, ann, ben, cat):
    screening_of(texts, overlap_percent=50)
    first = screen_all(ann)
    second = screen_all(ben, lambda passage, candidate: True)
    assert len(second) == -(-len(first) // 2)
    assert not screen_all(cat)
    assert queue_of(texts) == sorted(pairs_in(second))


def test_only_the_named_screeners_are_asked_and_a_lead_can_name_others(texts, lead, ann, ben):
    screening = screening_of(texts, screeners=[Annotator.objects.of(ann.member).pk])
    assert not held_tasks(ben)
    held = held_tasks(ann)
    name_screeners(screening=screening, screeners=[Annotator.objects.of(ben.member).pk])
    assert (held_tasks(ben), held_tasks(ann)) == (held, [])
    with pytest.raises(InputError, match="Only members who judge"):
        name_screeners(screening=screening, screeners=[Annotator.objects.of(lead.member).pk])


def test_an_answer_is_final_once_its_author_has_opened_the_results(texts, ann):
    screening_of(texts)
    early, late = held_tasks(ann)[:2]
    answer(ann, early, [])
    ann.agreement()
    answer(ann, late, [])
    assert send_answer(ann, early, None).json()["error"]["code"] == "answer_is_final"
    answer(ann, late, None)


def test_a_stopped_screening_keeps_its_work_and_an_answer_on_its_way(texts, ann, ben):
    screening = screening_of(texts)
    task = held_tasks(ann, 1)[0]
    stop_screening(screening=screening)
    assert not held_tasks(ben)
    answer(ann, task, segments_of(task)[:1])
    screening_of(texts)
    assert sorted(pairs_in([task, *screen_all(ben)])) == cross_document_pairs(texts)


def test_work_that_is_set_aside_goes_to_others_and_can_be_restored(texts, ann, ben):
    screening_of(texts)
    done, author = screen_all(ann, lambda passage, candidate: True), Annotator.objects.of(ann.member)
    assert set_screening_aside(annotator=author) == len(done)
    assert (queue_of(texts), held_tasks(ann)) == ([], [])
    assert pairs_in(held_tasks(ben)) == pairs_in(done)
    set_screening_aside(annotator=author, undo=True)
    assert (queue_of(texts), held_tasks(ben)) == (cross_document_pairs(texts), [])


def test_a_resegmented_passage_is_not_shown_and_its_parts_are_screened_next(texts, lead, ann):
    screening_of(texts)
    task = held_tasks(ann)[0]
    gone = segments_of(task)[0]
    assert lead.call("api-recut", gone, action="split", at=[4]).status_code == 201
    answer(ann, task, [gone])
    assert not any(gone in pair for pair in queue_of(texts) + pairs_in(screen_all(ann)))
    screening_of(texts)
    screen_all(ann)
    assert screened_pairs(texts)[["a", "b"]].tolist() == cross_document_pairs(texts)


def test_an_archived_project_gives_no_task_and_takes_no_answer(texts, lead, ann):
    screening_of(texts)
    task = held_tasks(ann)[0]
    texts.archived_at = timezone.now()
    texts.save()
    assert ann.call("api-screen").json()["empty"]["code"] == "archived"
    assert send_answer(ann, task, segments_of(task)).status_code == 409
    assert not texts.pairs.exists()
