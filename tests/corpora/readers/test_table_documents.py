import datetime
import io
import json

import pandas as pd
import pytest

from tests.corpora.readers.samples import PARAGRAPHS, cause, only_document, reading, texts, workbook

MAY_DAY = datetime.date(2009, 5, 1)


def named_texts(result):
    return [(document.name, document.text) for document in result.documents]


def dates(*values, **options):
    rows = "".join(f'Words.,"{value}"\n' for value in values)
    return [document.date for document in reading({"t.csv": "text,date\n" + rows}, **options).documents]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("t.csv", '\ufefftext,id\n"One, two.",a\nThree.,b\n'),
        ("t.csv", 'ID,Text\na,"One, two."\nb,Three.\n'),
        ("t.csv", "id; TEXT \na;One, two.\nb;Three.\n"),
        ("t.csv", 'Articles, May 2009\nid,text\n\na,"One, two."\n,\nb,Three.\n\n'),
        ("t.txt", "id\ttext\na\tOne, two.\nb\tThree.\n"),
        ("t.json", '[{"id": "a", "text": "One, two."},\n {"id": "b", "text": "Three."}]'),
        (
            "t.json",
            '{"version": 1, "data": [{"id": "a", "body": "One, two."}, {"id": "b", "body": "Three."}]}',
        ),
        ("t.jsonl", '{\n"id": "a",\n"text": "One, two."\n}\n{"id": "b", "text": ["Three."]}\n'),
        ("t.xlsx", workbook(Sheet=[["Articles"], ["id", "text"], ["a", "One, two."], [], ["b", "Three."]])),
    ],
    ids=range(9),
)
def test_each_row_is_a_document(path, content):
    assert named_texts(reading({path: content})) == [("a", "One, two."), ("b", "Three.")]


def test_rows_without_ids_are_numbered_and_one_column_needs_no_quotes():
    assert named_texts(reading({"t.csv": "text\nOne, two.\n\nThree.\n"})) == [
        ("t-1", "One, two."),
        ("t-2", "Three."),
    ]


def test_details_come_from_columns_and_the_rest_is_kept():
    header, row = (
        "id,text,Topic,side,Headline,source,License,Desk",
        "a,Words.,flood,original,=1+1,Post,CC0,city",
    )
    result = reading({"folder/t.csv": f"{header}\n{row}\n"})
    (found,) = result.documents
    assert (found.topic, found.side, found.title) == ("flood", "original", "=1+1")
    assert (found.source, found.licence, found.extra) == ("Post", "CC0", {"Desk": "city"})
    assert (result.files[0].columns["title"], result.files[0].columns_found) == (
        "Headline",
        header.split(","),
    )


def test_rows_with_a_document_and_an_id_are_ready_made_segments():
    rows = 'document,id,text,speaker\nx,s1,Stop. Go.,Ann\ny,s2,Other.,Bo\nx,s3,"Two\nlines",Cy\n'
    first, second = reading({"t.csv": rows}, unit="sentence").documents
    assert [span.name for span in first.segments + second.segments] == ["s1", "s3", "s2"]
    assert first.segment_texts() == ["Stop. Go.", "Two\nlines"]
    assert (first.extra, second.extra) == ({"speaker": "Ann\nCy"}, {"speaker": "Bo"})


def test_a_row_with_a_list_of_documents_is_a_topic():
    row = {"topic": "flood", "documents": [{"id": "a", "text": "One."}, "Two."], "references": ["Both."]}
    result = reading({"t.jsonl": json.dumps(row)})
    assert [(d.topic, d.name, d.text) for d in result.documents] == [
        ("flood", "a", "One."),
        ("flood", "t-2", "Two."),
    ]


def test_with_no_text_column_the_columns_are_listed_and_one_can_be_chosen():
    files = {"t.csv": "name,remark\na,Fine.\n"}
    (skipped,) = reading(files).skipped
    assert "name, remark" in skipped.cause
    assert skipped.columns_found == ["name", "remark"]
    assert named_texts(reading(files, columns={"text": "Remark", "id": "name"})) == [("a", "Fine.")]
    assert "'story'" in reading(files, columns={"text": "story"}).skipped[0].cause


def test_the_one_column_of_prose_is_taken_with_a_notice_but_not_one_of_two():
    result = reading({"t.tsv": f"nr\tBericht\n1\t{PARAGRAPHS[0]}\n"})
    assert result.notices == ["t.tsv: The text is taken from the column 'Bericht'."]
    assert "Several columns" in cause("t.tsv", f"x\ty\n{PARAGRAPHS[0]}\t{PARAGRAPHS[1]}\n")


def test_a_table_without_a_header_does_not_lose_its_first_row():
    assert texts("t.tsv", f"1\t{PARAGRAPHS[0]}\n2\t{PARAGRAPHS[1]}\n") == PARAGRAPHS[:2]


def test_a_role_can_be_given_to_no_column():
    document = only_document("t.csv", "text,date\nWords.,05/03/2009\n", columns={"date": ""})
    assert (document.date, document.extra) == (None, {"date": "05/03/2009"})


@pytest.mark.parametrize("rest", ["2;Next\n", '2;"Next"\n'])
def test_an_unclosed_quotation_mark_names_its_line(rest):
    assert "line 2" in cause("t.csv", f'id;text\n1;"Odd start\n{rest}')


def test_broken_json_names_its_line():
    assert "line 2" in cause("t.jsonl", '{"text": "One."}\n{"text": "Two.\n{"text": "Three."}\n')


def test_a_row_without_text_is_named():
    assert reading({"t.csv": "id,text\na,\nb,Words.\n"}).notices == [
        "t.csv: Left out for having no text: line 2."
    ]


def test_a_row_without_the_topic_that_others_have_is_named():
    (notice,) = reading({"t.csv": "topic,text\nflood,One.\n,Two.\n"}).notices
    assert "no topic: line 3" in notice


@pytest.mark.parametrize("typed", ["Flood", "flood.", "ｆｌｏｏｄ"])
def test_a_topic_typed_another_way_is_the_same_topic(typed):
    result = reading({"t.csv": f"topic,text\n{typed},One.\nflood,Two.\nflood,Three.\n"})
    assert {document.topic for document in result.documents} == {"flood"}
    assert f"{typed} as flood" in result.notices[0]


def test_a_cell_of_200_000_characters():
    assert texts("t.csv", "id,text\na," + "word " * 40_000) == [("word " * 40_000).strip()]


@pytest.mark.parametrize(
    "rows", ["id,text\na,One.\nb,Two.\na,Three.\n", "document,id,text\nx,a,One.\nx,b,Two.\nx,a,Three.\n"]
)
def test_two_rows_with_one_id_name_both_lines(rows):
    assert "'a' is on both line 2 and line 4" in cause("t.csv", rows)


@pytest.mark.parametrize(
    "written",
    [
        *("2009-05-01", "1 May 2009", "May 1, 2009", "2009/5/1", "20090501", "01-May-09", "2009年5月1日"),
        *("2009-05-01T23:30:00-05:00", "Fri, 01 May 2009 23:30:00 -0500", "39934", "1241136000000"),
    ],
)
def test_dates_in_many_spellings(written):
    assert dates(written) == [MAY_DAY]


def test_a_date_cell_and_a_date_in_the_language_of_the_text():
    assert only_document("t.xlsx", workbook(Sheet=[["text", "date"], ["Words.", MAY_DAY]])).date == MAY_DAY
    assert dates("1. Mai 2009", language="de") == [MAY_DAY]


@pytest.mark.parametrize("written", ["05/03/2009", "5.3.09", "05-03-2009 10:00", "Thu 05/03/2009"])
def test_day_and_month_are_never_guessed(written):
    assert f"{written} on line 2 is ambiguous" in cause("t.csv", f"text,date\nWords.,{written}\n")


def test_the_order_comes_from_the_column_or_the_user():
    assert dates("01/05/2009", "13/05/2009")[0] == dates("05/01/2009", "05/13/2009")[0] == MAY_DAY
    assert dates("01/05/2009", date_order="dmy") == dates("05/01/2009", date_order="mdy") == [MAY_DAY]
    assert "two orders" in cause("t.csv", "text,date\nOne.,13/05/2009\nTwo.,05/13/2009\n")


@pytest.mark.parametrize("written", ["May 2009", "2009", "2009-02-30", "2 days ago", "10am 05/03/2009"])
def test_what_is_no_certain_date_is_kept_as_written_with_a_notice(written):
    result = reading({"t.csv": f"text,date\nWords.,{written}\n"})
    assert (result.documents[0].date, result.documents[0].extra) == (None, {"date as written": written})
    assert "line 2" in result.notices[0]


OWLS = ["Owls hunt, mostly, at night.", 'Bats "see" by ear, they say.']


def segments(result):
    assert result.skipped == []
    return [
        (span.name, text)
        for document in result.documents
        for span, text in zip(document.segments, document.segment_texts(), strict=True)
    ]


@pytest.mark.parametrize("name", ["text", "Satz", 0])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_frames_index_is_no_text(name, separator):
    assert texts("t.csv", pd.DataFrame({name: OWLS}).to_csv(sep=separator)) == OWLS


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table", "lists", "keyed"])
def test_every_json_layout_of_a_frame_is_the_same_table(orient):
    frame = pd.DataFrame({"id": ["a", "b"], "text": OWLS}, index=[4, 9])
    others = {"lists": json.dumps(frame.to_dict("list")), "keyed": frame.set_index("id").to_json()}
    result = reading({"t.json": others.get(orient) or frame.to_json(orient=orient)})
    assert named_texts(result) == list(zip("ab", OWLS, strict=True))


def test_nested_json_is_never_taken_for_text():
    assert "holds objects" in cause("t.jsonl", '{"id": 1, "text": {"en": "Owls hunt at night."}}')


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("Sentence ID\tString\n", {}),
        ("Birds of May\n\nNr\tSatz\n", {}),
        ("", {}),
        ("", {"columns": {"text": "2"}, "rule": "lines"}),
    ],
)
def test_a_text_file_with_tabbed_columns_is_a_table(header, options):
    content = f"{header}1\t{OWLS[0]}\n2\t{OWLS[1]}\n"
    assert texts("t.txt", content.encode("utf-16"), **options) == OWLS


@pytest.mark.parametrize("marks", [("", ""), ("1.", "2."), ("•", "•"), ("Ann:", "Bo:")])
def test_indents_lists_and_transcripts_stay_prose(marks):
    result = reading({"t.txt": "".join(f"{mark}\t{text}\n" for mark, text in zip(marks, OWLS, strict=True))})
    assert result.files[0].format == "text"


def test_a_chosen_column_makes_a_table_of_a_text_file_or_is_said_to_have_no_effect():
    chosen = {"text": "Satz"}
    assert texts("t.txt", f"Nr;Satz\n1;{OWLS[0]}\n", columns=chosen) == OWLS[:1]
    assert "no file was read as a table" in reading({"t.txt": OWLS[0]}, columns=chosen).notices[0]


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        ("doc_id,paragraph_id,text\nx,0,One.\nx,1,Two.\ny,0,Three.\n", ["x:0", "x:1", "y:0"]),
        ("document,text\nx,One.\ny,Three.\nx,Two.\n", ["x:1", "x:2", "y:1"]),
        ("side,doc,id,text\nold,x,1,One.\nold,x,2,Two.\nnew,x,1,Three.\n", ["old/x:1", "old/x:2", "new/x:1"]),
        ("id,filename,text\n7,x,One. Two.\n8,y,Three.\n", ["x:1", "x:2", "y:1"]),
        ('id,document,text\n7,x,"One.\n\nTwo."\n8,y,Three.\n', ["x:1", "x:2", "y:1"]),
        ("id,filename,text\n7,x,One.\n8,y,Two.\n9,z,Three.\n", ["7", "8", "9"]),
    ],
    ids=range(6),
)
def test_rows_are_segments_or_whole_articles_as_their_ids_show(rows, names):
    found = segments(reading({"t.csv": rows}, unit="sentence"))
    assert found == list(zip(names, ["One.", "Two.", "Three."], strict=True))


def test_a_column_of_dates_is_taken_or_named():
    assert only_document("t.csv", "text,publish_date\nWords.,2009-05-01\n").date == MAY_DAY
    assert "crawl_date" in reading({"t.csv": "text,crawl_date\nWords.,2009-05-01\n"}).notices[0]


def test_merged_cells_count_for_each_row_on_the_sheet_that_is_chosen():
    saved = io.BytesIO()
    rows = [("owls", "a", "One."), ("owls", "b", "Two."), ("bats", "c", "Three.")]
    with pd.ExcelWriter(saved, engine="openpyxl") as book:
        for title, part in {"May": rows[2:], "June": rows}.items():
            frame = pd.DataFrame(part, columns=["topic", "id", "text"])
            frame.set_index(["topic", "id"]).to_excel(book, sheet_name=title)
    files = {"t.xlsx": saved.getvalue()}
    assert "'May' was read, and not: June (--sheet NAME)" in reading(files).notices[0]
    for sheet in ("june", "2"):
        assert [(d.topic, d.name, d.text) for d in reading(files, sheet=sheet).documents] == rows
    assert "The sheets are: May, June" in reading(files, sheet="July").skipped[0].cause


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("t.csv", pd.DataFrame({"text": OWLS}).to_csv(index_label=False)),
        ("t.tsv", pd.DataFrame({"Nr": [5, 6], "Satz": OWLS}).to_csv(index_label=False, sep="\t")),
        ("t.csv", pd.Series(OWLS).to_csv(header=False)),
        ("t.json", pd.Series(OWLS).to_json()),
        ("t.csv", "\n".join(OWLS)),
    ],
    ids=range(5),
)
def test_an_index_with_no_place_in_the_header_and_bare_lists_of_sentences(path, content):
    assert texts(path, content) == OWLS


def test_a_topic_typed_another_way_does_not_cut_a_document_in_two():
    assert only_document("t.csv", "topic,document,text\nOwls,x,One.\nowls,x,Two.\n").text == "One.\n\nTwo."


def test_json_of_bare_texts_gives_every_text():
    passages = ["The river rose on Monday night, and fell by dawn.", "It burned.", "Nobody was hurt."]
    assert texts("a.json", json.dumps(passages)) == passages
    documents = reading({"a.json": json.dumps(dict(zip("xyz", passages, strict=True)))}).documents
    assert [(each.name, each.text) for each in documents] == list(zip("xyz", passages, strict=True))


def test_an_exported_cell_with_a_tab_and_a_line_break_stays_one_cell():
    table = 'id\ttext\r\na\t"The river rose\non Monday\tat night."\r\nb\tThe mill burned.\r\n'
    assert texts("a.tsv", table, rule="empty-lines") == [
        "The river rose on Monday\tat night.",
        "The mill burned.",
    ]
