"""Screening as a lead runs it, and with the project's other features."""

import pytest

from annotation.candidates.screened import screened_pairs
from annotation.models import Annotator, Answer, Task
from annotation.team.resegmenting.changes import exclude_segment
from tests.annotation.screening.test_answers import TEXTS, segments_of
from tests.support.people import Person
from tests.support.replay import replayed
from tests.support.sample import reports
from tests.support.screening import answer, held_tasks, pairs_in, screen_all, screening_of
from tests.support.transfer import bring_in, take

FORM = {"question": "<b>Any</b> word?", "order": "reading", "overlap_percent": 0, "min_words": 0}


@pytest.fixture
@replayed
def texts(project, lead):
    lead.upload(TEXTS)
    return project


def has(word):
    return lambda passage, candidate: word in passage["text"] and word in candidate["text"]


def figures(lead):
    return lead.get("api-screening-figures").json()


def test_a_lead_sees_the_cost_starts_without_a_ranking_and_follows_it_to_the_end(texts, lead, ann, ben):
    assert "16 pairs are not screened. All of them would take about 48 s." in lead.page("screening")
    page = lead.submit("screening", **FORM, scope="all")
    assert "0 of its 21 pairs are screened" in page
    assert "&lt;b&gt;Any&lt;/b&gt; word?" in page
    assert "Pairs are being screened." in lead.page("project")
    assert "6 passages are waiting for you to read." in ann.page("project")
    assert lead.call("api-screenings").json()["error"]["code"] == "screening_under_way"
    screen_all(ann, has("harbour"), duration_ms=2000)
    found = figures(lead)
    assert (found["screened"], found["kept"], found["screened_out"], found["seconds"]) == (21, 3, 18, 12)
    assert found["covers_all"]
    assert "All pairs are screened" in lead.page("screening")
    assert "3 pairs are waiting for you." in ben.page("project")
    lead.upload({"fourth.txt": "The harbour is open again."})
    assert (figures(lead)["covers_all"], figures(lead)["unscreened"]) == (False, 7)


def test_a_refused_form_keeps_its_question(texts, lead, ann):
    alone = {"screeners": Annotator.objects.of(ann.member).pk, "overlap_percent": 10}
    page = lead.submit("screening", **FORM | alone, scope="all")
    assert "An overlap takes two screeners." in page
    assert "Any&lt;/b&gt; word?" in page


def test_too_many_pairs_are_refused_and_the_best_of_them_are_not(texts, lead, monkeypatch):
    monkeypatch.setattr("annotation.screening.listing.MAX_PAIRS", 10)
    assert "These are 21 pairs, and a screening takes up to 10." in lead.submit(
        "screening", **FORM, scope="all"
    )
    assert "0 of its 10 pairs" in lead.submit("screening", **FORM, scope="all", best=10)


def test_the_overlaps_kappa_is_cohens(texts, lead, ann, ben):
    screening_of(texts, overlap_percent=100)
    screen_all(ann, has("harbour"))
    screen_all(ben, lambda passage, each: has("storm")(passage, each) or has("erries")(passage, each))
    overlap = figures(lead)["overlap"]
    assert [overlap[name] for name in ("pairs", "both_kept", "only_first_kept", "only_second_kept")] == [
        16,
        1,
        2,
        1,
    ]
    chance = (3 * 2 + 13 * 14) / 16**2
    assert overlap["kappa"] == pytest.approx((13 / 16 - chance) / (1 - chance))
    assert figures(lead)["kept"] == 4


def test_a_break_counts_at_the_pace_of_the_other_passages(texts, lead, ann):
    screening_of(texts)
    one, other = held_tasks(ann)[:2]
    answer(ann, one, [], duration_ms=1000 * len(one["candidates"]))
    answer(ann, other, [], duration_ms=3_600_000)
    assert figures(lead)["seconds"] == len(pairs_in([one, other]))


def test_a_lead_who_judges_reads_a_note_only_once_its_kept_pairs_are_complete(texts, lead, ann):
    judge = Person("kim", texts, "lead")
    screening_of(texts)
    task = held_tasks(ann)[0]
    answer(ann, task, segments_of(task)[:1], note="Kept the first.")
    assert "Kept the first." in lead.page("screening")
    assert "Kept the first." not in judge.page("screening") + judge.get("api-screening-notes").text
    for person in (ann, judge):
        person.judge(["not"])
    assert judge.get("api-screening-notes").json()["results"][0]["author"] == "ann"


def test_the_overview_says_when_the_only_screener_has_left(texts, lead, ann, ben):
    screening = screening_of(texts, screeners=[Annotator.objects.of(ann.member).pk])
    lead.client.delete(lead.url("api-member", ann.member.pk))
    assert "Nobody here can screen what is left." in lead.page("project")
    lead.submit("screeners", screening.pk)
    assert held_tasks(ben)
    assert "The screening is stopped." in lead.submit("stop-screening", screening.pk)


def test_a_lead_sets_a_screeners_work_aside_and_restores_it(texts, lead, ann):
    screening_of(texts)
    done, author = screen_all(ann, has("harbour")), Annotator.objects.of(ann.member).pk
    assert f"Restore {len(done)} passages" in lead.submit("screening-aside", author)
    assert (figures(lead)["screened"], figures(lead)["waiting"]) == (0, 16)
    assert lead.call("api-screening-aside", author, undo=True).status_code == 204
    assert (figures(lead)["screened"], figures(lead)["kept"]) == (16, 3)


def test_deleting_screened_documents_takes_a_confirmation(texts, lead, ann):
    screening_of(texts)
    done = screen_all(ann, has("harbour"))
    document = done[0]["passage"]["document"]["id"]
    going = sum(task["passage"]["document"]["id"] == document for task in done)
    url = lead.url("api-document", document)
    assert f"screened passages: {going}" in lead.client.delete(url).json()["error"]["message"]
    assert lead.client.delete(f"{url}?judgments={going}").status_code == 204
    assert figures(lead)["covers_all"]
    assert lead.client.delete(lead.url("api-project") + "?judgments=99").status_code == 204
    assert not Answer.objects.exists()
    assert not Task.objects.exists()


def test_a_screening_moves_with_its_project_and_goes_on_there(texts, lead, ann):
    screening_of(texts)
    task = held_tasks(ann)[0]
    answer(ann, task, segments_of(task)[:2], duration_ms=4000)
    before, admin = figures(lead), Person("admin", texts, admin=True)
    bring_in(admin, take(lead, confirmed="on"))
    moved = admin.project
    after = figures(admin)
    assert after | {"screeners": None} == before | {"screeners": None}
    kept = screened_pairs(moved)
    assert kept[kept["kept"]][["a", "b"]].tolist() == sorted(moved.pairs.values_list("a", "b"))
    screen_all(Person("new", moved, "annotator"))
    assert figures(admin)["covers_all"]


def test_whoever_takes_the_project_file_is_not_the_second_screener_of_what_it_holds(texts, ann):
    kim = Person("kim", texts, "lead")
    screening_of(texts, overlap_percent=100)
    task = held_tasks(ann, 1)[0]
    answer(ann, task, [])
    take(kim, confirmed="on")
    theirs = [each["id"] for each in held_tasks(kim)]
    assert theirs
    assert task["id"] not in theirs


def test_pairs_that_have_gone_count_in_no_figure(project, lead, ann, ben):
    lead.upload(reports(3))
    screening_of(project, overlap_percent=100)
    for person in (ann, ben):
        tasks = screen_all(person, lambda _passage, other: len(other["text"]) % 3 == 0)
    gone = tasks[0]["candidates"][0]["segment"]
    exclude_segment(member=lead.member, segment=project.segments.get(pk=gone))
    left = sum(gone not in pair for pair in pairs_in(tasks))
    figures = lead.get("api-screening-figures").json()
    assert left < len(pairs_in(tasks))
    assert {figures["screened"], figures["overlap"]["pairs"], figures["screeners"][0]["pairs"]} == {left}
