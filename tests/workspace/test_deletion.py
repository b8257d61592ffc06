from annotation.models import Pair, Vote
from corpora.models import Document, Project, Upload
from jobs.models import Job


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
