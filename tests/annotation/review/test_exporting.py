import hashlib
import json
import subprocess
import sys

import pytest
import yaml
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.exports.releases import freezing
from annotation.models import ReleaseChunk
from corpora.models import Project
from jobs.running import run_ready_jobs
from monalign.cli import main
from tests.support.automatic import make_version
from tests.support.judged import annotator_of
from tests.support.people import Person, unzipped, zip_of
from tests.support.replay import replayed
from tests.support.reviewing import (
    LINKS,
    TEXTS,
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
    records,
    release,
    released_files,
    send,
    upload,
)


@pytest.fixture
@replayed
def answered(reviewed, lead, ann, ben):
    """The storm's first group is settled with two edits, the blaze is disputed, and the mayor waits."""
    for person, meaning in ((ann, 4), (ben, 5)):
        group = group_of(person, "tempest")
        edits = [edit(group, "swap", "demolished", "broke"), edit(group, "other", b="wall. The harbour")]
        answer(person, group, edits=edits, meaning=meaning, note="As ben says: tempest")
        answer(person, group_of(person, "blaze"), tone="plain" if person is ann else "formal")
    answer(ann, group_of(ann, "mayor"), note="still open")
    return reviewed


def by_source(rows):
    return {row["source"][:9]: row for row in rows}


def document(project, side, topic):
    return project.documents.get(side=side, topic__name=topic)


def test_the_format_review_has_the_settled_answers(answered, lead):
    assert "review" in lead.get("api-exports").json()["formats"]
    rows = by_source(records(lead.download("review")))
    storm, fire = rows.pop("The tempe"), rows.pop("A blaze c")
    assert (rows, storm["review_meaning"], storm["reviewers"], storm["disputed"]) == ({}, 4.5, 2, [])
    assert (fire["review_tone"], fire["disputed"], fire["review_faults"]) == (None, ["tone"], [])
    across, swap = storm["review_edits"]
    assert storm["source"][swap["source_start"] : swap["source_end"]] == swap["source_text"] == "demolished"
    assert (across["source_start"], across["target_text"]) == (None, "wall. The harbour")


def test_spans_stand_off_so_that_they_survive_without_text(answered, lead):
    archive = lead.archive(text="none", names="pseudonyms")
    assert not [
        name for name, content in archive.items() if b"demolished" in content or b"tempest" in content
    ]
    assert b"demolished" not in lead.download("review", text="none")
    (storm,) = (row for row in records(archive["review.jsonl"]) if row["type"] == "1:n")
    text = "\n\n".join(TEXTS["new/storm.txt"])
    assert [text[each["start"] : each["end"]] for each in storm["review_edits"][0]["places"]] == [
        "wall.",
        "The harbour",
    ]


def test_the_archive_has_each_reviewers_own_and_says_how_they_agreed(answered, lead, ann):
    (fire,) = lead.get("api-review-results", show="disputed").json()["results"]
    decide(lead, fire, tone="formal")
    lead.decide(answered.pairs.get(a__text__startswith="The mayor").pk, "not")
    archive = lead.archive(names="pseudonyms")
    own = records(archive["review_answers.jsonl"])
    assert sorted(row["status"] for row in own) == [*["counted"] * 4, "outdated"]
    assert {row["note"] for row in own} == {"", "still open", "As annotator-2 says: tempest"}
    (verdict,) = records(archive["review_verdicts.jsonl"])
    assert {row["group"]: row["settled_by"] for row in records(archive["review.jsonl"])}[
        verdict["group"]
    ] == "adjudicated"
    stated = json.loads(archive["datasheet.json"])["review"]
    assert stated["questions"][0]["edits"] == figures(lead)["questions"]["edits"]["edits"]
    assert "2 reviewers answered 4 questions about 2 groups" in archive["DATASHEET.md"].decode()
    assert "accepted 25.0% of those unchanged" in unzipped(lead.download("methods"))["methods.md"].decode()
    assert b"still open" not in Person("both", answered, "lead").archive()["review_answers.jsonl"]


def test_seq2seq_gains_the_settled_answers(answered, lead):
    rows = by_source(records(unzipped(lead.download("seq2seq", splits="none"))["data/unsplit.jsonl"]))
    assert (rows["The tempe"]["review_meaning"], rows["The tempe"]["review_edits"][1]["target_text"]) == (
        4.5,
        "broke",
    )
    assert (rows["The mayor"]["reviewers"], rows["The mayor"]["review_tone"]) == (0, None)


def test_automatic_groups_go_out_only_on_request(project, lead, ann):
    upload(lead)
    make_version(project, {tuple(each.pk for each in ends(project, *LINKS[4])): 0.9})
    begin(lead, groups="both", reviewers=1)
    fetch(ann, confirm=True)
    answer_all(ann)
    assert "Every reviewed group is automatic" in lead.get("api-export", "review").text
    assert lead.archive()["review_answers.jsonl"] == b""
    assert [row["made_by"] for row in records(lead.download("review", automatic="all"))] == ["automatic"]
    made, both = release(lead, automatic="all"), Person("both", project, "lead")
    assert code_of(both.get("api-release-file", made["id"], made["files"][0]["id"])) == "predictions_unopened"


def test_a_release_keeps_its_bytes_and_says_what_has_changed(answered, lead, ann, ben):
    made = release(lead, note="First: look", authors="Lovelace, Ada\n\nThe Storm Team")
    files = released_files(lead, made)
    assert list(files) == [
        *(f"storm-1.0{end}" for end in (".zip", "-alignments.tsv", "-seq2seq.zip", "-review.jsonl")),
        "CITATION.cff",
        "SHA256SUMS",
    ]
    assert (files["storm-1.0.zip"], files["storm-1.0-review.jsonl"]) == (
        lead.download("archive"),
        lead.download("review"),
    )
    cited = yaml.safe_load(files["CITATION.cff"])
    assert (cited["version"], cited["abstract"]) == ("1.0", "First: look")
    assert cited["authors"] == [
        {"family-names": "Lovelace", "given-names": "Ada"},
        {"name": "The Storm Team"},
    ]
    assert "have not changed since" in lead.page("releases")
    answer_all(ben)
    lead.decide(answered.pairs.get(a__text__startswith="A blaze").pk, "not")
    align([ann, ben], [("storm", 2, 1), ("storm", 1, 3)], "not")
    changes = lead.get("api-release-changes", made["id"]).json()
    assert {name: n for name, n in changes.items() if n} == {
        "pairs_judged": 2,
        "alignments_gone": 1,
        "groups_reviewed": 1,
        "groups_gone": 1,
    }
    assert released_files(lead, made) == files
    sums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert sums == {each["name"]: each["sha256"] for each in made["files"]}
    assert files["SHA256SUMS"].decode().splitlines() == [f"{sums[name]}  {name}" for name in list(files)[:-1]]
    assert 'value="1.1"' in lead.page("releases")


def test_a_release_needs_a_new_name_and_something_to_hold(project, lead, ann, ben):
    upload(lead)
    assert code_of(lead.call("api-releases", name="1.0")) == "no_alignments"
    align([ann, ben], LINKS[:1])
    assert [each["name"][-4:] for each in release(lead, "Draft A", text="none")["files"]] == [
        ".zip",
        ".tsv",
        ".cff",
        "SUMS",
    ]
    assert code_of(lead.call("api-releases", name="draft a")) == "name_taken"
    page = lead.submit("releases", name="../1", note="Typed with care")
    assert ("letters, digits" in page, "Typed with care" in page) == (True, True)


def test_downloading_a_release_counts_as_fetching_results(project, lead, ann):
    both = Person("both", project, "lead")
    upload(lead)
    pairs = align([ann, both], LINKS[:2])
    made = release(lead)
    ann.vote(pairs[1], None)
    released_files(both, made)
    assert [code_of(both.send_vote(pair, "not")) for pair in pairs] == ["vote_is_final"] * 2


def test_whoever_downloads_a_release_is_not_asked_a_group_that_has_opened_since(answered, lead, ben):
    made, both = release(lead), Person("both", answered, "lead")
    lead.call("api-review-aside", annotator_of(ben).pk)
    released_files(both, made)
    assert not [
        each
        for each in fetch(both)["groups"]
        if "tempest" in each["a"]["text"] or "blaze" in each["a"]["text"]
    ]


@pytest.mark.parametrize("way", ["restricted", "deleted"])
def test_a_document_that_goes_takes_the_files_that_hold_its_text(reviewed, lead, ann, ben, way):
    for person in (ann, ben):
        answer(person, group_of(person, "tempest"))
        answer(person, group_of(person, "mayor"))
    send(ann, group_of(ann, "blaze"), None, wrong=True)
    textless, made, fire = release(lead, "0.9", text="none"), release(lead), document(reviewed, "new", "fire")
    if way == "deleted":
        assert "Released files that hold this text" in lead.page("delete-document", fire.pk)
        lead.submit("delete-document", fire.pk, judgments=99)
    else:
        lead.call("api-restricted", documents=[fire.pk], restricted=True)
    now, before = lead.get("api-releases").json()["results"]
    assert before == textless
    assert [each["withdrawal"] for each in now["files"]] == [way, way, way, None, None, None]
    assert [each["sha256"] for each in now["files"]] == [each["sha256"] for each in made["files"]]
    assert code_of(lead.get("api-release-file", now["id"], now["files"][0]["id"])) == "withdrawn"
    assert not ReleaseChunk.objects.filter(file__withdrawn_at__isnull=False).exists()
    assert "A new release leaves its text out" in lead.page("releases")
    for name, content in released_files(lead, release(lead, "1.1")).items():
        assert b"Nobody knows" not in b"".join(
            unzipped(content).values() if name.endswith(".zip") else [content]
        )


def test_a_document_marked_while_the_files_are_made_is_not_released(answered, lead, monkeypatch):
    store = freezing._store

    def marking_first(*arguments):
        lead.call("api-restricted", documents=[document(answered, "old", "storm").pk], restricted=True)
        store(*arguments)

    monkeypatch.setattr(freezing, "_store", marking_first)
    assert [bool(each["withdrawn_at"]) for each in release(lead)["files"]] == [True] * 4 + [False] * 2


def test_a_lead_withdraws_a_release_and_deletes_the_project(answered, lead):
    made = release(lead)
    assert "A lead withdrew the release" in lead.submit("withdraw-release", made["id"])
    release(lead, "2")
    lead.client.post(lead.url("delete-project"), {"judgments": 999})
    assert (Project.with_deleted.count(), ReleaseChunk.objects.count()) == (0, 0)


def brought_in(lead, content):
    lead.client.post(reverse("bring-in"), {"file": SimpleUploadedFile("storm.monalign", content)})
    run_ready_jobs()
    lead.project = Project.objects.latest("pk")
    return lead.project


def test_a_project_file_carries_the_review_and_the_releases(answered, lead, ann):
    send(ann, group_of(ann, "cause"), None, wrong=True)
    decide(lead, lead.get("api-review-results", show="disputed").json()["results"][0], tone="formal")
    before = released_files(lead, release(lead)), figures(lead), lead.archive()["review_answers.jsonl"]
    assert brought_in(lead, lead.call("api-project-file").getvalue()) != answered
    (made,) = lead.get("api-releases").json()["results"]
    assert (released_files(lead, made), figures(lead), lead.archive()["review_answers.jsonl"]) == before
    assert not any(lead.get("api-release-changes", made["id"]).json().values())
    assert lead.project.pairs.disputed().count() == 1
    brought_in(lead, lead.call("api-project-file", names="pseudonyms").getvalue())
    assert {each["withdrawal"] for each in lead.get("api-releases").json()["results"][0]["files"]} == {
        "left-behind"
    }


@pytest.mark.parametrize(
    ("table", "old", "new"),
    [
        ("Answer", b'"plain"', b'"loud"'),
        ("Scheme", b'"rating"', b'"dial"'),
        ("ReleaseChunk", b"UEsD", b"UEsE"),
    ],
)
def test_a_project_file_with_a_damaged_review_is_refused(answered, lead, table, old, new):
    release(lead)
    files = unzipped(lead.call("api-project-file").getvalue())
    files[f"annotation.{table}.jsonl"] = files[f"annotation.{table}.jsonl"].replace(old, new)
    assert brought_in(lead, zip_of(files)) == answered


LOADING = """
import datasets, json, sys
for loaded in (datasets.load_dataset(sys.argv[1]), datasets.load_dataset("json", data_files=sys.argv[2])):
    rows = loaded["train"]
    spans = [(row["target"], each) for row in rows for each in row["review_edits"] or ()]
    print(json.dumps([text[each["target_start"]:each["target_end"]] for text, each in spans]))
"""


@pytest.mark.system
def test_a_release_loads_in_datasets_with_spans_that_cut_the_right_words(
    answered, lead, tmp_path, monkeypatch
):
    files = released_files(lead, release(lead))
    for name, content in (
        unzipped(files["storm-1.0-seq2seq.zip"]) | {"../review.jsonl": files["storm-1.0-review.jsonl"]}
    ).items():
        (path := (tmp_path / "corpus" / name).resolve()).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    command = [sys.executable, "-c", LOADING, tmp_path / "corpus", tmp_path / "review.jsonl"]
    assert (
        records(subprocess.run(command, capture_output=True, check=True).stdout)
        == [["wall. The harbour", "broke"]] * 2
    )


def test_a_release_notices_answers_set_aside_only_while_they_are(answered, lead, ann):
    made = release(lead)

    def changes():
        return {name: n for name, n in lead.get("api-release-changes", made["id"]).json().items() if n}

    reviewer = answered.annotators.get(name="ann").pk
    lead.call("api-review-aside", reviewer)
    assert changes() == {"groups_gone": 2}
    lead.call("api-review-aside", reviewer, undo=True)
    assert changes() == {}


def test_the_command_gives_a_ratings_alpha_from_the_archive(answered, lead, tmp_path, capsys):
    (tmp_path / "corpus.zip").write_bytes(lead.download("archive"))
    command = ["agreement", str(tmp_path / "corpus.zip"), "--level", "interval", "--json"]
    main([*command, "--rating", "meaning"])
    found, shown = json.loads(capsys.readouterr().out), figures(lead)["questions"]["meaning"]["ratings"]
    assert (found["alpha"], found["items"]) == (pytest.approx(shown["interval_alpha"]), shown["items"])
    main(command)
    assert "add --rating with one of: meaning" in capsys.readouterr().err
    assert main([*command, "--rating", "tone"])
