"""No word of a web page, a Word document or a PDF is lost, changed or moved."""

import random

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from corpora.readers.hyphens import rejoined
from corpora.text.paragraphs import unwrap
from tests.corpora.readers.samples import PARAGRAPHS, only_document, pdf, reading, saved, texts, zipped

SENTENCES = [
    ("It shut on <time>Friday</time> at <label>noon</label>.", "It shut on Friday at noon."),
    ('<span class="x">It shut on </span><time>Friday</time><span>.</span>', "It shut on Friday."),
    ('As <span class="author">Ann</span> put it, <q>never</q>.', "As Ann put it, “never”."),
    (
        "Some 10<sup>&minus;3</sup> g of CO<sub>2</sub> on the 1<sup>st</sup>.",
        "Some 10⁻³ g of CO₂ on the 1st.",
    ),
    ("It is 2<sup>0.5</sup> long.", "It is 2^0.5 long."),
    (
        "So <math><msup><mi>r</mi><mn>2</mn></msup>\n<mo>=</mo><mfrac><mn>1</mn><mn>4</mn></mfrac>"
        "<annotation>r^2</annotation></math> holds.",
        "So r²=1/4 holds.",
    ),
    ("<ruby>橋<rp>(</rp><rt>はし</rt><rp>)</rp></ruby>を\n渡る。", "橋を渡る。"),
    ("Type\n<code>ls\n-l</code> and\nwait,<br>then\n\nleave.", "Type ls -l and wait, then leave."),
    ('Go <a href="/m">to the old map</a> <img src="m.png">now.', "Go to the old map now."),
    ("It shut <time-ago>a day ago</time-ago>.<o:p></o:p>", "It shut a day ago."),
    ("It shut.<br><br>It opened.", "It shut."),
    ('See <a href="/m">the map</a> <span hidden>not </span>before you go.', "See the map before you go."),
]


@pytest.mark.parametrize("page", ["{}", "<article>{}</article>", "<main>{}<p>" + "<p>".join(PARAGRAPHS)])
@pytest.mark.parametrize(("markup", "expected"), SENTENCES)
def test_a_sentence_of_a_web_page_is_as_a_browser_shows_it(markup, expected, page):
    assert texts("a.html", page.format(f"<p>{markup}</p>"), encoding="utf-8")[0] == expected


def test_inline_tags_and_line_ends_anywhere_change_nothing():
    chance = random.Random(4)
    tags = ["b", "em", "code", "time", "label", "span", "cite", "kbd", "small", "a", *[""] * 20]
    for _ in range(20):
        expected = chance.sample(PARAGRAPHS, chance.randint(1, 3))
        body = ""
        for paragraph in expected:
            words = [
                f"<{t}>{word}</{t}>" if (t := chance.choice(tags)) else word for word in paragraph.split()
            ]
            body += "<p>" + "".join(word + chance.choice([" ", "\n", "\n\n  "]) for word in words) + "</p>"
        assert texts("a.html", f"<article>{body}</article>", encoding="utf-8") == expected


def test_a_short_article_keeps_its_paragraphs_apart():
    first, second = "The ferry stayed in port all day, as the wind was too strong.", PARAGRAPHS[2]
    page = f"<article><time>2 May</time><figure>A photo</figure><p>{first}</p><p>{second}</p></article>"
    assert texts("a.html", page)[-2:] == [first, second]


@pytest.mark.parametrize("ending", ["-Dateien", "_fichiers", "_archivos", "_bestanden", ".files"])
def test_a_saved_pages_folder_is_litter_in_any_language(ending):
    files = {"x_files/a.html": "<p>Words.</p>", f"x_files/a{ending}/ad.html": "<p>Buy.</p>"}
    result = reading(files | {"x_files/a_easy/b.txt": "More."})
    assert [document.text for document in result.documents] == ["Words.", "More."]


def word_file(runs):
    file = docx.Document()
    file.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    file.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).base_style = file.styles["Secret"]
    file.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w', 'm')}>{runs}</w:p>"))
    return saved(file)


def run(text, formatting=""):
    return f'<w:r><w:rPr>{formatting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_word_gives_symbols_and_raised_figures_but_no_hidden_text():
    runs = [
        '<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>',
        run("2 "),
        run("m\uf057", '<w:rFonts w:ascii="Symbol"/>'),
        run(" in H"),
        run("2", '<w:vertAlign w:val="subscript"/>'),
        run("O", '<w:rStyle w:val="Secret"/><w:vanish w:val="0"/>'),
        run(" one", "<w:vanish/>"),
        run(" two", '<w:rStyle w:val="Aside"/>'),
        run(" at 3"),
        run("-2", '<w:vertAlign w:val="superscript"/>'),
        '<w:r><w:sym w:font="Wingdings" w:char="F0E0"/><w:sym w:font="Webdings" w:char="F021"/></w:r>',
    ]
    result = reading({"a.docx": word_file("".join(runs))})
    assert result.documents[0].text == "≤2 μΩ in H₂O at 3⁻²→�"
    assert "Webdings" in result.notices[0]


def test_a_text_box_follows_the_paragraph_that_it_is_anchored_in():
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent></w:pict></w:r>"
    assert texts("a.docx", word_file(run("The dam ") + box + run("held."))) == ["The dam held.", "Boxed."]


@pytest.mark.parametrize(
    ("language", "broken", "expected"),
    [
        ("en", "a far-\nreaching plan", "a far-reaching plan"),
        ("en", "the in-\nformation", "the information"),
        ("en", "an up-to-\ndate map", "an up-to-date map"),
        ("en", "two zorb-\nlats", "two zorblats"),
        ("en", "a rain-\nwall, a rainwall", "a rainwall, a rainwall"),
        ("en", "pre-\nand post-war", "pre- and post-war"),
        ("en", "Anglo-\nSaxon", "Anglo-Saxon"),
        ("en", "far\u00ad\nreaching", "farreaching"),
        ("de", "Hoch-\nwasser und Wasser, hoch", "Hochwasser und Wasser, hoch"),
        ("de", "Ein-\nund Ausgang", "Ein- und Ausgang"),
        ("en", "the north-\neast, the in-\nformation", "the north-east, the information"),
        ("en", "long-\nterm, far-\noff, over-\nride", "long-term, far-off, over-ride"),
        ("en", "long-\nterm, wea-\nther, over-\nride", "long-term, weather, override"),
        ("de", "EU-\nweit", "EU-weit"),
    ],
)
def test_a_hyphen_at_a_lines_end_stays_where_it_belongs_to_the_word(language, broken, expected):
    assert " ".join(unwrap(rejoined(broken, language)).split()) == expected


def test_a_raised_figure_in_a_pdf_stays_raised_and_in_its_line():
    line = "Some 10) Tj /F 6 Tf 4 Ts (5) Tj /F 10 Tf 0 Ts ( fish died."
    assert texts("a.pdf", pdf([(700, line)])) == ["Some 10⁵ fish died."]


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (".(םויה) Open Air ב םישנא 1,250 ויה", "היו 1,250 אנשים ב Open Air (היום)."),
        ("They said בוט רקוב to us all.", "They said בוקר טוב to us all."),
        (".\ufeb1\ufeae\ufea0\ufedf\ufe8d 12 \ufefb", "لا 12 الجرس."),
    ],
)
def test_right_to_left_text_in_a_pdf_comes_in_reading_order_and_plain_letters(shown, expected):
    letters = dict(zip(sorted({c for c in shown if not c.isascii()}), "¡¢£¤¥¦§©ª«¬®°±µ¶»¿ÀÁÂÃ", strict=False))
    file = pdf([(700, shown.translate(str.maketrans(letters)))], meanings=letters)
    assert texts("a.pdf", file) == [expected]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Città", "cp850"),
        ("Inundação", "cp850"),
        ("Наводнение", "cp866"),
        ("Powódź", "cp852"),
        ("大雨の記事", "cp932"),
    ],
)
def test_names_in_a_zip_from_windows(name, encoding):
    stored = name.encode(encoding)
    archive = zipped({f"{'X' * len(stored)}/a.txt": "Words."}).replace(b"X" * len(stored), stored)
    assert only_document("a.zip", archive, language="it" if name == "Città" else "en").topic == name


def test_a_pdf_page_of_one_line_paragraphs():
    lines = ["The council met at dawn in the old mill and voted to close the bridge at once.", "It held."]
    assert texts("a.pdf", pdf([(700, lines[0]), (670, lines[1])])) == lines


def test_a_numbered_list_of_links_is_still_a_menu():
    links = "".join(f'<li>{n}. <a href="/{n}">The most read story of the week</a></li>' for n in range(5))
    assert texts("a.html", f"<article><p>{'<p>'.join(PARAGRAPHS)}<ul>{links}</ul></article>") == PARAGRAPHS


@pytest.mark.parametrize("page", ["{}", "<div id=wrap>{}</div>", "<article>{}</article>"])
def test_headings_and_lists_stay_on_a_page_that_names_no_main_part(page):
    body = (
        f"<h1>Flood</h1><p>{PARAGRAPHS[0]}</p><ol><li>Leave home<ul><li>Lock up</li></ul></li></ol>"
        f"<p hidden>Unseen.</p><p>It shut on <del>Monday</del><ins>Friday</ins>.</p><p>{PARAGRAPHS[2]}</p>"
    )
    expected = ["Flood", PARAGRAPHS[0], "Leave home", "Lock up", "It shut on Friday.", PARAGRAPHS[2]]
    assert texts("a.html", page.format(body), encoding="utf-8") == expected


def either(first, second):
    return (
        '<w:r><c:AlternateContent xmlns:c="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        f"<c:Choice>{first}</c:Choice><c:Fallback>{second}</c:Fallback></c:AlternateContent></w:r>"
    )


BOX = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
X, SUM = "<m:r><m:t>x</m:t></m:r>", "<m:r><m:t>a+b</m:t></m:r>"


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (either("<w:symEx/>", "<w:t>😊</w:t>"), ["It is 😊"]),
        (either(BOX, BOX), ["It is", "Boxed."]),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Click here.')}</w:sdt>", ["It is"]),
        (f"<m:f><m:fPr/><m:num>{SUM}</m:num><m:den>{X}</m:den></m:f>", ["It is (a+b)/x"]),
        (f"<m:rad><m:deg/><m:e>{X}</m:e></m:rad><m:d><m:e>{SUM}</m:e></m:d>", ["It is √(x)(a+b)"]),
        (f'<m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr><m:sub/><m:e>{X}</m:e></m:nary>', ["It is ∑x"]),
    ],
)
def test_word_gives_emoji_and_the_signs_of_formulas_but_no_prompts(runs, expected):
    assert texts("a.docx", word_file(run("It is ") + runs)) == expected


def test_a_pdf_in_a_script_of_india_gets_a_notice():
    result = reading({"a.pdf": pdf([(700, "ab ab")], meanings={"क": "a", "ब": "b"})})
    assert "spaces inside" in result.notices[0]
