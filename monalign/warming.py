"""What Django and the API would work out on first use, done before the first request comes."""

from pathlib import Path

from django.template import engines

from monalign.api.docs import openapi


def warm_up() -> None:
    # On its way this imports every view, and compiles every route.
    openapi()
    templates = engines["django"]
    for folder in map(Path, templates.dirs):
        for path in folder.rglob("*.html"):
            templates.get_template(path.relative_to(folder).as_posix())
