import pytest

from corpora import storing
from corpora.models import Document, Segment, UploadChunk
from jobs.models import Job
from tests.support.people import zip_of

PROSE = "Dr. Lee left. She was tired.\n\nThe café closed."


def names(project):
    return list(Document.objects.of(project).order_by("pk").values_list("topic__name", "name"))


def test_documents_and_segments_are_shown(project, lead, ann):
    page = lead.upload({"2009-05-01 a.txt": PROSE})
    assert "1 document · 2 paragraphs" in page
    document = Document.objects.get()
    assert str(document.date) == "2009-05-01"
    assert "The café closed." in ann.page("document", document.pk)
    assert not UploadChunk.objects.exists()


def test_the_list_counts_each_documents_segments_and_is_filtered(lead, ann):
    lead.upload({"cafe.txt": PROSE, "ferry.txt": "The ferry sank."})
    listed = ann.get("documents", q="caf").text
    assert '<td class="number">2</td>' in listed and "ferry" not in listed
    assert "No document has that name" not in listed
    assert "No document has that name" in ann.get("documents", q="wall").text


def test_the_projects_unit_and_the_leads_rule_are_used(project, lead):
    project.unit = "sentence"
    project.save()
    lead.upload({"a.txt": PROSE})
    lead.upload({"b.txt": "One. Two.\nThree"}, rule="segments")
    texts = list(Segment.objects.in_reading_order().values_list("text", flat=True))
    assert texts == ["Dr. Lee left.", "She was tired.", "The café closed.", "One. Two.", "Three"]


def test_a_mac_zip_gives_topics_and_names_the_unreadable_file(project, lead):
    files = {
        "x/a.txt": PROSE,
        "y/b.txt": PROSE,
        "y/bad.txt": bytes(range(256)),
        "__MACOSX/x/._a.txt": "\0",
        ".DS_Store": "\0",
    }
    page = lead.upload({"news.zip": zip_of(files)})
    assert [topic for topic, _ in names(project)] == ["x", "y"]
    assert "1 file skipped" in page
    assert "y/bad.txt" in page


def test_folders_with_the_same_names_become_sides_and_the_unpartnered_are_listed(project, lead):
    files = {f"{side}/{name}.txt": f"{side} {name}" for side in ("simple", "original") for name in "xyz"}
    page = lead.upload(files | {"original/alone.txt": PROSE})
    project.refresh_from_db()
    assert (project.sides, project.scope) == (["original", "simple"], "cross-side")
    assert "No partner on another side: original/alone.txt" in page


def test_repeats_and_shared_names_across_uploads(project, lead):
    lead.upload({"a.txt": PROSE})
    assert "Already in the project, and not added again: a." in lead.upload({"a.txt": PROSE})
    lead.upload({"a.txt": "Other text."})
    lead.upload({"a.txt": "Other text."})
    lead.upload({"b.txt": PROSE})
    lead.upload({"a.txt": PROSE}, topic="later")
    assert names(project) == [("default", "a"), ("default", "a-2"), ("default", "b"), ("later", "a")]
    assert list(Segment.objects.order_by("pk").values_list("name", flat=True)) == [
        *("a:1", "a:2", "a-2:1", "b:1", "b:2", "later/a:1", "later/a:2")
    ]


def test_one_text_under_two_names_that_look_numbered_is_two_documents(project, lead):
    lead.upload({"report-2.txt": PROSE})
    lead.upload({"report.txt": PROSE})
    assert [name for _, name in names(project)] == ["report-2", "report"]


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"empty.txt": b""}, {}, "empty"),
        ({"photo.txt": b"\x89PNG\r\n\x1a\n" + bytes(range(256))}, {}, "photo.txt"),
        ({"broken.zip": zip_of({"a.txt": PROSE})[:40]}, {}, "damaged"),
        ({"b.txt": PROSE}, {"encoding": "klingon"}, "Unknown encoding"),
        ({"b.jsonl": '{"id": "%s", "text": "Storm."}' % ("x" * 3000)}, {}, "longer than 2000 bytes"),
        ({}, {}, "Choose at least one file"),
    ],
)
def test_bad_input_names_its_cause_and_loses_nothing(project, lead, files, options, cause):
    lead.upload({"a.txt": PROSE})
    assert cause in lead.upload(files, **options).partition("<main")[2]
    assert names(project) == [("default", "a")]


def test_an_interrupted_import_shows_nothing_and_can_be_run_again(project, lead, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(storing, "insert_rows", lambda *_: 1 / 0)
        assert "Failed:" in lead.upload({"a.txt": PROSE})
    assert (Document.objects.count(), names(project)) == (1, [])
    assert lead.get("document", Document.objects.get().pk).status_code == 404
    lead.submit("retry-job", Job.objects.get().pk)
    assert (Document.objects.count(), names(project)) == (1, [("default", "a")])


def test_a_three_megabyte_text_is_imported_and_a_link_finds_its_page(project, lead):
    lead.upload(
        {"small.txt": PROSE, "big.txt": "".join(f"Item {n}: {'storm coast ' * 250}\n\n" for n in range(1000))}
    )
    last = Segment.objects.get(name="big:1000")
    assert 'class="marked"' in lead.page("document", last.document_id, segment=last.pk)
