"""The four labels, and the ways in which people write them in tables."""

import re
import unicodedata

SIMILAR = "similar"
PARTIAL = "partial"
NOT = "not"
UNSURE = "unsure"
POSITIVE = (SIMILAR, PARTIAL)
# What the labels in other people's tables mean, unless the user says otherwise.
SPELLINGS = {
    **dict.fromkeys((SIMILAR, "yes", "y", "true", "1", "aligned", "match", "paraphrase"), SIMILAR),
    **dict.fromkeys(
        (PARTIAL, "partly", "partially aligned", "partial aligned", "partially similar"), PARTIAL
    ),
    **dict.fromkeys((NOT, "no", "n", "false", "0", "not aligned", "not similar", "no match"), NOT),
    **dict.fromkeys(("dissimilar", "unaligned", "not paraphrase"), NOT),
    **dict.fromkeys((UNSURE, "?", "not sure", "maybe", "disputed"), UNSURE),
}
_BY_LETTERS = {written.replace(" ", ""): label for written, label in SPELLINGS.items()}
_NO_VOTE = frozenset({"na", "n/a", "#n/a", "nan", "null", "<na>", "-", "–", "—", "."})


def fold_name(written: str) -> str:
    """The same for every way of typing a name: letter case, spacing, accents and letter width."""
    return " ".join(unicodedata.normalize("NFKC", written).split()).casefold()


def fold_label(written: str) -> str:
    """A label in a table, whatever its case and spacing. Empty where the cell stands for no vote."""
    label = fold_name(written)
    label = label.rstrip(".") or label
    # pandas writes 1 as 1.0 in a column that has gaps, and numpy as 1.000e+00.
    whole, _point, fraction = label.removesuffix("e+00").replace(",", ".").partition(".")
    if whole.lstrip("-").isdecimal() and not fraction.strip("0"):
        return whole
    return "" if label in _NO_VOTE else label


def meaning_of(label: str) -> str:
    """Ours for a folded label, or nothing. `not_aligned` and `notAligned` mean `not aligned`."""
    return _BY_LETTERS.get(re.sub(r"(?<=\w)[ _-]+(?=[a-z])", "", label), "")
