"""MSRP, PAN, groups and coverage, against their descriptions in docs/reference/exports.md."""

import csv
import io
import json
from xml.etree import ElementTree

import pandas as pd

from tests.support.corpus import judge, upload_segments
from tests.support.people import rows_of, unzipped

NAMES = "suspicious-document00002-source-document00001.xml"


def test_msrp_has_five_unquoted_columns_and_numbers_for_ids(project, lead, ann, ben):
    upload_segments(lead, {("t", "", "x"): ['"Odd\tstart', "Two\nlines."], ("t", "", "y"): ["Plain."]})
    judge([ann, ben], {"x1 y1": "similar", "x2 y1": "not"})
    table = pd.read_csv(io.BytesIO(lead.download("msrp")), sep="\t", quoting=csv.QUOTE_NONE)
    assert list(table.columns) == ["Quality", "#1 ID", "#2 ID", "#1 String", "#2 String"]
    assert table.values.tolist() == [[1, 1, 3, '"Odd start', "Plain."], [0, 2, 3, "Two lines.", "Plain."]]
    numbers = {row["number"]: row["id"] for row in rows_of(lead.archive()["segments.tsv"])}
    assert numbers == {"1": "x1", "2": "x2", "3": "y1"}
    assert len(lead.download("msrp", pairs="aligned").splitlines()) == 2


def passages(files, path, feature):
    document = ElementTree.fromstring(files[path])
    assert (document.tag, {each.get("name") for each in document}) == ("document", {feature})

    def cut(name, node, end):
        start = int(node.get(f"{end}_offset"))
        return files[name].decode()[start : start + int(node.get(f"{end}_length"))].split("\n\n")

    return [
        (
            cut(f"src/{each.get('source_reference')}", each, "source"),
            cut(f"susp/{document.get('reference')}", each, "this"),
        )
        for each in document.iter("feature")
    ]


def test_pan_merges_consecutive_alignments_into_one_passage(rewrites, lead):
    files = unzipped(lead.download("pan", pairs="judged"))
    assert files["pairs"] == b"suspicious-document00002.txt source-document00001.txt\n"
    original, simple = (each.text.split("\n\n") for each in rewrites.documents.order_by("pk"))
    assert passages(files, f"truth/{NAMES}", "plagiarism") == [
        (original[:6], simple[:6]),
        (original[6:7], simple[7:]),
    ]
    assert passages(files, f"rejected/{NAMES}", "not-aligned") == [(original[:1], simple[6:7])]
    assert [row["document"] for row in rows_of(files["documents.tsv"])] == ["o", "s"]
    assert f"rejected/{NAMES}" not in unzipped(lead.download("pan"))


def test_pan_never_lists_two_documents_as_sharing_nothing(project, lead, ann, ben):
    upload_segments(lead, {("t", "", "<x>"): ["😀 One.", "Two."], ("t", "", "y"): ["Three."]})
    judge([ann, ben], {"<x>2 y1": "not"})
    files = unzipped(lead.download("pan", pairs="judged"))
    assert files["pairs"] == b""
    assert passages(files, f"rejected/{NAMES}", "not-aligned") == [(["Two."], ["Three."])]


def test_groups_are_joined_typed_and_line_parallel(rewrites, lead):
    files = unzipped(lead.download("groups", pairs="judged"))
    rows = rows_of(files["groups.tsv"])
    assert [
        (row["type"], row["label"], json.loads(row["src_ids"]), json.loads(row["dst_ids"])) for row in rows
    ] == [
        ("identical", "similar", ["o1"], ["s1"]),
        ("", "not", ["o1"], ["s7"]),
        ("split", "similar", ["o2"], ["s2", "s3"]),
        ("merge", "similar", ["o3", "o4"], ["s4"]),
        ("n:m", "similar", ["o5", "o6"], ["s5", "s6"]),
        ("1:1", "similar", ["o7"], ["s8"]),
    ]
    src, dst = (files[f"groups.{end}"].decode().splitlines() for end in ("src", "dst"))
    assert (src[1], dst[1]) == ("Boats sank and nets were lost.", "Boats sank. Nets were lost.")
    assert [(row["line"], row["src_text"], row["dst_text"]) for row in rows if row["line"]] == [
        (str(line), *texts) for line, texts in enumerate(zip(src, dst, strict=True), 1)
    ]


def test_the_first_side_comes_first_even_when_it_was_stored_last(rewrites, lead):
    rewrites.sides = ["simple", "original"]
    rewrites.save()
    assert {row["a"][0] for row in rows_of(lead.download("tsv"))} == {"s"}
    assert {row["a"][0] for row in rows_of(lead.archive()["votes.tsv"])} == {"s"}
    rows = rows_of(unzipped(lead.download("groups"))["groups.tsv"])
    assert [row["type"] for row in rows] == ["identical", "merge", "split", "n:m", "1:1"]


def test_coverage_counts_as_examined_only_what_is_in_a_complete_pair(rewrites, lead):
    table = pd.read_csv(io.BytesIO(lead.download("coverage")), sep="\t")
    assert table.drop(columns=["topic", "side"]).values.tolist() == [
        ["o", 8, 7, 7, 0.875, 0.875],
        ["s", 8, 8, 7, 1.0, 0.875],
    ]
