import re

from monalign.pages.navigation import TABS
from tests.support.routes import table


def links(page, navigation):
    found = re.search(f'<nav [^>]*aria-label="{navigation}">(.*?)</nav>', page)
    return found and [
        name + "*" * ("aria-current" in attributes)
        for attributes, name in re.findall("<a ([^>]*)>(.*?)</a>", found[1])
    ]


def test_a_page_is_offered_to_exactly_those_whom_it_admits():
    admitted = {name: who for name, who, _ in table()}
    for _, pages in TABS:
        for page in pages:
            assert page.audience == admitted[page.route] + "s", page.route


def test_a_page_marks_its_tab_and_its_section(lead):
    page = lead.page("pilot")
    assert [name for name in links(page, "Project") if "*" in name] == ["Results*"]
    assert links(page, "Results") == [
        "Agreement",
        "Automatic alignment",
        "Recall*",
        "Groups",
        "Export",
        "Releases",
    ]
    assert "Judge" not in links(page, "Project")


def test_an_annotator_has_no_settings_and_no_second_level_of_one_page(ann):
    page = ann.page("agreement")
    assert "Settings" not in links(page, "Project")
    assert links(page, "Results") is None
