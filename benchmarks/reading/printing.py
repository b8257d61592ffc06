"""Prints PDFs in right-to-left scripts, with their sources, from the translations that Django ships."""

import gettext
import html
import os
import subprocess
import tempfile
from pathlib import Path

import django

FONTS = {"he": "Noto Serif Hebrew", "ar": "Noto Naskh Arabic", "fa": "DejaVu Sans"}


def messages(language: str) -> list[str]:
    found: set[str] = set()
    for path in Path(django.__file__).parent.glob(f"**/locale/{language}/LC_MESSAGES/*.mo"):
        with path.open("rb") as file:
            found.update(gettext.GNUTranslations(file)._catalog.values())
    return sorted(text for text in found if len(text.split()) >= 8 and not set(text) & set("%<{\n"))


def print_all(folder: Path) -> None:
    for language, font in FONTS.items():
        body = "".join(f'<p dir="rtl" align="right">{html.escape(text)}</p>' for text in messages(language))
        style = f"<style>p {{font-family: '{font}'; font-size: 14pt}}</style>"
        page = f'<html lang="{language}"><head><meta charset="utf-8">{style}</head><body>{body}</body></html>'
        for program in ("chromium", "libreoffice"):
            source = folder / f"{program}.{language}.html"
            source.write_text(page, encoding="utf-8")
            with tempfile.TemporaryDirectory() as profile:
                subprocess.run(_command(program, source, Path(profile)), check=True, capture_output=True)


def _command(program: str, source: Path, profile: Path) -> list[str]:
    if program == "libreoffice":
        options = [f"-env:UserInstallation={profile.as_uri()}", "--convert-to", "pdf"]
        return ["soffice", "--headless", *options, "--outdir", str(source.parent), str(source)]
    options = ["--no-pdf-header-footer", "--disable-background-networking", f"--user-data-dir={profile}"]
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    target = f"--print-to-pdf={source.with_suffix('.pdf')}"
    return ["chromium", "--headless", *options, *as_root, target, source.resolve().as_uri()]
