"""Tables in the layouts of published corpora, and our own export."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from annotation.candidates.imports.summary_rows import drop_summary_rows
from annotation.exports.formats import export
from annotation.models import Pair, Vote
from common.formulas import guarded, unguarded
from corpora.models import Segment, Upload
from corpora.readers import SourceFile
from corpora.readers.tables import read_table
from tests.annotation.candidates.imports.test_imports import bring
from tests.corpora.readers.samples import workbook

MSRP = "Quality\t#1 ID\t#2 ID\t#1 String\t#2 String\n"
GRADES = ["1.0", "2.5", "4", "4.75"]


def graded(header, before=""):
    return header + "".join(
        f"{before}Owl {n} hunts.\tOwl {n} eats.\t{grade}\n" for n, grade in enumerate(GRADES)
    )


def outcomes():
    return list(Pair.objects.order_by("a__text").values_list("outcome", flat=True))


def named():
    return dict(Segment.objects.values_list("name", "text"))


@pytest.mark.parametrize(
    "table",
    [
        graded("sentence1\tsentence2\tlabel\n"),
        graded("sentence_A\tsentence_B\trelatedness_score\n"),
        graded("", before="news\t2012test\t"),
    ],
    ids=range(3),
)
def test_graded_gold_needs_a_cutoff(project, lead, table):
    assert "grades from 1 to 4.75" in bring(lead, "gold", table, skip_bad_rows=True)["error"]
    bring(lead, "gold", table, cutoff=4)
    assert outcomes() == ["not", "not", "similar", "similar"]


def test_the_page_takes_a_sheet_and_two_cutoffs(project, lead):
    project.with_partial = True
    project.save()
    rows = [line.split("\t") for line in graded("text a\ttext b\tscore\n").splitlines()]
    file = SimpleUploadedFile("t.xlsx", workbook(Trial=rows[:3], Test=rows))
    assert "Give the lowest grade that is similar." in lead.submit("imports", kind="gold", file=file)
    number = Upload.objects.get().pk
    assert "needs a higher one" in lead.submit("import-preview", number, cutoff=1, partial_cutoff=2)
    lead.submit("import-preview", number, sheet="Test", cutoff=4.5, partial_cutoff=0)
    lead.submit("confirm-upload", number)
    assert outcomes() == ["partial", "partial", "partial", "similar"]


def test_columns_go_by_number_where_there_is_no_header(project, lead):
    table = "aligned\t3-0-1\t3-1-1\tOwls hunt.\tOwls do hunt.\t0.4\n"
    table += "notAligned\t3-0-1\t3-1-2\tOwls hunt.\tIt rains.\t0\n"
    assert "'column 1' looks like one" in bring(lead, "gold", table)["error"]
    bring(lead, "gold", table, columns={"label": "1", "a": "2", "b": "3"})
    assert set(Pair.objects.values_list("a__name", "b__name", "outcome")) == {
        ("3-0-1", "3-1-1", "similar"),
        ("3-0-1", "3-1-2", "not"),
    }


def test_an_id_in_both_columns_is_one_segment_and_only_a_taken_id_is_renamed(project, lead):
    table = MSRP + "1\t1\t2\tOne.\tTwo.\n0\t2\t3\tTwo.\tThree.\n1\t4\t5\tOne.\tFive.\n"
    bring(lead, "gold", table)
    first = {"1": "One.", "2": "Two.", "3": "Three.", "4": "One.", "5": "Five."}
    assert (named(), Pair.objects.count()) == (first, 3)
    assert bring(lead, "gold", table)["report"]["known_labels"] == 3
    later = bring(lead, "gold", MSRP + "1\t1\t6\tOne.\tSix.\n1\t7\t8\tSeven.\tEight.\n", name="dev.tsv")
    assert named() == first | {"dev/1": "One.", "6": "Six.", "7": "Seven.", "8": "Eight."}
    assert "in front: 1." in later["report"]["notices"][0]


def test_our_csv_export_comes_in_again_with_the_same_texts(project, lead):
    texts = ["- Owls hunt.", "=1+1,=2", "@owl hoots", "'-tis late"]
    bring(lead, "gold", "text_a\ttext_b\n{}\t{}\n{}\t{}\n".format(*texts))
    download = export(project=project, taker=None, name="csv", options={})
    table = b"".join(download.content).decode()
    assert bring(lead, "gold", table)["report"]["new_segments"] == 0
    bring(lead, "gold", table.replace("Owls", "Bats"))
    assert set(named().values()) == {*texts, "- Bats hunt."}


@given(st.text('a1 ,;\t\n"=+-@'))
def test_unguarding_undoes_guarding(text):
    assert unguarded(guarded(text)) == text


@pytest.mark.parametrize(
    ("columns", "cells", "notes"),
    [
        ("Ann,Eve,Comment", "yes,no,it is hard to say", ["it is hard to say"] * 2),
        ("Ann,Eve,Eve's note", "yes,no,hard", ["", "hard"]),
        ("Ann,Comment,Eve,Comment", "yes,easy,no,hard", ["easy", "hard"]),
    ],
)
def test_a_wide_sheets_comments_become_notes(project, lead, columns, cells, notes):
    bring(lead, "votes", f"before,after,{columns}\nOwls hunt.,Owls eat.,{cells}\n")
    assert list(Vote.objects.order_by("author__name").values_list("note", flat=True)) == notes


@pytest.mark.parametrize(
    ("last", "is_kept"),
    [
        *(
            (row, False)
            for row in ("Total,,2,1", "Total,,n=3,n=3", "Mean,,0.67,0.33", "Kappa,,1,", "Total,,,")
        ),
        *((row, True) for row in ("Total losses rose.,Losses rose.,,", "Total,Gesamt,2,1", "Total,,1,0")),
    ],
)
def test_a_last_row_is_a_summary_only_if_it_is_unlike_the_others(last, is_kept):
    rows = f"item,text,Ann,Eve\np,Owls hunt.,1,0\nq,Bats fly.,1,1\nr,Owls,0,0\n{last}\n"
    table = read_table(SourceFile("t.csv", rows.encode()), ["item"])
    drop_summary_rows(table)
    assert len(table.rows) == 3 + is_kept
