import gzip
import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from common.errors import InputError
from common.lines import tsv_lines
from corpora.readers import SourceFile
from corpora.readers.tables import read_table
from tests.corpora.readers.samples import as_bytes, workbook

VOTES = ["item", "annotator", "label"]


def table_of(path, content, expected=VOTES, encoding=None):
    return read_table(SourceFile(path, as_bytes(content)), expected, encoding)


def values(table):
    return [[row.cell(column) for column in table.columns] for row in table.rows]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("v.csv", "item,annotator,label\n1,Ann,yes\n2,Bo,no\n"),
        ("v.csv", "sep=;\r\nItem;Annotator;Label;;\r\n;;;;\r\n1;Ann;yes;;\r\n2;Bo;no;;\r\n"),
        ("v.csv", 'Votes, round 1\nLabel\n\n ITEM , annotator , label\n1, "Ann" , yes\n2, Bo, no'),
        ("v.tsv", "item|annotator|label\n1|Ann|yes\nitem|annotator|label\n2|Bo|no\n"),
        ("v.txt", "item\tannotator\tlabel\r1\tAnn\tyes\r2\tBo\tno\r".encode("utf-16")),
        ("v.csv.gz", gzip.compress(b"item,annotator,label\n1,Ann,yes\n2,Bo,no\n")),
        (
            "v",
            '{"item": 1, "annotator": "Ann", "label": "yes"}\n\n'
            '{"Item": 2, "annotator": "Bo", "label": "no"}',
        ),
        (
            "v.xlsx",
            workbook(
                Notes=[["Read me"]],
                Votes=[["Round 1"], [], [None, *VOTES], [None, 1, "Ann", "yes"], [None, 2.0, "Bo", "no"]],
            ),
        ),
    ],
    ids=range(8),
)
def test_however_it_is_saved_the_table_is_the_same(path, content):
    table = table_of(path, content)
    assert [table.require(name) for name in VOTES] == table.columns
    assert values(table) == [["1", "Ann", "yes"], ["2", "Bo", "no"]]


def test_a_header_with_none_of_the_expected_names_is_found_under_a_title():
    table = table_of("v.csv", "Votes of May;;\n\npair;Ann;Bo\n1;yes;no\n2;;no\n3;no;no\n")
    assert (table.columns, [row.line for row in table.rows]) == (["pair", "Ann", "Bo"], [4, 5, 6])


def test_a_value_that_is_an_expected_name_is_not_the_header():
    assert table_of("v.csv", "first,second\nx,a\ny,z\n", ["a", "b"]).columns == ["first", "second"]


@pytest.mark.parametrize("title", ["Exported,2009-05-01\n", "Votes,draft\n\n", "Label\n"])
def test_one_expected_name_finds_the_header_under_a_title(title):
    assert table_of("v.csv", f"{title}nr,label\n1,yes\n2,no\n").columns == ["nr", "label"]


def test_lookup_is_blind_to_case_and_spaces_and_takes_aliases():
    table = table_of("v.csv", "Text A,RATER\nx,y\n")
    assert (table.column("text_a"), table.column("annotator", "rater"), table.column("b")) == (
        "Text A",
        "RATER",
        None,
    )
    with pytest.raises(InputError, match=r"no column named 'label'.*Text A, RATER"):
        table.require("label")


def test_unnamed_and_repeated_columns_lose_nothing():
    table = table_of("v.csv", ",item,label,label\n0,p,yes,no\n")
    assert table.columns == ["column 1", "item", "label", "label (column 4)"]
    assert values(table) == [["0", "p", "yes", "no"]]


def test_lines_are_counted_through_cells_that_span_several():
    assert [row.line for row in table_of("v.csv", 'item,label\n"a\nb",yes\nc,no\n').rows] == [2, 4]


def test_tsv_without_quoting_keeps_its_quotation_marks():
    assert values(table_of("v.tsv", 'item\tlabel\n"Go," he said\tyes\n"Odd\tno\n')) == [
        ['"Go," he said', "yes"],
        ['"Odd', "no"],
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "empty"), ("\n,,\n", "empty"), ("item,label\n1,yes\n2,no,maybe\n", "line 3")],
)
def test_errors_name_the_file_and_the_cause(content, message):
    with pytest.raises(InputError, match=f"^v.csv: .*{message}"):
        table_of("v.csv", content)


@given(
    st.lists(st.tuples(st.text('xé \t\n",;|\\\u2028'), st.text('y \t\n",;').map("z{}".format)), max_size=5)
)
def test_our_own_tsv_is_read_exactly(rows):
    # Such a cell may look just like two rows with a stray quotation mark in each.
    assume(not any("\t" in cell and "\n" in cell for row in rows for cell in row))
    table = table_of("p.tsv", "".join(tsv_lines([("a", "b"), *rows])), ["a", "b"], "utf-8")
    assert [(row.cells["a"], row.cells["b"]) for row in table.rows] == rows


SAID = [["1", '"Stay in, she said.', "She said to stay in."], ["0", 'Go out."', "It rained all day."]]


@pytest.mark.parametrize(
    "rows",
    [
        SAID,
        [SAID[0], ["1", "A gate fell over.", "The gate fell."], SAID[1]],
        [["1", '"Stay in.', 'Stay inside."']],
        [["1", '"Stay in."', 'She said "stay".']],
        [["1", '"Stay in today."', "She said to stay in."]],
    ],
    ids=range(5),
)
def test_stray_quotation_marks_join_neither_rows_nor_cells(rows):
    content = "".join("\t".join(row) + "\n" for row in [["label", "x", "y"], *rows])
    assert values(table_of("v.tsv", content)) == rows


def test_a_quoted_cell_may_hold_indented_paragraphs():
    assert values(table_of("v.tsv", 'item\tlabel\na\t"One.\n\tTwo."\n')) == [["a", "One.\n\tTwo."]]


def test_rows_that_quotation_marks_join_in_a_csv_are_named():
    table = table_of("v.csv", 'label,x,y\n1,"Stay in.,Stay.\n0,Go out.",It rained.\n')
    assert table.notices == ["Quotation marks make one row of lines 2 to 3."]


@pytest.mark.parametrize(
    "rows",
    [
        [["Owls hunt, mostly, at night.", "Owls hunt at night."], ["Bats, too, fly.", "Bats fly."]],
        [["1", "An owl is on a post", "An owl sits on a post"], ["2", "A bat is in a cave", "A bat hangs"]],
        [["猫头鹰在夜间捕食。", "猫头鹰晚上找吃的。"], ["蝙蝠会飞。", "蝙蝠能飞。"]],
        [["x:1", "y:1", "yes"], ["x:2", "y:3", "no"]],
        [["label", "7-0-1", "Owls hunt.", "0.2"], ["other", "7-0-2", "Bats fly.", "0"]],
        [["other", "7-0-1", "Owls do hunt at night.", "0.2"], ["label", "7-0-2", "Bats fly.", "0"]],
        [["Owls hunt at night.", "Owls hunt late."]],
        [["1", "Diet", "Food"], ["2", "Owls hunt at night.", "Owls hunt late."]],
        [["", "Owls hunt late."], ["2", "Bats fly at dusk."], ["3", "It rains a lot."]],
    ],
    ids=range(9),
)
@pytest.mark.parametrize("path", ["v.tsv", "v.xlsx", "v.json"])
def test_a_table_without_a_header_keeps_every_row(rows, path):
    saved = {"v.tsv": "".join(tsv_lines(rows)), "v.xlsx": workbook(Sheet=rows), "v.json": json.dumps(rows)}
    table = table_of(path, saved[path], encoding="utf-8")
    assert (values(table), table.require("2")) == (rows, "column 2")
    assert "No header was found" in table.notices[0]


@pytest.mark.parametrize(
    "header",
    ["nr\tSatz\tKlar", "item\tThe sentence as shown\t1", "\t0\t1", "No.\tSentence\tIs it a clear one?"],
)
def test_unusual_names_are_still_a_header(header):
    table = table_of("v.tsv", f"{header}\n0\tOwls hunt at night.\tyes\n1\tBats fly at dusk.\tno\n")
    assert [row.line for row in table.rows] == [2, 3]


@pytest.mark.parametrize(("header", "lines"), [("yes", [2]), ("no", [1, 2])])
@pytest.mark.parametrize("content", [b"owl,bat\ncat,dog\n", b"1,2\n3,4\n"])
def test_the_user_decides_whether_there_is_a_header(content, header, lines):
    assert [row.line for row in read_table(SourceFile("v.csv", content), [], header=header).rows] == lines


def test_a_columns_number_is_its_place_in_the_file_unless_a_column_has_that_name():
    table = table_of("v.csv", "item,,label,1\np,,yes,no\n")
    assert [table.column(number) for number in "01235"] == [None, "1", None, "label", None]


def test_without_a_header_some_rows_may_have_more_cells():
    table = table_of("v.csv", '4.2\t"Owls hunt.\tOwls eat.\n0.4\tBats fly.\tIt rains.\tforum\n')
    assert values(table) == [
        ["4.2", '"Owls hunt.', "Owls eat.", ""],
        ["0.4", "Bats fly.", "It rains.", "forum"],
    ]


@pytest.mark.parametrize("header", ["Satz,1,2", "item,104,7"])
def test_annotators_may_be_named_by_number(header):
    assert table_of("v.csv", f"{header}\nOwls hunt.,1,0\nBats fly.,0,0\n").columns == header.split(",")


def test_an_open_quotation_mark_in_the_first_row_does_not_hide_it():
    rows = [
        ["1", '"Stay in.', "Stay at home."],
        ["2", "Bats fly.", 'Bats "fly" a lot.'],
        *[["3", "It rains.", "It is wet."]] * 2,
    ]
    assert values(table_of("v.tsv", "".join("\t".join(row) + "\n" for row in rows))) == rows


def test_a_spreadsheet_quotes_the_texts_that_hold_commas():
    assert values(table_of("v.tsv", 'item\tlabel\n"Owls hunt, they say."\tOwls do hunt.\n')) == [
        ["Owls hunt, they say.", "Owls do hunt."]
    ]


def test_quotation_marks_that_join_two_rows_make_no_index():
    rows = [["0", "Owls hunt.", '"Stay in.'], ["1", 'Go out."', "It rains."]]
    assert values(table_of("v.tsv", "".join("\t".join(row) + "\n" for row in [VOTES, *rows]))) == rows
