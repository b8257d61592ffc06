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


def test_no_project_has_more_than_six_tabs_and_no_page_is_under_two():
    routes = [page.route for _, pages in TABS for page in pages]
    assert len(TABS) <= 6
    assert len(routes) == len(set(routes))


def usual_links(page, navigation):
    return links(re.sub('<div id="more-pages".*?</div>', "", page), navigation)


def test_a_page_marks_its_tab_and_its_section(lead):
    page = lead.page("pilot")
    assert [name for name in links(page, "Project") if "*" in name] == ["Results*"]
    usual = ["Agreement", "Automatic alignment", "Recall*", "Groups", "Export", "Releases"]
    assert usual_links(page, "Results") == usual
    assert links(page, "Results") == [*usual, "All pairs", "Map", "Trends", "Contradictions"]


def test_a_rare_page_comes_forward_while_one_is_on_it(project, lead):
    project.goal = "verified"
    project.save()
    assert usual_links(lead.page("trends"), "Results")[1:] == [
        "Recall",
        "Groups",
        "Export",
        "Releases",
        "Trends*",
    ]
    assert "Automatic alignment" in links(lead.page("trends"), "Results")


def test_an_annotator_has_no_settings_and_no_second_level_of_one_page(ann):
    page = ann.page("agreement")
    assert "Settings" not in links(page, "Project")
    assert links(page, "Results") is None
