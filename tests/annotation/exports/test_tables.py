"""The tables of pairs, read back by pandas and openpyxl."""

import csv
import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from django.db import connections
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.exports import spreadsheets
from annotation.exports.formats import FORMATS, export
from annotation.models import Pair
from corpora.models import Member
from corpora.projects import create_project
from monalign.cli import export as command
from tests.support.corpus import judge, upload_segments
from tests.support.people import rows_of, unzipped
from tests.support.replay import replayed

AWKWARD = [
    "=1+1",
    '@SUM(A1) "quoted"\tand tabbed',
    "-2 degrees\nnext line",
    "今天下雨 😀 \x07 <b>&",
    "NA",
    "a\u2028b",
]
AS_TEXT = {"dtype": str, "keep_default_na": False}
READERS = {
    "tsv": lambda file: pd.read_csv(file, sep="\t", **AS_TEXT),
    "jsonl": lambda file: pd.read_json(file, lines=True, dtype=False),
    "csv": lambda file: pd.read_csv(file, **AS_TEXT),
    "xlsx": lambda file: pd.read_excel(file, **AS_TEXT),
}


@pytest.fixture
@replayed
def awkward(project, lead, ann, ben):
    upload_segments(lead, {("t", "", "x"): AWKWARD, ("t", "", "=y"): ["Plain."]})
    judge([ann, ben], {f"x{number} =y1": "similar" for number in range(1, len(AWKWARD) + 1)})
    return list(project.segments.filter(document__name="x").order_by("pk").values_list("text", flat=True))


@pytest.mark.parametrize("name", READERS)
def test_negatives_are_only_the_pairs_judged_so(rewrites, lead, name):
    aligned, judged = (
        READERS[name](io.BytesIO(lead.download(name, **query))) for query in ({}, {"pairs": "judged"})
    )
    assert list(aligned.label) == ["similar"] * 9
    assert judged[judged.label != "similar"][["a", "b", "label"]].values.tolist() == [["o1", "s7", "not"]]
    assert list(judged.columns[:5]) == ["a", "b", "label", "text_a", "text_b"]


@pytest.mark.parametrize("name", ["tsv", "jsonl"])
def test_tables_for_programs_keep_the_text_exact(awkward, lead, name):
    assert awkward[:2] == AWKWARD[:2]
    assert list(READERS[name](io.BytesIO(lead.download(name))).text_a) == awkward


def test_no_cell_of_a_spreadsheet_is_a_formula(awkward, lead):
    sheet = openpyxl.load_workbook(io.BytesIO(lead.download("xlsx"))).active
    assert {cell.data_type for row in sheet.iter_rows() for cell in row} == {"s", "n"}
    assert [cell.value for cell in sheet["D"]][1:] == [text.replace("\x07", "␇") for text in awkward]
    assert (sheet["B2"].value, sheet["B2"].number_format, sheet["J2"].value) == ("=y1", "@", 4)
    content = lead.download("csv", separator="semicolon")
    assert content.startswith(b"\xef\xbb\xbfa;b;label")
    table = pd.read_csv(io.BytesIO(content), sep=";", **AS_TEXT)
    assert list(table.text_a) == [f"'{text}" for text in awkward[:3]] + awkward[3:]
    assert set(table.b) == {"'=y1"}


@settings(max_examples=200)
@given(
    st.lists(st.text(' =@,;\t\r\n"a1'), min_size=1, max_size=3),
    st.sampled_from(",;"),
    st.sampled_from(",;\t"),
)
def test_a_csv_has_no_formula_under_any_separator(cells, written, read):
    text = "".join(spreadsheets.csv_lines([cells], written))[1:]
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=read)
    assert not [cell for row in rows for cell in row if re.match(r" *[=@]", cell)]


def test_a_workbook_is_well_formed_and_within_a_cells_limit():
    rows = iter([("text",), ("😀" * 20_000,), ("_x0041_ \uffff",)])
    content = b"".join(spreadsheets.xlsx(rows))
    parts = {name: ElementTree.fromstring(part) for name, part in unzipped(content).items()}
    _header, long, odd = parts["xl/worksheets/sheet1.xml"].itertext()
    assert long == "😀" * 16_381 + " […]"
    assert odd == "_x005F_x0041_ \ufffd"


def test_text_that_looks_like_a_workbooks_markup_stays_text_and_no_file_is_left(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    texts = ["<r><t>a & b</t></r>", "<r>&</r>", "{=1+1}", "mailto:ann", "007", " spaced "]
    content = b"".join(spreadsheets.xlsx(iter([("text",), *zip(texts), ("one\r\ntwo\rthree",)])))
    workbook = openpyxl.load_workbook(io.BytesIO(content))
    assert [cell.value for cell in workbook.active["A"]] == ["text", *texts, "one\ntwo\nthree"]
    assert workbook.properties.created.year == workbook.properties.modified.year == 1980
    assert not list(tmp_path.iterdir())


def test_an_archive_shows_one_moment_while_others_write(transactional_db, rewrites, lead):
    before = lead.download("archive")
    pieces = export(project=lead.project, taker=None, name="archive", options={}).content
    first = next(pieces)
    with ThreadPoolExecutor(1) as elsewhere:
        elsewhere.submit(Pair.objects.update, score=0.123).result()
        elsewhere.submit(connections.close_all)
    assert first + b"".join(pieces) == before != lead.download("archive")


def test_every_format_repeats_its_bytes_and_the_api_gives_the_same(rewrites, lead, ann):
    assert (*FORMATS, "project") == command.FORMATS
    listed = lead.get("api-exports").json()
    assert listed["counts"] == {"complete": 11, "aligned": 9, "rejected": 1, "disputed": 1, "waiting": 1}
    for name in listed["formats"]:
        response = lead.client.get(
            lead.url("api-export", name), {"pairs": "judged"}, headers={"Accept": "text/csv"}
        )
        assert b"".join(response.streaming_content) == lead.download(name, pairs="judged")
    assert "pairs" in lead.get("api-export", "tsv", pairs="some").json()["error"]["fields"]
    assert lead.get("api-export", "docx").status_code == 404
    assert ann.get("api-export", "tsv").status_code == 403


def test_an_empty_project_exports_or_says_why_not(project, lead):
    for name in FORMATS.keys() - {"training", "groups", "seq2seq", "review"}:
        assert bool(lead.download(name)) == (name != "jsonl")
    assert lead.get("api-export", "training").json()["error"]["code"] == "no_pairs"
    assert lead.get("api-export", "seq2seq").json()["error"]["code"] == "no_groups"
    assert (
        "Groups need documents on two sides"
        in lead.client.get(lead.url("download", "groups"), follow=True).text
    )


TEXTS = st.text('ab Z.é\u0301😀今。\t"\n\r\x85\u2028\x07', min_size=1, max_size=40).map(
    lambda text: f"Word {text}"
)


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(one=TEXTS, other=TEXTS, unit=st.sampled_from(["paragraph", "sentence"]))
def test_the_stored_text_at_a_segments_offsets_is_its_text(lead, ann, ben, one, other, unit):
    project = create_project(lead=lead.user, name="Offsets", unit=unit)
    for person in (lead, ann, ben):
        person.project = project
        Member.objects.get_or_create(project=project, user=person.user, defaults={"role": "annotator"})
    lead.upload({"x.txt": f"{one}\n\n{other}", "y.txt": f"{other}\n\n{one}"}, encoding="utf-8")
    ends = [
        list(project.segments.filter(document__name=name).values_list("name", flat=True)) for name in "xy"
    ]
    judge([ann, ben], {f"{a} {b}": "similar" for a, b in zip(*ends, strict=False)})
    stored, archive = dict(project.documents.values_list("name", "text")), lead.archive()
    assert {
        each["id"]: each["text"] for each in map(json.loads, archive["documents.jsonl"].decode().splitlines())
    } == stored
    segments = rows_of(archive["segments.tsv"])
    assert len(segments) == project.segments.count() >= 2
    for row in segments:
        assert stored[row["document"]][int(row["start"]) : int(row["end"])] == row["text"]
    for row in [
        *rows_of(lead.download("tsv")),
        *map(json.loads, lead.download("jsonl").decode().splitlines()),
    ]:
        for end in "ab":
            start, stop = int(row[f"start_{end}"]), int(row[f"end_{end}"])
            assert stored[row[f"document_{end}"]][start:stop] == row[f"text_{end}"]


def test_a_tag_is_agreed_where_every_vote_of_several_gave_it(project, lead, ann, ben):
    lead.call("api-labels", tags=[{"name": "Merge", "key": "m"}, {"name": "Split", "key": "v"}])
    upload_segments(lead, {("t", "", "x"): ["One.", "Two."], ("t", "", "y"): ["Three."]})
    ben.vote(judge([ann], {"x1 y1": "similar"}, tags=["merge"])["x1 y1"], "similar", tags=["merge", "split"])
    judge([ann], {"x2 y1": "similar"}, tags=["merge"])
    lead.call("api-votes-needed", votes=1)
    both, alone = rows_of(lead.download("tsv", names="pseudonyms"))
    assert (both["tags"], both["agreed_tags"], alone["tags"], alone["agreed_tags"]) == (
        "merge split",
        "merge",
        "merge",
        "",
    )
    assert json.loads(both["tags_by_annotator"]) == {
        "annotator-1": ["merge"],
        "annotator-2": ["merge", "split"],
    }
