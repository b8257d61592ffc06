import json

import pytest

from summarizer.methods import Settings, Summary, TopicResult
from summarizer.methods.pipeline import summarize
from summarizer.methods.render import as_json_lines, as_markdown, as_text
from tests.summarizer.methods.stories import document


def result(text, name="report", date=None, topic="sky"):
    return TopicResult(topic, summarize([document(text, name, date)], Settings(method="lead")))


def test_text_gives_keywords_sources_and_dates():
    rendered = as_text([result("The comet is bright.", date="2021-03-01")])
    assert rendered == "[comet, bright]\n\nThe comet is bright. (report, 2021-03-01)\n"


def test_several_topics_are_named_and_a_failure_keeps_its_place():
    results = [result("The comet is bright."), TopicResult("void", None, "It is empty.")]
    assert as_markdown(results) == (
        "# sky\n\n## comet, bright\n\n- The comet is bright. (report)\n\n# void\n\nNo summary. It is empty.\n"
    )
    sky, void = map(json.loads, as_json_lines(results).splitlines())
    assert (sky.pop("topic"), Summary.from_json(sky)) == ("sky", results[0].summary)
    assert void == {"topic": "void", "sections": [], "error": "It is empty."}


@pytest.mark.parametrize(
    ("name", "escaped"),
    [
        ("<script>&amp;", r"\<script\>\&amp;"),
        ("![a](http://b)", r"!\[a\](http\://b)"),
        ("*a* _b_ `c` \\", r"\*a\* \_b\_ \`c\` \\"),
        ("a\n\n# b", r"a \# b"),
        ("12. a", r"12\. a"),
        ("- a", r"\- a"),
    ],
)
def test_markdown_keeps_text_as_text(name, escaped):
    assert as_markdown([result("The comet is bright.", name)]).endswith(f"bright. ({escaped})\n")


def test_control_characters_do_not_reach_a_terminal():
    assert "The comet [2J is bright." in as_text([result("The comet\x1b[2J is bright.")])


def test_json_keeps_text_exact_and_on_one_line():
    [line] = as_json_lines([result("今天下雨。", "a\u2028b")]).splitlines()
    assert "今天下雨。" in line
    assert json.loads(line)["sections"][0]["sentences"][0]["document"] == "a\u2028b"
