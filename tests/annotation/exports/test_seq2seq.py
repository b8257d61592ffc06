"""The dataset of groups, and the automatic rows of every format."""

import hashlib
import io
import json
from collections import Counter

import openpyxl
import pytest
import yaml

from annotation.core.verdicts import accept_as_identical
from annotation.exports.seq2seq.licences import hub_name
from annotation.models import Annotator, OpenedPredictions, Pair
from annotation.reports.groups.splits import split_of
from common.errors import InputError
from monalign.cli import _parse
from monalign.cli.exporting import export_to_disk
from tests.support.automatic import make_version
from tests.support.corpus import ids_of, judge, queue_pair, upload_segments
from tests.support.people import Person, rows_of, unzipped
from tests.support.replay import replayed


def named_for(split):
    return next(name for number in range(99) if split_of(name := f"topic {number}") == split)


TRAIN, TEST = named_for("train"), named_for("test")
TEXTS = {
    (TRAIN, "original", "o"): [
        "Fishing boats sank, and the lighthouse lost its roof.",
        "Photo: archive",
        "The mayor promised money for repairs.",
        "Schools reopen on Monday.",
    ],
    (TRAIN, "simple", "s"): [
        "Fishing boats sank.",
        "The lighthouse lost its roof.",
        "Photo: archive",
        "The mayor will pay.",
        "School starts again on Monday.",
    ],
    (TEST, "original", "p"): [
        "Schools reopen on Monday.",
        "Members borrow novels for a month, and magazines for a week.",
        "Photo: library",
        "Parking costs nothing.",
    ],
    (TEST, "simple", "t"): [
        "Schools reopen Monday.",
        "Members borrow novels for a month.",
        "They borrow magazines for a week.",
        "Photo: library",
        "Parking is free.",
    ],
}


@pytest.fixture
@replayed
def corpus(project, lead, ann, ben):
    """In each topic: verified groups, a copy and an automatic link. The test topic's split lacks a link."""
    upload_segments(lead, TEXTS, licence="CC BY-SA 4.0")
    judge([ann, ben], dict.fromkeys(("o1 s1", "o1 s2", "o4 s5", "p1 t1", "p2 t2"), "similar"))
    copies = [queue_pair(project, *ends) for ends in (("o2", "s3"), ("p3", "t4"))]
    accept_as_identical(Pair.objects.filter(pk__in=copies), Annotator.objects.of(lead.member).pk)
    make_version(project, {ids_of(project, "o3 s4"): 0.7, ids_of(project, "p4 t5"): 0.9})
    return project


def dataset(person, **options):
    """By split and a row's ids; and the card."""
    files = unzipped(person.download("seq2seq", **options))
    card = files["README.md"].decode()
    head = yaml.safe_load(card.split("---\n")[1])
    splits = {}
    for each in head["configs"][0]["data_files"]:
        rows = list(map(json.loads, files[each["path"]].splitlines()))
        assert {tuple(row) for row in rows} == {
            tuple(one["name"] for one in head["dataset_info"]["features"])
        }
        splits[each["split"]] = {" ".join(row["source_ids"] + row["target_ids"]): row for row in rows}
    return splits, card


def makers(splits):
    return {split: {ids: row["made_by"] for ids, row in rows.items()} for split, rows in splits.items()}


def test_a_row_is_a_group_and_only_complete_verified_ones_are_held_out(corpus, lead):
    splits, card = dataset(lead)
    assert makers(splits) == {
        "train": {"o1 s1 s2": "verified", "o2 s3": "identical", "o3 s4": "automatic"},
        "test": {"p1 t1": "verified"},
    }
    row = splits["train"]["o1 s1 s2"]
    assert (row["target"], row["type"]) == ("Fishing boats sank. The lighthouse lost its roof.", "1:n")
    assert [(row["probability"], row["copy"]) for row in splits["train"].values()] == [
        (1, False),
        (1, True),
        (0.7, False),
    ]
    for said in (
        "| train | 1 | 3 | 1 | 1 | 1 | 2 | 1 | 0 | 0 |",
        "verified but incomplete, in a topic for validation or test: 1",
        "sharing the text of a segment with a held-out split: 1",
        "license:\n- cc-by-sa-4.0",
        "| CC BY-SA 4.0 | 4 |",
        "automatic links was not measured",
        "@misc{",
    ):
        assert said in card
    assert "no validation split, as no topic" in lead.get("api-export", "seq2seq")["Monalign-Warning"]


def test_options_and_further_work_move_no_topic(corpus, lead, ann, ben):
    usual, _card = dataset(lead)
    fewer, card = dataset(lead, automatic="none", copies="drop")
    assert (list(fewer["train"]), fewer["test"]) == (["o1 s1 s2"], usual["test"])
    assert "No row is automatic." in card
    assert len(dataset(lead, splits="none")[0]["unsplit"]) == 8
    judge([ann, ben], {"p2 t3": "similar", "o3 s4": "not"})
    assert makers(dataset(lead)[0]) == {
        "train": {"o1 s1 s2": "verified", "o2 s3": "identical"},
        "test": {"p1 t1": "verified", "p2 t2 t3": "verified"},
    }


def test_a_tenth_of_the_names_go_to_test_and_a_tenth_to_validation():
    names = [f"story-{number}" for number in range(3000)]
    for name in names:
        fraction = int.from_bytes(hashlib.sha256(name.encode()).digest()[:6], "big") / 2**48
        assert split_of(name) == ("test" if fraction < 0.1 else "validation" if fraction < 0.2 else "train")
    assert 250 < Counter(map(split_of, names))["test"] < 350


@pytest.mark.parametrize(
    ("written", "name"),
    [("CC-BY 4.0", "cc-by-4.0"), (" cc0", "cc0-1.0"), ("CC BY", "other"), ("", "unknown")],
)
def test_a_licence_gets_the_hubs_name_only_where_that_is_sure(written, name):
    assert hub_name(written) == name


def test_other_formats_hold_automatic_rows_only_when_asked_and_mark_them(corpus, lead):
    assert {row["label"] for row in rows_of(lead.download("tsv"))} == {"similar"}
    rows = rows_of(lead.download("tsv", automatic="all"))
    marks = [
        [row[name] for name in ("a", "label", "settled_by", "probability", "model_version")] for row in rows
    ]
    assert marks[-3:] == [
        ["p3", "similar", "identical", "", ""],
        ["o3", "automatic", "automatic", "0.7", "1"],
        ["p4", "automatic", "automatic", "0.9", "1"],
    ]
    sheet = openpyxl.load_workbook(io.BytesIO(lead.download("xlsx", automatic="all"))).active
    assert list(sheet.values)[-1][-2:] == (0.9, 1)

    usual, asked = lead.archive(), lead.archive(automatic="all")
    assert asked.keys() - usual.keys() == {"automatic.tsv"}
    assert asked["alignments.tsv"] == usual["alignments.tsv"]
    assert (
        json.loads(asked["datasheet.json"])["automatic"]["links"] == len(rows_of(asked["automatic.tsv"])) == 2
    )

    usual, asked = (unzipped(lead.download("groups", automatic=value)) for value in ("none", "all"))
    assert asked["groups.src"] == usual["groups.src"]
    assert asked["automatic.dst"] == b"The mayor will pay.\nParking is free.\n"
    rows = [(row["made_by"], row["line"], row["complete"]) for row in rows_of(asked["groups.tsv"])]
    assert rows[-3:] == [("verified", "5", "0"), ("identical", "6", "1"), ("automatic", "2", "0")]

    usual, asked = (
        unzipped(lead.download("training", splits="topic", automatic=each)) for each in ("none", "all")
    )
    assert asked["data/train.jsonl"] == usual["data/train.jsonl"]
    topics = [
        {row["topic"] for row in rows_of(asked[f"details/{name}.tsv"])} for name in ("automatic", "train")
    ]
    assert topics[0] == topics[1]


def test_a_restricted_documents_text_is_in_no_automatic_row(corpus, lead):
    corpus.documents.filter(name="s").update(restricted=True)
    for name in ("seq2seq", "groups", "training", "archive"):
        assert b"will pay" not in b"".join(unzipped(lead.download(name, automatic="all")).values()), name
    assert b"will pay" not in lead.download("jsonl", automatic="all")
    assert b"will pay" in unzipped(lead.download("seq2seq", text="all"))["data/train.jsonl"]


def test_a_lead_who_judges_confirms_before_taking_automatic_rows(corpus, tmp_path):
    judging = Person("judging", corpus, "lead")
    assert judging.get("api-export", "seq2seq").json()["error"]["code"] == "predictions_unopened"
    assert judging.get("download", "tsv", automatic="all", confirm="true").status_code == 302
    command = ["export", "--format", "seq2seq", "--lead", "judging", "-o", str(tmp_path / "data.zip")]
    with pytest.raises(InputError, match="Add --yes"):
        export_to_disk(_parse(command))
    assert "automatic" not in makers(dataset(judging, automatic="none")[0])["train"].values()
    assert "With the automatic" not in judging.page("export")
    assert b"It added 2 automatic links" in unzipped(judging.download("methods"))["methods.md"]
    assert not OpenedPredictions.objects.exists()
    assert "With the automatic groups" in judging.submit("export", confirm="true")
    export_to_disk(_parse(command))
    assert (tmp_path / "data.zip").read_bytes() == judging.download("seq2seq")
