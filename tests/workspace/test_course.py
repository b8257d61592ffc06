"""From a new project to its first pair, and the course that the overview shows."""

import pytest
from django.urls import reverse

from annotation.candidates.ranking import scoring
from corpora.models import Project
from corpora.uploads.lifecycle import confirm_upload
from jobs.running import run_ready_jobs
from tests.support.people import Person
from tests.support.rewrites import TEXTS, upload_rewrites
from tests.support.sample import reports

# Four pairs, at two votes of 10.5 seconds.
HOURS = 4 * 21 / 3600


def new_project(person, **fields):
    given = {"name": "Wall", "language": "en", "unit": "paragraph", "min_words": 0, "annotates": "on"}
    response = person.client.post(reverse("new-project"), given | fields)
    person.project = Project.objects.order_by("pk").last()
    return response


@pytest.fixture
def liv(db):
    return Person("liv")


def course(person):
    return " ".join(
        f"{'+' * stage.is_done}{'>' * stage.is_current}{stage.name}"
        for stage in person.get("project").context["course"]
    )


def actions(person):
    return [step.action for step in person.get("project").context["steps"]]


@pytest.mark.postgres
def test_one_click_leads_from_the_confirmed_upload_to_the_first_pair(liv):
    new_project(liv, goal="verified", hours=HOURS)
    assert course(liv) == ">Documents Judging Disputes Export"
    liv.preview(reports(3))
    response = liv.client.post(liv.url("confirm-upload", liv.project.uploads.get().pk))
    assert response.url == liv.url("project")
    assert "The documents are being stored." in liv.page("project")
    run_ready_jobs()
    assert actions(liv) == ["Start judging", "Invite annotators"]

    assert liv.client.post(liv.url("start")).url == liv.url("judge")
    assert liv.reserve()["empty"]["code"] == "preparing"
    assert "Start judging" not in liv.page("project")
    run_ready_jobs()
    assert len(liv.judge(["similar"] * 4)) == liv.project.pairs.count() == 4
    assert course(liv) == "+Documents >Judging Disputes Export"

    Person("ben", liv.project, "annotator").judge(["similar"] * 4)
    # That nothing is disputed would tell how Ben voted.
    assert course(liv) == "+Documents +Judging >Disputes Export"
    liv.agreement()
    assert course(liv) == "+Documents +Judging +Disputes >Export"


def test_the_course_of_a_large_corpus_does_not_go_back_for_its_check(project, lead, ann, ben):
    upload_rewrites(lead)
    lead.submit("goal", goal="large", hours=0)
    assert course(lead) == "+Documents Judging Disputes >The rest Checks Export"
    lead.submit("automatic")
    lead.submit("precision", size=2)
    assert actions(lead) == ["Watch the agreement"]
    assert course(lead) == "+Documents +Judging +Disputes +The rest >Checks Export"
    assert 'name="automatic" value="all" checked' in lead.page("export")
    assert ann.get("project").context["course"] == []


def test_an_invitation_that_is_out_lets_the_judging_come_first(liv):
    new_project(liv, goal="verified", hours=HOURS)
    liv.upload(reports(2))
    liv.submit("start")
    assert actions(liv) == ["Invite annotators", "Judge pairs"]
    liv.submit("invite", role="annotator")
    assert actions(liv) == ["Judge pairs", "See the invitation"]


def test_starting_twice_keeps_to_the_hours(liv):
    new_project(liv, goal="verified", hours=HOURS)
    liv.upload(reports(2))
    for _ in range(2):
        liv.client.post(liv.url("start"))
    run_ready_jobs()
    assert liv.project.pairs.count() == 4


def test_without_hours_the_lead_chooses_how_many_pairs(liv):
    new_project(liv, goal="verified", hours="")
    liv.upload(reports(2))
    assert "Choose how many to judge" in liv.submit("start")


def test_documents_with_nothing_to_pair_say_so(liv):
    new_project(liv, goal="verified", hours=1)
    liv.upload(reports(1))
    liv.submit("start")
    assert f"No pairs were found. {liv.project.rankings.current().why_empty}" in [
        step.text for step in liv.get("project").context["steps"]
    ]


def test_a_ranking_that_failed_shows_on_the_overview(liv, monkeypatch):
    def fail(*_):
        raise scoring.InputError("The disk is full.")

    monkeypatch.setattr(scoring, "score_topic", fail)
    new_project(liv, goal="verified", hours=1)
    liv.upload(reports(2))
    liv.submit("start")
    assert "Failed: The disk is full." in liv.page("project")
    assert actions(liv)[0] == "Start judging"


@pytest.mark.parametrize("hours", ["", "-1", "nan", "1e9", "two"])
def test_a_large_corpus_needs_its_hours_and_the_form_loses_nothing(liv, hours):
    response = new_project(liv, goal="large", hours=hours)
    assert list(response.context["form"].errors) == ["hours"]
    assert 'value="Wall"' in response.text and 'aria-describedby="about-large" checked' in response.text
    assert liv.project is None


def test_a_program_that_names_no_goal_gets_a_project_without_one(liv):
    assert new_project(liv).url == liv.url("documents")
    assert (liv.project.goal, liv.project.goal_hours) == ("", None)
    assert liv.client.post(liv.url("start")).url == liv.url("candidates")


def test_the_api_takes_the_goal_with_a_new_project(liv):
    def make(**body):
        return liv.client.post(
            reverse("api-projects"), {"name": "Wall", **body}, content_type="application/json"
        )

    assert "hours" in make(goal="large").text and not Project.objects.exists()
    liv.project = Project.objects.get(pk=make(goal="large", hours=8).json()["id"])
    assert {"goal": "large", "hours": 8}.items() <= liv.get("api-goal").json().items()


def test_a_lone_document_can_be_made_the_source_with_one_click(project, lead):
    first, *others = reports(4).values()
    page = lead.preview({"mark/a.txt": first} | {f"later/{n}.txt": text for n, text in enumerate(others)})
    assert "It is the source" in page
    upload = project.uploads.get()
    lead.client.post(f"{lead.url('preview', upload.pk)}?answer=1", {"folders": "source"})
    run_ready_jobs()
    confirm_upload(upload=upload)
    run_ready_jobs()
    lead.submit("goal", goal="verified", hours=1)
    sides = set(project.pairs.values_list("a__document__side", "b__document__side"))
    assert {frozenset(each) for each in sides} == {frozenset(("source", "others"))}


def test_a_later_folder_can_join_the_only_topic(project, lead):
    one, two, three = reports(3).values()
    assert "Compare them" not in lead.preview({"flood/a.txt": one})
    confirm_upload(upload=project.uploads.get())
    run_ready_jobs()
    assert "<bdi>more</bdi> makes a topic of its own" in lead.preview(
        {"more/b.txt": two, "more/c.txt": three}
    )
    upload = project.uploads.latest("pk")
    lead.client.post(f"{lead.url('preview', upload.pk)}?answer=1", {"join": "1"})
    run_ready_jobs()
    assert "Compare them" not in lead.page("preview", upload.pk)
    confirm_upload(upload=upload)
    run_ready_jobs()
    assert list(project.documents.values_list("topic__name", flat=True)) == ["flood"] * 3


def test_later_documents_are_included_by_giving_more_hours(liv):
    first, second, third = reports(3).items()
    new_project(liv, goal="verified", hours=HOURS)
    liv.upload(dict([first, second]))
    liv.submit("start")
    liv.upload(dict([third]))
    assert actions(liv)[0] == "Add hours"
    liv.submit("goal", goal="verified", hours=2 * HOURS)
    assert "Add hours" not in actions(liv)
    assert liv.project.pairs.count() == 8


def test_rewrites_spend_no_votes_on_copies_and_end_with_their_groups(project, lead, ann, ben):
    kept = "The harbour office opens at nine."
    upload_rewrites(lead, {"storm": ([kept, *TEXTS["storm"][0]], [kept, *TEXTS["storm"][1]])})
    lead.submit("goal", goal="verified", hours=HOURS)
    assert [(pair.a.text, pair.settled_by) for pair in project.pairs.complete()] == [(kept, "identical")]
    for person in (ann, ben):
        person.judge(["not"] * len(person.batch()))
    assert actions(lead) == ["Export", "See the groups"]


def test_the_suggested_check_fits_the_hours_that_were_kept_back(project, lead, ann, ben):
    upload_rewrites(lead)
    lead.submit("goal", goal="large", hours=6 * 21 / 3600)
    lead.submit("automatic")
    lead.submit("automatic-threshold", threshold=0.02)
    # Three pairs were kept back, and a fifth of a check's pairs are not links.
    assert 'Suggested</span> <button class="small primary" name="size" value="2">' in lead.page("precision")
