"""TEI is read, and formats that are not prose are refused."""

import datetime

import pytest

from tests.corpora.readers.samples import cause, only_document, reading, texts

HEADER = """<teiHeader><fileDesc><titleStmt><title>The dam</title><author>A. Miller</author></titleStmt>
<publicationStmt><availability><licence>CC0</licence></availability></publicationStmt>
<sourceDesc><p>Printed <date when="1911-03-02"/></p></sourceDesc></fileDesc></teiHeader>"""


def tei(body, attributes='xmlns="http://www.tei-c.org/ns/1.0"'):
    return f"<TEI {attributes}>{HEADER}<text><front><p>Preface</p></front><body>{body}</body></text></TEI>"


@pytest.mark.parametrize("path", ["a.xml", "a.tei", "a.txt"])
def test_tei_gives_its_paragraphs_and_details(path):
    body = "<div><head>One</head><p>The <hi>dam</hi>\n\n   held.</p><p>Caf&eacute; &amp; mill.</p></div>"
    document = only_document(path, '<?xml version="1.0"?>\n<!DOCTYPE TEI SYSTEM "tei.dtd">' + tei(body))
    assert document.segment_texts() == ["One", "The dam held.", "Café & mill."]
    assert (document.title, document.licence, document.extra) == ("The dam", "CC0", {"author": "A. Miller"})
    assert document.date == datetime.date(1911, 3, 2)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("It held<note><p>Or so.</p></note> <del>not</del> <!-- sic -->well.", "It held well."),
        ("<choice>\n<sic>Teh</sic> <corr>The</corr></choice> dam", "The dam"),
        ("<app><lem>The</lem><rdg>A</rdg></app> dam", "The dam"),
        ('The em-\n<lb break="no"/>bank<lb break="no"/>\nment<lb/>held', "The embankment held"),
        ('The <fw>12</fw><pb n="13"/>dam, 10<hi rend="superscript">3</hi> m', "The dam, 10³ m"),
        ('<s><w>It</w><w join="right">held</w>\n<pc>.</pc></s><s><w>Good</w></s>', "It held. Good"),
        (
            "The em-<lb/>\n<fw>2</fw><lb/>\n<pb/>bankment is far-<lb/>reaching",
            "The embankment is far-reaching",
        ),
        ("Rain<lb/>\nem¬<lb/>bankment<lb/>fail-<lb/>ed", "Rain embankment failed"),
        ("<lg><l>Rain falls</l><l>and falls</l></lg>", "Rain falls and falls"),
    ],
)
def test_tei_is_read_as_edited(markup, expected):
    assert texts("a.xml", tei(f"<p>{markup}</p>")) == [expected]


def test_a_tei_corpus_has_a_document_for_each_text():
    works = tei("<p>One.</p>", 'xml:id="first"') + tei("<p>Two.</p>", 'xml:id="second"')
    documents = reading({"a.xml": f"<teiCorpus>{HEADER}{works}</teiCorpus>"}).documents
    assert [(document.name, document.text) for document in documents] == [
        ("first", "One."),
        ("second", "Two."),
    ]


def test_broken_tei_names_its_line_and_no_other_file_is_read(tmp_path):
    assert "line 3" in cause("a.xml", tei("<p>Open"))
    (tmp_path / "other").write_text("private")
    entity = f'<!DOCTYPE TEI [<!ENTITY zz SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    assert "zz" in cause("a.xml", entity + tei("<p>&zz;</p>"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("1\n00:01:02,500 --> 00:01:04,000\nMind the step.\n", "subtitles"),
        ("WEBVTT\n\n01:02.500 --> 01:04.000\nMind the step.\n", "subtitles"),
        ("[Script Info]\nTitle: Steps\n", "subtitles"),
        ("# text = Go\n1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n", "CoNLL-U"),
        ("1\tGo\tgo\tVERB\t_\t_\t0\troot\n2\ton\ton\tADP\t_\t_\t1\tprt\n", "one token a line"),
        ('<?xml version="1.0"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx version="1.4"/>', "TMX"),
        ('<xliff version="1.2"></xliff>', "XLIFF"),
        ('File type = "ooTextFile"\nObject class = "TextGrid"\n', "Praat"),
        ("(ROOT (S (VP (VB Go))))\n", "treebank"),
        ("S He go .\nA 1 2|||R:VERB|||goes|||REQUIRED|||-NONE-|||0\n", "M2"),
        ("{\\rtf1\\ansi Words}", "RTF"),
        ('<?xml version="1.0"?><book>Words</book>', "XML"),
    ],
)
def test_other_formats_are_refused_by_name_whatever_the_file_is_called(content, name, line_end):
    refusal = cause("a.txt", content.replace("\n", line_end), encoding="utf-8")
    assert name in refusal.partition("not read: ")[0]


@pytest.mark.parametrize(
    "prose", ["10:30 to 11:00, the gates open.", "(A) (B) and (C) held.", "# text = what we read", "<3 you"]
)
def test_prose_is_not_taken_for_them(prose):
    assert texts("a.txt", prose) == [prose]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<dateline>York</dateline><salute>Sir,</salute><stage>Exit</stage>", ["York", "Sir,", "Exit"]),
        ("<quote>One.</quote><quote>Two.</quote><p>A <quote>b</quote> c</p>", ["One.", "Two.", "A b c"]),
        ("<u><seg>One.</seg><seg>Two</seg><seg>fold</seg></u>", ["One. Twofold"]),
        ("<p><forename>Jo</forename><surname>Ash</surname> <gap/> left</p>", ["Jo Ash […] left"]),
        ("<p>The<space/>l<am>~</am><ex>or</ex>d<index><term>God</term></index></p>", ["The lord"]),
    ],
)
def test_no_words_of_tei_run_together(body, expected):
    assert texts("a.xml", tei(body), encoding="utf-8") == expected


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("Jo NNP B-PER\nleft VBD O\n. . O\n\nIt PRP O\nrained VBD O\n. . O\n", "CoNLL"),
        ("It rose. ||| It went up.\nIt fell. ||| It went down.\n", "word aligner"),
        ('"id" "text"\n"1" 7 "It rose."\n', "divided by spaces"),
    ],
)
def test_a_text_file_of_tokens_pairs_or_spaced_cells_is_no_prose(content, name):
    assert name in cause("a.txt", content)


@pytest.mark.parametrize(
    "content",
    [
        '<doc id="dam" url="u" title="Dam">\nThe dam\nIt held.\n</doc>',
        '<srcset><doc docid="dam"><p><seg id="1">The dam</seg><seg id="2">It held.</seg></p></doc></srcset>',
    ],
)
def test_documents_of_wikiextractor_and_wmt(content):
    document = only_document("wiki_00", content)
    assert (document.name, document.text) == ("dam", "The dam\n\nIt held.")
