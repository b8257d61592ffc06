"""Annotators' names as an export gives them."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from annotation.candidates.imports.vote_tables import ANNOTATOR
from common.label_words import fold_name
from corpora.models import Project

_SOMEONE = "annotator"
# What Monalign adds to a name to tell it from an account's.
_ADDED = re.compile(r" \(\w+\)$|\++$")
# A table's words for its annotators, which give nobody away.
_ROLES = {*ANNOTATOR, "gold"}
# Chinese, Japanese and Korean set no space after a name.
_LETTER = r"[^\W\u2e80-\ud7ff]"


class Names:
    def __init__(self, project: Project, *, pseudonyms: bool) -> None:
        real = dict(project.annotators.order_by("pk").values_list("pk", "name"))
        # Numbered by when they came, as the order of the alphabet would give them away.
        width = len(str(len(real)))
        numbered = {pk: f"annotator-{number:0{width}}" for number, pk in enumerate(real, 1)}
        self.by_id = numbered if pseudonyms else real
        self._by_name = {name: self.by_id[pk] for pk, name in real.items()}
        spellings = _spellings(project, real, numbered) if pseudonyms else {}
        self._replacements = {fold_name(spelling): name for spelling, name in spellings.items()}
        forms = {normalize(form, spelling) for spelling in spellings for form in ("NFC", "NFD")}
        longest_first = "|".join(
            r"\s+".join(map(re.escape, form.split())) for form in sorted(forms, key=len, reverse=True)
        )
        self._mention = (
            re.compile(rf"(?<!{_LETTER})(?:{longest_first})(?!{_LETTER})", re.I) if forms else None
        )

    def of(self, name: str) -> str:
        return self._by_name[name]

    def within(self, note: str) -> str:
        """People name each other in their notes."""
        if not note or self._mention is None:
            return note
        return self._mention.sub(lambda found: self._replacements.get(fold_name(found[0]), _SOMEONE), note)


def _spellings(project: Project, real: dict[int, str], numbered: dict[int, str]) -> dict[str, str]:
    """The pseudonym for each way of naming someone. Where two people share a way, it names neither."""
    short: dict[str, str] = {}
    for pk, name in real.items():
        for spelling in _short_forms(name):
            short[spelling] = numbered[pk] if short.get(spelling, numbered[pk]) == numbered[pk] else _SOMEONE
    # A member may not have voted yet, and an account may have been renamed since it did.
    members = dict.fromkeys(project.members.values_list("user__username", flat=True), _SOMEONE)
    accounts = project.annotators.exclude(user=None).values_list("user__username", "pk")
    own = (*accounts, *((name, pk) for pk, name in real.items()))
    return members | short | {name.lower(): numbered[pk] for name, pk in own}


def _short_forms(name: str) -> Iterator[str]:
    """As an imported table spelt it, and each word of that. A lone letter or a number is no name."""
    name = _ADDED.sub("", name).lower()
    for form, least in ((name, 2), *((word, 3) for word in re.split(r"[\s,]+", name))):
        if len(form) >= least and not form.isdecimal() and form not in _ROLES:
            yield form
