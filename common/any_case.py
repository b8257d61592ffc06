"""Filtering by text in any letter case, in every script and on both databases."""

import re
import unicodedata
from typing import Any

from django.db.models.lookups import IContains, Regex

# Capitals that don't map back to one letter: Turkish has two of I, and Greek ones drop the accent.
_FAMILIES = ("iıİ", "αά", "εέ", "ηή", "ιίϊΐ", "οό", "υύϋΰ", "ωώ", "σς")
_KIN = {letter: family for family in _FAMILIES for letter in family}
_SHARP_S = re.compile("([sS]{2}|[ßẞ])")
# PostgreSQL refuses patterns that are much longer, and no name is.
_MOST_CHARACTERS = 1000


def any_case(text: str) -> str:
    """A regular expression for this text, composed or, as macOS names files, decomposed."""
    parts = _SHARP_S.split(unicodedata.normalize("NFC", text[:_MOST_CHARACTERS]))
    return "".join(
        "(?:[sS][sS]|ß|ẞ)" if number % 2 else "".join(map(_either_case, part))
        for number, part in enumerate(parts)
    )


def _either_case(letter: str) -> str:
    kin = _KIN.get(letter) or _KIN.get(letter.lower(), letter)
    cases = {case for each in kin for case in (each, each.lower(), each.upper(), each.title())}
    forms = cases | {unicodedata.normalize("NFD", case) for case in cases}
    return f"(?:{'|'.join(map(re.escape, sorted(forms)))})"


class ContainsInAnyCase(IContains):
    """Stands in for `icontains`. SQLite, and PostgreSQL in the C locale, know only ASCII's cases."""

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        if isinstance(self.rhs, str) and len(self.rhs) <= _MOST_CHARACTERS:
            return compiler.compile(Regex(self.lhs, any_case(self.rhs)))
        return super().as_sql(compiler, connection)
