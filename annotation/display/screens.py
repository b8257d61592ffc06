"""What the keyboard screens share. Their pairs come through the API."""

from typing import Any

from annotation.core.voting import MAX_NOTE_CHARACTERS
from corpora.guideline_text import as_html
from corpora.models import Project

# Guidelines up to this long come with the page, and so are there without a network.
_SENT_AHEAD = 6000


def screen_context(project: Project) -> dict[str, Any]:
    return {
        "max_note": MAX_NOTE_CHARACTERS,
        "guidelines": as_html(project.guidelines) if len(project.guidelines) <= _SENT_AHEAD else "",
    }
