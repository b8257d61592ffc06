"""Whose texts a dataset holds, and on what terms."""

import re
from collections.abc import Collection
from typing import NamedTuple

from corpora.models import Document, Project

# The Hugging Face Hub refuses a card with a name that is not on its list.
_KNOWN = {
    *("cc0-1.0", "cc-by-2.0", "cc-by-2.5", "cc-by-nc-2.0", "cc-by-nc-sa-2.0", "cc-by-nd-4.0"),
    *(
        f"cc-by{terms}-{version}"
        for terms in ("", "-sa", "-nc", "-nc-sa", "-nc-nd")
        for version in ("3.0", "4.0")
    ),
    *("mit", "apache-2.0", "odbl", "odc-by", "gfdl"),
}


class Credit(NamedTuple):
    topic: str
    document: str
    title: str
    source: str
    licence: str


def credits_of(project: Project, document_ids: Collection[int]) -> list[Credit]:
    documents = Document.objects.of(project).order_by("pk")
    rows = documents.values_list("pk", "topic__name", "name", "title", "source", "licence")
    return [Credit(*rest) for pk, *rest in rows.iterator() if pk in document_ids]


def hub_name(licence: str) -> str:
    """`CC BY-SA 4.0` is `cc-by-sa-4.0`. Nothing is guessed, so one with no version is `other`."""
    name = re.sub(r"[\s_-]+", "-", licence.strip().lower())
    name = {"cc0": "cc0-1.0"}.get(name, name)
    return name if name in _KNOWN else "other" if name else "unknown"
