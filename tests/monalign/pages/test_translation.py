import re
import shutil
import subprocess

from django.core.management import call_command

from tests.support.processes import CHECKOUT
from tests.support.programs import require

CATALOGUE = r"""
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"

msgid "Side by side"
msgstr "Nebeneinander"

msgid "Skip to the content"
msgstr "Zum Inhalt"
"""


def test_makemessages_finds_the_wording_of_pages_scripts_and_code(tmp_path, monkeypatch, settings):
    require("xgettext")
    shutil.copytree(CHECKOUT / "templates", tmp_path / "templates")
    shutil.copytree(CHECKOUT / "annotation/judging/templates", tmp_path / "judging")
    shutil.copy(CHECKOUT / "monalign/pages/navigation.py", tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    monkeypatch.chdir(tmp_path)
    call_command("makemessages", locale=["de"], verbosity=0)
    catalogue = (tmp_path / "locale/de/LC_MESSAGES/django.po").read_text()
    for wording in ("Skip to the content", "{judged} judged · {left} to go", "Results"):
        assert f'msgid "{wording}"' in catalogue


def test_a_catalogue_in_the_data_folder_is_used(ann, settings, request):
    folder = settings.DATA_DIR / "locale/de/LC_MESSAGES"
    folder.mkdir(parents=True)
    request.addfinalizer(lambda: shutil.rmtree(folder))
    subprocess.run([require("msgfmt"), "-o", folder / "django.mo", "-"], input=CATALOGUE.encode(), check=True)
    settings.LANGUAGE_CODE = "de"
    page = ann.page("guidelines")
    assert '<html lang="de" dir="ltr">' in page
    assert "Nebeneinander" in page
    assert "Zum Inhalt" in page


def test_plots_keep_their_decimal_points_in_a_language_that_writes_commas(queued, lead, ann, ben, settings):
    for person in (ann, ben):
        person.judge(["similar", "not", "similar"])
    settings.LANGUAGE_CODE = "fr"
    pages = "".join(lead.page(name) for name in ("recall", "trends", "annotators", "document-map"))
    places = re.findall(r' (?:x|y|x1|y1|cx|cy|width|value)="([^"]*)"', pages)
    assert any("." in place for place in places)
    assert [place for place in places if "," in place] == []


def test_a_right_to_left_interface_is_mirrored(ann, settings):
    settings.LANGUAGE_CODE = "he"
    assert '<html lang="he" dir="rtl">' in ann.page("documents")
