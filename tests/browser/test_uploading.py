from playwright.sync_api import expect

from corpora.models import Document
from tests.browser.network import Held
from tests.browser.screens import open_tab, wait_for_rest

DROPPED = """([name, text]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([text], name));
  return transfer;
}"""


def test_from_a_table_with_no_text_column_to_settled_earlier_votes(project, lead, new_page, tmp_path):
    (tmp_path / "news.csv").write_text("id,words\nx,Storm hits\ny,Gale strikes\n")
    (tmp_path / "sheet.csv").write_text("a,b,Ann,Eve\nx:1,y:1,yes,no\n")
    page = new_page(lead)
    page.goto(lead.url("documents"))
    page.get_by_label("Choose files").set_input_files(tmp_path / "news.csv")
    page.get_by_role("button", name="Upload").click()
    page.get_by_label("The text is in").select_option("words")
    page.get_by_role("button", name="Use this column").click()
    expect(page.locator(".sample").first).to_contain_text("Storm hits")
    assert not Document.objects.exists()
    page.get_by_role("button", name="Add 2 documents").click()
    expect(page.locator("#counts")).to_contain_text("2 documents")
    wait_for_rest(page)

    page.get_by_text("Add more documents").click()
    page.get_by_text("Or paste a text").click()
    page.get_by_label("Text", exact=True).fill("Un café.\n\n今天下雨。")
    page.get_by_role("button", name="Preview the text").click()
    expect(page.locator(".sample .text")).to_have_text(["Un café.", "今天下雨。"])
    page.get_by_role("button", name="Discard").click()

    open_tab(page, "Documents", "Import earlier work")
    page.get_by_label("Earlier votes").check()
    page.get_by_label("File", exact=True).set_input_files(tmp_path / "sheet.csv")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import the votes").click()
    expect(page.locator(".report").first).to_contain_text("Labels: 2 new")
    open_tab(page, "Judge", "Disputes")
    expect(page.locator("#votes li")).to_contain_text(["Ann (imported)", "Eve (imported)"])


def test_a_second_folder_adds_to_the_first_and_a_copy_is_asked_about(project, lead, new_page, tmp_path):
    for folder in ("original", "simple", "wrong"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "x.txt").write_text(f"The {folder} text.")
    page = new_page(lead)
    page.goto(lead.url("documents"))
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "wrong")
    page.get_by_role("button", name="Clear").click()
    for folder in ("original", "original", "simple"):
        page.get_by_label("Choose a folder").set_input_files(tmp_path / folder)
    expect(page.locator("#chosen")).to_have_text("Files chosen: 2 (1 kB), from original, simple")
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("button", name="Add 2 documents").click()
    expect(page.locator("#counts")).to_contain_text("2 documents · 2 paragraphs")
    wait_for_rest(page)

    lead.upload({"a.txt": "Rain."}, topic="weather")
    page.get_by_text("Add more documents").click()
    for name, text in (("a (1).txt", "Rain."), ("b.txt", "Wind.")):
        dropped = page.evaluate_handle(DROPPED, [name, text])
        page.dispatch_event(".dropzone", "drop", {"dataTransfer": dropped})
    expect(page.locator("#chosen")).to_contain_text("from a (1).txt, b.txt")
    page.get_by_text("How to read the files").click()
    page.get_by_label("Topic for files in no folder").fill("Weather")
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("#confirm")).to_have_text("Add 1 document")
    page.get_by_role("button", name="Add them as second copies").click()
    page.get_by_role("button", name="Add 2 documents").click()
    expect(page.locator("#counts")).to_contain_text("5 documents · 2 topics")


def test_files_chosen_before_the_script_arrives_are_uploaded(project, lead, new_page, tmp_path):
    (tmp_path / "rain.txt").write_text("It rained.")
    page = new_page(lead)
    script = Held(page)
    page.route("**/js/upload*.js", script.add)
    page.goto(lead.url("documents"), wait_until="commit")
    page.get_by_label("Choose files").set_input_files(tmp_path / "rain.txt")
    script.wait().continue_()
    expect(page.locator("#chosen")).to_contain_text("Files chosen: 1")
    page.get_by_role("button", name="Upload").click()
    expect(page.locator(".sample .text")).to_have_text(["It rained."])
