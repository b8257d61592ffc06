"""What a project calls its labels, and its tags for positive votes. Stored codes never change."""

import string
from collections.abc import Sequence
from itertools import count
from typing import Any

from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from annotation.core.voting import labels_of
from annotation.models import Tag
from common.errors import InputError
from corpora.models import Project
from corpora.models.projects import LABEL_NAMES
from corpora.projects import lock_project

MAX_NAME = 40
MAX_TAGS = 8
# The judging screen has the others.
TAG_KEYS = [key for key in string.ascii_lowercase + string.digits if key not in "spnulczgxhfy123"]


@transaction.atomic
def rename_labels(*, project: Project, names: dict[str, str]) -> None:
    """An empty name brings back the usual one."""
    lock_project(project.pk)
    if unknown := names.keys() - labels_of(project).keys():
        raise InputError(_("This project has no label with the code “%s”.") % min(unknown))
    project.refresh_from_db(fields=["renamed_labels"])
    renamed = project.renamed_labels | names
    _require_distinct([renamed.get(code) or str(LABEL_NAMES[code]) for code in labels_of(project)])
    project.renamed_labels = {
        code: name for code, name in renamed.items() if name not in ("", LABEL_NAMES[code])
    }
    project.save(update_fields=["renamed_labels"])


@transaction.atomic
def set_tags(*, project: Project, tags: Sequence[dict[str, Any]]) -> None:
    """Offers these tags, each a `name` and a `key`, with its `code` to rename one. Votes keep the others."""
    _check(tags)
    lock_project(project.pk)
    project.tags.update(key="")
    known = {tag.code: tag for tag in project.tags.all()}
    named = [wanted["code"] for wanted in tags if wanted.get("code")]
    if len(set(named) & known.keys()) < len(named):
        raise InputError(_("A tag's code is unknown, or given twice."))
    spare = {tag.name.casefold(): tag for tag in known.values() if tag.code not in named}
    for wanted in tags:
        tag = known.get(wanted.get("code", "")) or spare.get(wanted["name"].casefold())
        tag = tag or Tag(project=project, code=_new_code(project, wanted["name"]))
        tag.name, tag.key = wanted["name"], wanted["key"].lower()
        tag.save()


def _check(tags: Sequence[dict[str, Any]]) -> None:
    if len(tags) > MAX_TAGS:
        raise InputError(_("A project can offer %d tags.") % MAX_TAGS)
    for tag in tags:
        if tag["key"].lower() not in TAG_KEYS:
            message = _("“%(name)s” needs one of the keys that are free: %(keys)s.")
            raise InputError(message % {"name": tag["name"], "keys": " ".join(TAG_KEYS).upper()})
    _require_distinct([tag["name"] for tag in tags])
    _require_distinct([tag["key"].upper() for tag in tags])


def _require_distinct(words: list[str]) -> None:
    folded = [word.casefold() for word in words]
    for word in words:
        if folded.count(word.casefold()) > 1:
            raise InputError(_("“%s” is used twice.") % word)


def _new_code(project: Project, name: str) -> str:
    taken = set(project.tags.values_list("code", flat=True))
    stem = slugify(name, allow_unicode=True)[:MAX_NAME] or "tag"
    return next(code for n in count(1) if (code := stem if n == 1 else f"{stem}-{n}") not in taken)
