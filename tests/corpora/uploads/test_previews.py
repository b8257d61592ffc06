import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from corpora.models import Document, Segment, Topic, Upload, UploadChunk
from corpora.uploads.leftovers import clear_leftovers
from jobs.models import Job
from jobs.running import run_ready_jobs
from tests.support.people import Person

PROSE = "The storm came at night.\nIt broke the wall.\n\nThe café closed."
GERMAN = "Der Sturm kam in der Nacht und die Mauer ist gebrochen, weil sie nicht mehr sehr fest war. " * 3


def latest():
    return Upload.objects.latest("pk")


def confirm(lead, upload=None):
    upload = upload or latest()
    return post(lead, lead.url("confirm-upload", upload.pk) + f"?preview={upload.job_id}")


def post(lead, url, **fields):
    response = lead.client.post(url, fields)
    run_ready_jobs()
    return " ".join(lead.client.get(response.url, follow=True).text.split())


def change_file(lead, path, **fields):
    return post(lead, lead.url("preview-file", latest().pk) + f"?path={path}", **fields)


def texts():
    return list(Segment.objects.in_reading_order().values_list("text", flat=True))


def test_nothing_is_stored_until_the_preview_is_confirmed(project, lead):
    page = lead.preview({"a.txt": PROSE.encode("utf-16"), "scan.png": b"x"})
    for shown in (
        "Add 1 document",
        "The café closed.",
        "utf-16",
        "An empty line between",
        ".png are not read",
    ):
        assert shown in page
    assert not (Document.objects.exists() or Topic.objects.exists())
    assert "1 document added" in confirm(lead)
    assert "1 document added" in confirm(lead)
    assert texts() == ["The storm came at night. It broke the wall.", "The café closed."]
    assert not UploadChunk.objects.exists()


def test_the_files_are_read_again_with_other_options_for_all_or_for_one(project, lead):
    lead.preview({"a.txt": PROSE, "b.txt": "Un café.\nDeux.".encode("mac-roman"), "c.txt": PROSE})
    change_file(lead, "b.txt", encoding="mac-roman", rule="empty-lines")
    change_file(lead, "c.txt", leave_out="on")
    assert "left out by choice" in lead.submit("preview", latest().pk, rule="lines")
    assert "Unknown encoding" in lead.submit("preview", latest().pk, encoding="klingon")
    confirm(lead)
    assert texts()[:3] == ["The storm came at night.", "It broke the wall.", "The café closed."]
    assert " ".join(texts()[3:]) == "Un café. Deux."


def test_the_preview_asks_for_the_text_column_and_the_date_order(project, lead):
    page = lead.preview({"t.csv": "key,words,date\n1,Storm,05/03/2009\n"})
    assert '<option value="words">' in page
    assert "--column" not in page
    assert 'id="confirm"' not in page
    assert "Nothing could be read" in confirm(lead)
    assert "05/03/2009 on line 2 is ambiguous" in change_file(lead, "t.csv&answer=1", column_text="words")
    assert "Month first" in change_file(lead, "t.csv&answer=1", date_order="mdy")
    lead.submit("preview", latest().pk, column_id="key")
    confirm(lead)
    assert [(each.name, each.text, str(each.date)) for each in Document.objects.all()] == [
        ("1", "Storm", "2009-05-03")
    ]


def test_sides_are_proposed_and_a_file_without_a_partner_can_be_given_one(project, lead):
    files = {f"{side}/{name}.txt": f"{side} {name}" for side in ("simple", "original") for name in "xy"}
    page = lead.preview(files | {"original/z.txt": "Z.", "simple/z-short.txt": "Easy z."})
    assert "Sides: original, simple" in page
    assert "2 have no partner" in page
    assert "Sides: original" not in lead.submit("preview", latest().pk, folders="topics")
    lead.submit("preview", latest().pk, folders="sides")
    change_file(lead, "simple/z-short.txt", topic="z")
    assert "no partner" not in lead.page("preview", latest().pk)
    confirm(lead)
    assert sorted(project.topics.values_list("name", flat=True)) == ["x", "y", "z"]


def test_another_language_is_warned_of_and_changing_it_takes_a_new_preview(project, lead):
    assert "looks more like German" in lead.preview({"a.txt": GERMAN})
    project.language = "de"
    project.save()
    assert "Read the files again first" in confirm(lead)
    assert "looks more like" not in lead.submit("preview", latest().pk)
    assert "1 document added" in confirm(lead)


def test_a_waiting_preview_blocks_nobody_and_is_discarded_in_the_end(project, lead):
    other = Person("other", project, "lead")
    other.preview({"a.txt": PROSE, "new.txt": "New."})
    waiting = latest()
    assert "Open the preview" in lead.upload({"a.txt": PROSE, "b.txt": PROSE})
    lead.rank()
    assert project.rankings.current()
    assert "Already in the project, and not added again: a." in confirm(other, waiting)
    other.preview({"forgotten.txt": PROSE})
    Job.objects.update(finished_at=timezone.now() - timedelta(days=15))
    other.preview({"recent.txt": PROSE})
    clear_leftovers()
    assert (Upload.objects.count(), Document.objects.count(), UploadChunk.objects.count()) == (3, 3, 1)


def test_a_preview_that_another_lead_has_changed_is_not_confirmed_unseen(project, lead):
    lead.preview({"a.txt": PROSE})
    seen = latest()
    Person("other", project, "lead").submit("preview", seen.pk, rule="lines")
    assert "Someone has changed" in confirm(lead, seen)
    assert "has been discarded" in lead.submit("discard-upload", seen.pk)
    assert not (Upload.objects.exists() or UploadChunk.objects.exists() or Document.objects.exists())


def test_a_superseded_job_does_nothing_when_it_is_tried_again(project, lead):
    lead.preview({"a.txt": PROSE})
    lead.client.post(lead.url("confirm-upload", latest().pk))
    importing = latest().job_id
    lead.submit("cancel-job", importing)
    lead.submit("preview", latest().pk, rule="lines")
    lead.submit("retry-job", importing)
    assert (latest().state, texts()) == ("previewed", [])


@pytest.mark.parametrize(
    ("name", "stored"), [("", "The-storm-came-at-night"), ("a/b.csv", "a b.csv"), (".x", "pasted .x")]
)
def test_pasted_text_is_a_document(project, lead, name, stored):
    lead.submit("paste", text=PROSE.replace("\n", "\r\n"), name=name, topic="storm", side="original")
    confirm(lead)
    assert list(Document.objects.values_list("name", "topic__name", "side")) == [
        (stored, "storm", "original")
    ]
    assert texts()[1] == "The café closed."
    assert "There is no text" in lead.submit("paste", text=" \n")


def test_markup_in_names_and_text_stays_text_in_a_preview(project, lead):
    name = "<img src=x>.csv"
    pages = [lead.preview({name: "text,title,<img src=x>\n<img src=x>,<img src=x>,1\n"})]
    pages += [lead.page("preview-file", latest().pk, path=name), lead.page("documents")]
    assert all("&lt;img src=x&gt;" in page and "<img src=x" not in page for page in pages)


def test_a_document_of_stop_words_and_a_lone_one_get_a_reason_for_no_candidates(project, lead):
    lead.upload({"a.txt": "It is what it is."})
    lead.rank()
    alone = project.rankings.current().why_empty
    lead.upload({"b.txt": "And so it was."})
    page = lead.rank()
    assert alone != project.rankings.current().why_empty != ""
    assert project.rankings.current().why_empty in page.replace("&#x27;", "'")


def test_the_api_previews_reads_again_and_confirms(project, lead):
    sent = {"files": [SimpleUploadedFile("f", PROSE.encode())], "paths": ["storm/a.txt"]}
    started = lead.client.post(lead.url("api-uploads"), sent | {"options": json.dumps({"rule": "lines"})})
    assert (started.status_code, started.json()["state"]) == (202, "reading")
    number = started.json()["id"]
    assert lead.call("api-confirm-upload", number).json()["error"]["code"] == "not_previewed"
    run_ready_jobs()
    first = lead.get("api-upload", number).json()
    assert (first["state"], first["report"]["segments"]) == ("previewed", 3)

    def put(options):
        return lead.client.put(lead.url("api-upload", number), {"options": options}, "application/json")

    for bad in (
        {"rul": "lines"},
        {"columns": {"x": "y"}},
        {"by_file": {"\0": {}}},
        {"encoding": "klingon"},
        5,
    ):
        assert put(bad).status_code == 400
    assert put({"by_file": {"storm/a.txt": {"topic": "gale"}}}).status_code == 202
    run_ready_jobs()
    assert lead.call("api-confirm-upload", number, job=first["job"]).status_code == 409
    assert lead.call("api-confirm-upload", number).json()["state"] == "importing"
    assert lead.client.delete(lead.url("api-upload", number)).status_code == 409
    lead.call("api-paste", text="More.", topic="gale", preview=False)
    run_ready_jobs()
    assert [each["state"] for each in lead.get("api-uploads").json()["results"]] == ["imported"] * 2
    assert (project.topics.get().name, len(texts())) == ("gale", 3)
