import json
import subprocess
import sys
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import InputError
from corpora.readers import RULES, ReadOptions, SourceFile, read
from tests.corpora.readers.samples import PARAGRAPHS, PROSE, cause, only_document, reading, texts

PORTUGUESE = (
    "O rio subiu dois metros durante a noite, e a câmara reuniu de madrugada para decidir se as ruas "
    "mais baixas seriam evacuadas. Ninguém ficou ferido, disse a presidente aos jornalistas."
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_encoding_and_line_end_gives_the_same_text(encoding, line_end):
    document = only_document("a.txt", PROSE.replace("\n", line_end).encode(encoding))
    assert document.text == PROSE.strip()
    assert document.segment_texts() == PARAGRAPHS


def test_a_named_encoding_is_taken_and_reported():
    result = reading({"a.txt": "Да.".encode("koi8-r")}, encoding="KOI8-R")
    assert (result.documents[0].text, result.files[0].encoding) == ("Да.", "koi8-r")
    assert "not valid utf-8" in cause("a.txt", PROSE.encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("\n\n".join(textwrap.fill(p, 72) for p in PARAGRAPHS), "empty-lines"),
        ("\n".join(PARAGRAPHS), "lines"),
        ("\n".join(textwrap.fill(p, 66, initial_indent="    ") for p in PARAGRAPHS), "indents"),
        ("\n".join(textwrap.fill(p, 66) for p in PARAGRAPHS), "short-lines"),
    ],
)
def test_the_paragraph_rule_is_found_and_reported(text, rule):
    result = reading({"a.txt": text})
    assert result.documents[0].segment_texts() == PARAGRAPHS
    assert result.files[0].rule == rule


def test_the_rule_can_be_overruled():
    assert texts("a.txt", "\n".join(PARAGRAPHS), rule="empty-lines") == [" ".join(PARAGRAPHS)]


def test_one_segment_a_line_is_split_no_further():
    assert texts("a.txt", "Stop. Go.\nand so on\n", unit="sentence", rule="segments") == [
        "Stop. Go.",
        "and so on",
    ]


@pytest.mark.parametrize(("unit", "count"), [("paragraph", 1), ("sentence", 120_000)])
def test_three_megabytes_in_one_paragraph_come_in(unit, count):
    assert len(texts("a.txt", "The river rose at night. " * 120_000, unit=unit)) == count


def test_markup_formulas_and_control_characters_stay_text():
    text = f"<script>alert(1)</script> =1+1\ta bell \x07 {PARAGRAPHS[0]}"
    document = only_document("<b>=1+1\t.txt", text)
    assert (document.name, document.segment_texts()) == ("<b>=1+1", [text])


def test_a_document_of_stop_words_is_kept():
    assert texts("a.txt", "It is what it is.") == ["It is what it is."]


def test_nul_and_lone_surrogates_are_not_stored():
    document = only_document("a\udc80.jsonl", json.dumps({"text": "a\0b\ud800c\r\rd", "title": "\0t"}))
    assert (document.text, document.title, document.path) == ("ab\ufffdc\n\nd", "t", "a\ufffd.jsonl")


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n\n", "no text"),
        ("a.txt", bytes(range(256)) * 4, "binary"),
        ("a.zip", b"PK\x03\x04 cut short", "not a zip"),
        ("a.txt.gz", b"\x1f\x8b\x08 cut short", "damaged"),
        ("a.docx", b"plain words", "not a Word document"),
        ("a.xlsx", b"plain words", "not an Excel workbook"),
        ("a.pdf", b"%PDF-1.4 cut short", "not a PDF"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "save it as .docx"),
        ("a.xml", b"<book><p>Words</p></book>", "other than TEI and newswire"),
    ],
)
def test_one_bad_file_among_fifty_is_named_and_the_rest_come_in(path, content, expected):
    result = reading({path: content} | {f"{n}.txt": f"Report {n}." for n in range(49)})
    assert len(result.documents) == 49
    assert [(skipped.path, expected in skipped.cause) for skipped in result.skipped] == [(path, True)]


@pytest.mark.parametrize(
    "option",
    [{"language": "xx"}, {"encoding": "rot13"}, {"unit": "word"}, {"rule": "x"}, {"columns": {"x": "y"}}],
)
def test_an_unknown_option_is_refused(option):
    with pytest.raises(InputError, match="Unknown"):
        reading({"a.txt": PROSE}, **option)


def test_a_notice_names_the_files_in_another_language():
    files = {"en.txt": PROSE, "pt.txt": PORTUGUESE, "short.txt": "Bom dia."}
    assert reading(files).language_warnings == [
        "The text looks more like Portuguese (pt) than English in: pt.txt."
    ]
    assert reading(files, language="pt").language_warnings == [
        "The text looks more like English (en) than Portuguese in: en.txt."
    ]


def test_progress_rises_to_one():
    shares = []
    read([SourceFile(f"{n}.txt", b"Words.") for n in range(4)], ReadOptions(), progress=shares.append)
    assert shares == [0.25, 0.5, 0.75, 1]


def test_plain_text_needs_no_heavy_library():
    script = (
        "import sys; from corpora.readers import *;"
        "assert read([SourceFile('a.txt', b'Words.')], ReadOptions()).documents; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"django", "openpyxl", "docx", "pypdfium2", "trafilatura", "dateparser"} & set(loaded.split())


@given(
    st.text('aB é。.-"\n\r\t\0\u2028😀'),
    st.sampled_from(list(RULES)),
    st.sampled_from(["paragraph", "sentence"]),
)
def test_segments_hold_all_the_text_in_order(text, rule, unit):
    result = reading({"a.txt": "x" + text}, rule=rule, unit=unit, encoding="utf-8")
    segments = result.documents[0].segment_texts()
    assert all(segment and segment == segment.strip() for segment in segments)
    assert "".join("".join(segments).split()) == "x" + "".join(text.replace("\0", "").split())


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [*'\n\r\t,;"{}[]: 1é\0', "text", "id", '"text":', "date", "<DOC>", "</DOC>", "<TEXT>", "---"]
        )
    ),
    st.sampled_from(["txt", "csv", "tsv", "json", "md", "sgml"]),
)
def test_any_file_is_read_or_skipped_with_one_line(pieces, extension):
    result = reading({f"a.{extension}": "".join(pieces)}, encoding="utf-8")
    assert bool(result.documents) != bool(result.skipped)
    assert all("\n" not in skipped.cause for skipped in result.skipped)
