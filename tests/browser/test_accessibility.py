import pytest
from playwright.sync_api import expect

from accounts.resets import reset_path
from annotation.models import Vote
from corpora.models import Project
from tests.browser.inspection import OVERFLOW, PHONE, WIDE, findings, lists_its_keys
from tests.browser.screens import expect_saved, shown_pair
from tests.monalign.route_world import arguments_in
from tests.support.people import Person
from tests.support.programs import require
from tests.support.routes import Visitor, all_routes, line_for, table, undone

# Pages that a script fills, and what shows when it has.
FILLED = {
    "judge": "#pair, #empty",
    "disputes": "#pair, #empty",
    "screen": "#task, #empty",
    "review-groups": "#sheet, #empty",
    "group-disputes": "#sheet, #empty",
    "compare": "#work",
    "api-docs": ".opblock-tag",
}
# States that no address leads to: the keys that open each, and what they open.
OPENED = {
    "judge": [("xhg", "#guidelines .markdown"), ("f", "#flagging"), ("?", "#keys")],
    "disputes": [("/", "#filters")],
}


@pytest.fixture
def axe():
    """Named first, so that no server starts for a test that is left out."""
    require("axe-core")


def pages(known, readers, routes):
    """Each route that answers its reader with HTML. The Django admin's pages are Django's own."""
    lines = table()
    for route in routes:
        who = line_for(route, lines)[1]
        if who in readers and not route.name.startswith("admin"):
            address = route.addresses(known)[0]
            with undone():
                response = Visitor(readers[who]).request("GET", address)
            if response.status_code == 200 and response.getvalue().startswith(b"<!doctype html>"):
                yield route.name, address, readers[who]


def inspect(page, name, address):
    page.goto(address)
    if name in FILLED:
        page.locator(FILLED[name]).filter(visible=True).first.wait_for()
    found = findings(page)
    if page.locator(".empty:not(:has(h2))").count():
        found.append("its empty state has no heading")
    if not lists_its_keys(page):
        found.append("? lists no keys")
    for keys, opened in OPENED.get(name, []) if page.locator("#pair").is_visible() else []:
        page.keyboard.type(keys)
        expect(page.locator(opened)).to_be_visible()
        found += [f"after {keys}: {each}" for each in findings(page)]
        page.keyboard.press("Escape")
    return [f"{address} {each}" for each in found]


def walk(visits, new_page):
    tabs = {reader: new_page(reader, viewport=WIDE) for reader in {reader for _, _, reader in visits}}
    return [each for name, address, reader in visits for each in inspect(tabs[reader], name, address)]


def test_every_page_full_and_empty_passes_in_both_themes_and_fits_a_phone(
    axe, queued, lead, ann, ben, new_page
):
    known = arguments_in(queued, lead, ann, ben)
    ann.judge(["similar", "not", "similar"])
    ben.judge(["not", "not", "similar"])
    readers = {"anyone": None, "admin": Person("root", admin=True), "lead": lead, "member": lead}
    readers |= dict.fromkeys(("signed-in", "owner", "judge"), ann)
    full = list(pages(known, readers, all_routes()))
    assert {"login", "judge", "disputes", "compare", "pairs", "summary", "all-jobs"} <= {v[0] for v in full}

    # A name with nowhere to break.
    founder = Person("founder", Project.objects.create(name="Hochwasserschutz" * 5), "lead")
    of_a_project = [route for route in all_routes() if route.arguments == ["project_id"]]
    readers = dict.fromkeys(("lead", "member", "judge"), founder)
    empty = list(pages({"project_id": founder.project.pk}, readers, of_a_project))

    # What the table of routes reaches only as a redirection, or shows otherwise to an annotator.
    lead.preview({"notes.csv": "id,text\nfirst,The tide rose.\n", "empty.txt": ""})
    waiting = queued.uploads.latest("pk").pk
    others = [
        ("preview", lead.url("preview", waiting), lead),
        ("preview-file", lead.url("preview-file", waiting) + "?path=notes.csv", lead),
        ("reset-password", reset_path(lead.user), None),
        ("compare", ann.url("compare", known["document_id"], known["other_id"]), ann),
        ("disputes", ann.url("disputes"), ann),
        ("projects", "/", founder),
        ("project", ann.url("project"), ann),
        ("", "/no-such-page/", ann),
    ]
    found = walk([*full, *empty, *others], new_page)
    assert not found, "\n".join(found)


def test_the_keyboard_keeps_its_place(queued, ann, ben, new_page):
    page = new_page(ann)
    page.goto(ann.url("agreement"))
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    onward = page.get_by_role("link", name="See what to do next")
    expect(onward).to_be_focused()
    before = page.locator("#coverage").text_content()
    queued.pairs.latest("position").delete()
    ben.judge(["not"] * 29)
    expect(page.locator("#coverage")).not_to_have_text(before)
    expect(onward).to_be_focused()

    ann.judge(["not"] * 28)
    page.goto(ann.url("judge"))
    shown_pair(page)
    page.get_by_role("button", name="Not similar").press("Enter")
    expect(page.locator("#empty")).to_be_focused()


def test_the_inspection_finds_what_is_wrong(axe, browser):
    page = browser.new_page(viewport=WIDE)
    page.set_content(
        "<style>@media (prefers-color-scheme: dark) { p { color: #eee; background: #fff } }</style>"
        "<p style='width: 500px'>Faint in the dark</p><button></button>"
    )
    found = "\n".join(findings(page))
    assert "light: button-name" in found
    assert "dark: color-contrast" in found
    assert "light: color-contrast" not in found
    assert "scrolls sideways" in found
    assert not lists_its_keys(page)


@pytest.mark.parametrize(
    ("language", "direction", "texts"),
    [
        ("ar", "rtl", ["أغلقت العاصفة الميناء صباح الاثنين.", "بقي الميناء مغلقا لأن العاصفة اشتدت."]),
        ("zh", "ltr", ["暴风雨使港口在星期一关闭" * 9, "港口因为暴风雨仍然关闭" * 9]),
    ],
    ids=["right-to-left", "unspaced"],
)
def test_judging_by_touch_on_a_phone(project, lead, ann, new_page, language, direction, texts):
    project.language = language
    project.save()
    lead.upload({f"{text[:30]}.txt": text for text in texts})
    lead.rank(method="overlap")
    lead.select(count=1)
    assert project.pairs.count() == 1
    page = new_page(ann, viewport=PHONE, has_touch=True, is_mobile=True)
    page.goto(ann.url("project"))
    page.get_by_role("link", name="Judge pairs").tap()
    shown_pair(page)
    passage = page.locator("#passage-a .text")
    expect(passage).to_have_css("direction", direction)
    expect(passage).to_have_attribute("lang", language)
    expect(passage.locator("mark").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    page.get_by_role("button", name="Not similar").tap()
    page.get_by_role("button", name="Undo").tap()
    page.get_by_role("button", name="Similar", exact=True).tap()
    expect(page.locator("#empty")).to_be_visible()
    expect_saved(page)
    assert Vote.objects.latest("sequence").label == "similar"
    page.get_by_role("link", name="History").tap()
    expect(page.locator(".entry .text").first).to_have_css("direction", direction)
    assert page.evaluate(OVERFLOW) == 0
