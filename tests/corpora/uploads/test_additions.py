"""Later uploads: the texts that the project holds already, and the topics and sides that it has."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpora.models import Document, Upload
from jobs.running import run_ready_jobs
from tests.support.transfer import bring_in, take

A, B, C = "The storm broke the wall.", "A storm hit the old wall.", "The wall fell in the storm."
# Words that every text has count for nothing in a ranking.
UNRELATED = "Bread is dear."
SIDES = {f"{side}/{name}.txt": f"{side} {name}." for side in ("original", "simple") for name in "xy"}


def send(lead, files, preview=True, **options):
    """By the API, confirming a preview that allows it. Returns the report that the lead saw."""
    sent = [SimpleUploadedFile("file", text.encode()) for text in files.values()]
    body = {"files": sent, "paths": list(files), "preview": preview, "options": json.dumps(options)}
    number = lead.client.post(lead.url("api-uploads"), body).json()["id"]
    run_ready_jobs()
    report = lead.get("api-upload", number).json()["report"]
    lead.call("api-confirm-upload", number)
    run_ready_jobs()
    return report


def stored(project, *fields):
    return list(Document.objects.of(project).order_by("pk").values_list(*fields, flat=len(fields) == 1))


def table(*texts):
    return {"news.csv": "\n".join(["text", *texts, UNRELATED])}


@pytest.mark.parametrize("preview", [True, False])
def test_a_table_without_ids_gains_a_top_row_and_no_pair_is_asked_twice(project, lead, ann, preview):
    send(lead, table(A, B))
    lead.rank()
    lead.select(count=10)
    ann.judge(["similar"])
    report = send(lead, table(C, A, B), preview)
    assert [(copy["name"], copy["same_as"], copy["kept"]) for copy in report["copies"]] == [
        ("news-2", "news-1", False),
        ("news-3", "news-2", False),
        ("news-4", "news-3", False),
    ]
    assert send(lead, table(C, A, B), preview)["documents"] == 0
    assert stored(project, "text") == [A, B, UNRELATED, C]
    lead.rank()
    lead.select(count=10)
    asked = [(pair.a.text, pair.b.text) for pair in project.pairs.filter(pk__in=ann.batch())]
    assert sorted(asked) == sorted([(A, C), (B, C)])


@pytest.mark.parametrize(
    ("first", "topic", "again"),
    [
        ("a.txt", None, "a (1).txt"),
        ("a.txt", None, "storm/a.txt"),
        ("a.txt", "storm", "Storm/a.txt"),
        ("storm/a.txt", None, "a.txt"),
    ],
)
def test_a_named_copy_is_left_out_of_a_preview_and_else_stored_with_a_warning(
    project, lead, first, topic, again
):
    send(lead, {first: A, "flood/z.txt": B}, **{"topic": topic} if topic else {})
    assert send(lead, {again: A})["obstacle"] == "All of it is in the project already."
    assert "Second copies of texts" in send(lead, {again: A}, preview=False)["notices"][-1]
    assert stored(project, "text") == [A, B, A]


def test_the_new_files_of_a_folder_join_those_that_came_loose(project, lead):
    send(lead, {"a.txt": A})
    assert "so the rest go there: storm" in send(lead, {"storm/a.txt": A, "storm/b.txt": B})["notices"][-1]
    assert stored(project, "topic__name", "text") == [("default", A), ("default", B)]


def test_the_same_text_in_another_topic_or_on_another_side_is_no_copy(project, lead):
    send(lead, {"a.txt": A})
    assert send(lead, {"a.txt": A}, topic="later")["copies"] == []
    assert send(lead, {"original/a.txt": A}, folders="sides")["copies"] == []
    assert send(lead, {"simple/a.txt": A})["copies"] == []
    assert len(stored(project, "text")) == 4


def test_the_lead_says_that_they_are_second_copies_for_all_files_or_for_one(project, lead):
    lead.upload({"a.txt": A, "b.txt": B})
    assert "2 texts are in the project already" in lead.preview({"c.txt": A, "d.txt": B}, encoding="utf-8")
    upload = Upload.objects.latest("pk")
    lead.client.post(lead.url("preview", upload.pk) + "?answer=1", {"copies": "keep"})
    run_ready_jobs()
    assert "Add 2 documents" in lead.page("preview", upload.pk)
    lead.client.post(lead.url("preview-file", upload.pk) + "?path=c.txt", {"copies": "leave-out"})
    run_ready_jobs()
    assert "asked twice: d = b." in lead.submit("confirm-upload", upload.pk)
    assert stored(project, "name") == ["a", "b", "d"]
    assert Upload.objects.latest("pk").options["encoding"] == "utf-8"


def test_a_pasted_copy_with_no_name_is_left_out_and_twins_in_one_upload_are_named(project, lead):
    assert "twice in this upload" in lead.upload({"a.txt": A, "a (1).txt": A})
    lead.call("api-paste", text=A, preview=False)
    run_ready_jobs()
    assert stored(project, "name") == ["a", "a (1)"]


def test_a_project_that_has_moved_still_knows_its_texts_and_sides(project, lead):
    send(lead, SIDES)
    bring_in(lead, take(lead))
    assert send(lead, {"SIMPLE/x.txt": "simple x."}, preview=False)["documents"] == 0


@pytest.mark.parametrize(
    ("later", "place", "unpartnered"),
    [
        ("Simple/Z.txt", ("z", "simple"), []),
        ("corpus/simple/z.txt", ("z", "simple"), []),
        ("easy/z.txt", ("z", "easy"), []),
        ("simple/2009/w.txt", ("2009/w", "simple"), ["simple/2009/w.txt"]),
        ("x.txt", ("x", ""), ["x.txt"]),
    ],
)
def test_a_later_file_follows_the_projects_sides(project, lead, later, place, unpartnered):
    assert send(lead, SIDES | {"original/z.txt": A})["unpartnered"] == ["original/z.txt"]
    assert send(lead, {later: B})["unpartnered"] == unpartnered
    assert stored(project, "topic__name", "side")[-1] == place
    project.refresh_from_db()
    assert project.sides == ["original", "simple", *(["easy"] if "easy" in later else [])]


def test_later_files_follow_the_projects_topics(project, lead):
    assert send(lead, {"fire/1.txt": A})["alone"] == ["fire/1"]
    assert send(lead, {"2.txt": B})["alone"] == []
    send(lead, {"floods/2009/1.txt": A, "fire/3.txt": C})
    # Names that repeat in two folders would be taken for sides in a first upload.
    assert send(lead, {"FIRE/4.txt": "Ash.", "quake/4.txt": "Dust."})["alone"] == ["quake/4"]
    send(lead, {"Floods/2009/2.txt": B})
    send(lead, {"t.csv": "topic,text\nQuake,Rubble."})
    assert stored(project, "topic__name") == [
        *("fire", "fire", "floods/2009", "fire", "fire", "quake", "floods/2009", "quake")
    ]
    assert "1 document will have nothing to pair with" in lead.preview({"lost.txt": "Fog."})


def test_a_copy_with_a_long_name_is_named_in_full(lead):
    name = "2009-02-03_gm-chrysler-offer-buyouts-and-early-retirement"
    send(lead, {f"{name}.txt": A})
    assert f"{name} (1) = {name}." in str(send(lead, {f"{name} (1).txt": A}))


@pytest.mark.parametrize("preview", [True, False])
def test_originals_and_later_their_rewrites_are_two_sides(project, lead, preview):
    for side in ("original", "simple"):
        report = send(lead, {path: text for path, text in SIDES.items() if path.startswith(side)}, preview)
    assert stored(project, "topic__name", "side") == [(n, s) for s in ("original", "simple") for n in "xy"]
    assert report["unpartnered"] == []


def test_a_second_folder_with_the_first_ones_file_names_is_pointed_out(project, lead):
    send(lead, {"v1/x.txt": A, "v1/y.txt": B})
    assert "The files in v2 are named like" in send(lead, {"v2/x.txt": C})["notices"][0]
