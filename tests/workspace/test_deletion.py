import pytest
from django.urls import reverse

from annotation.models import Pair, Vote
from corpora.models import Document, Project, Segment, Upload
from jobs.models import Job
from jobs.sweeping import do_chores
from tests.support.people import Person
from workspace import deletion


def test_deleting_judged_work_takes_a_confirmation_of_what_goes(queued, lead, ann, ben):
    (pair,) = ann.judge(["similar"])
    document = Pair.objects.get(pk=pair).a.document
    assert lead.get("delete-document", document.pk).context["loss"].votes == 1
    assert "Tick the box" in lead.submit("delete-document", document.pk)
    ben.judge(["not"])
    assert "More has been judged" in lead.submit("delete-document", document.pk, judgments=1)
    assert Vote.objects.count() == 2
    lead.submit("delete-document", document.pk, judgments=2)
    assert (Vote.objects.count(), Document.objects.count()) == (0, 3)
    assert "no longer holds, as documents were deleted" in lead.page("project")


def test_an_upload_read_the_wrong_way_can_be_deleted(project, lead):
    lead.upload({"original/x.txt": "One.", "simple/x.txt": "Two."})
    lead.submit("delete-upload", Upload.objects.get().pk, judgments=0)
    project.refresh_from_db()
    assert (project.sides, project.topics.count(), project.uploads.count()) == ([], 0, 0)


def test_a_project_goes_whole(queued, lead, ann, ben):
    (pair,) = ann.judge(["similar"])
    ben.judge(["not"])
    lead.decide(pair, "not")
    lead.submit("delete-project", judgments=3)
    assert not any(model.objects.exists() for model in (Project, Document, Pair, Vote, Job))
    assert not Project.with_deleted.exists()


@pytest.fixture
def stopping_half_way(queued, ann, monkeypatch):
    """The server stops before the third batch. A vote lies on one of the pairs."""
    ann.judge(["similar"])
    delete, batches = deletion.delete_with_judgments, []

    def delete_or_stop(pairs):
        batches.append(pairs)
        if len(batches) == 3:
            raise SystemExit
        delete(pairs)

    monkeypatch.setattr(deletion, "_ROWS_AT_ONCE", 4)
    monkeypatch.setattr(deletion, "delete_with_judgments", delete_or_stop)


def test_a_project_is_gone_at_once_and_its_rows_follow_in_batches(stopping_half_way, project, lead):
    admin = Person("admin", project, admin=True)
    with pytest.raises(SystemExit):
        deletion.delete_project(project=project, judgments=1)
    assert Pair.objects.count() == 30 - 2 * 4
    for person in (lead, admin):
        assert person.get("project").status_code == 404
        assert person.client.get("/api/v1/projects/").json()["results"] == []
    assert admin.client.get(reverse("admin:corpora_document_changelist")).context["cl"].result_count == 0
    do_chores()
    assert not any(rows.exists() for rows in (Project.with_deleted, Segment.objects, Vote.objects))


def test_a_project_is_closed_until_many_documents_have_gone(stopping_half_way, project, lead, ann):
    with pytest.raises(SystemExit):
        deletion.delete_upload(upload=project.uploads.get(), judgments=1)
    assert Pair.objects.count() == 30 - 2 * 4
    assert (lead.get("documents").status_code, ann.call("api-queue", count=1).status_code) == (503, 503)
    assert "are being deleted" in lead.get("project").text
    do_chores()
    assert not any(model.objects.exists() for model in (Upload, Document, Pair, Vote))
    assert lead.get("documents").status_code == 200
