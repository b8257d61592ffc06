from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.guideline_text import as_html, changes


def test_markdown_is_rendered_and_anything_active_stays_text():
    html = as_html(
        "# Rule\n\n**Be** <script>x()</script> [go](javascript:x()) ![far](https://example.org/a.png)\n\n"
        "| n |\n|--:|\n| 1 |"
    )
    assert "<h2>Rule</h2>" in html
    assert "<strong>Be</strong> &lt;script&gt;" in html
    assert '<td class="align-right">' in html
    assert not any(active in html for active in ("<script", 'href="javascript', "<img", "style="))


def test_only_the_lines_that_changed_are_shown_word_by_word():
    assert changes("Keep.\n\nDates count.", "Keep.\n\nDates never count.") == [
        [("same", "Dates"), ("added", " never"), ("same", " count.")]
    ]


@settings(max_examples=100)
@given(*[st.text("ab .雨", max_size=30).map(lambda text: f"x{text}")] * 2)
def test_the_pieces_give_both_texts_back(old, new):
    (pieces,) = changes(old, new) or [[("same", old)]]
    assert "".join(text for kind, text in pieces if kind != "added") == old
    assert "".join(text for kind, text in pieces if kind != "removed") == new
